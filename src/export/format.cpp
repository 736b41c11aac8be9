#include "export/renderers.hpp"
#include "os/user_text.hpp"

namespace cudapick {
namespace {

constexpr size_t k_largest_file = 4 << 20;

Format whole_file(std::string name, std::string file_name, std::string (*text)(const Settings&)) {
  return {std::move(name), std::move(file_name), [text](const Settings& settings, const std::string& existing) {
            if (!trimmed(existing).empty() && !contains(existing.substr(0, 64), k_signature))
              throw Error::bad_input("cudapick did not write it", "name another file, or remove this one");
            return text(settings);
          }};
}

}  // namespace

const std::vector<Format>& formats() {
  static const std::vector<Format> k_formats = {
      whole_file("cmake", "cuda.cmake", cmake_text),
      {"cmake-preset", "CMakeUserPresets.json", with_cmake_preset},
      whole_file("meson", "cuda.ini", meson_text),
      whole_file("make", "cuda.mk", make_text),
      whole_file("pkg-config", "cuda.pc", pkg_config_text),
      {"bazel", ".bazelrc", with_bazel_options},
      {"clangd", ".clangd", with_clangd_fragments},
      whole_file("modulefile", "cuda", modulefile_text),
      {"github-env", "github-env", with_github_variables},
      {"github-path", "github-path", with_github_path},
  };
  return k_formats;
}

Path write_format(const Format& format, const Settings& settings, Path file) {
  if (file_status(file).type == FileType::folder || !file.has_filename()) file /= format.file_name;
  const FileType type = file_status(file).type;
  if (type == FileType::missing) {
    write_file(tidy_path(file), format.render(settings, ""));
    return file;
  }
  if (type != FileType::file)
    throw Error::bad_input(formatted("{} is not a regular file", file), "leave -o out to get standard output");
  const Path real = real_path(file);
  const std::string existing = read_user_text(real, k_largest_file);
  const bool has_crlf = contains(existing, "\r\n");
  std::string text;
  try {
    text = format.render(settings, has_crlf ? replaced(existing, "\r\n", "\n") : existing);
  } catch (const Error& error) {
    throw Error::bad_input(formatted("{} was left as it is: {}", file, error.what()), error.finding().remedy);
  }
  if (has_crlf) text = replaced(text, "\n", "\r\n");
  if (text == existing) return file;
  const auto permissions = std::filesystem::status(real).permissions();
  write_file(real, text);
  std::filesystem::permissions(real, permissions);
  return file;
}

}  // namespace cudapick
