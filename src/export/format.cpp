#include "export/renderers.hpp"
#include "os/user_files.hpp"

namespace cudapick {
namespace {

constexpr size_t k_largest_file = 4 << 20;

const std::string k_last_line = "# cudapick: end. What follows this line is kept.\n";

size_t line_after(const std::string& text, size_t at) { return std::min(text.find('\n', at), text.size() - 1) + 1; }

/// What the user has added below cudapick's own lines.
std::string added_lines(const std::string& existing, const std::string& own) {
  size_t last = existing.find("\n# cudapick: end");
  if (last == std::string::npos) {
    // The first release wrote no mark, so its text ends with the setting that this one ends with.
    const std::string setting = own.substr(own.rfind('\n', own.size() - 2));
    last = existing.find(setting.substr(0, setting.find_first_of("=:\"\n", 1)));
  }
  return last == std::string::npos ? "" : existing.substr(line_after(existing, last + 1));
}

Format whole_file(std::string name, std::string file_name, std::string (*text)(const Settings&),
                  Extra extra = Extra::none) {
  return {std::move(name), std::move(file_name),
          [text](const Settings& settings, const std::string& existing) {
            const std::string own = text(settings);
            if (trimmed(existing).empty()) return own + k_last_line;
            const size_t start = ("\n" + existing).find(formatted("\n{}", k_signature));
            if (start == std::string::npos)
              throw Error::bad_input("cudapick did not write it", "name another file, or remove this one");
            return existing.substr(0, start) + own.substr(own.find(k_signature)) + k_last_line +
                   added_lines(existing.substr(start), own);
          },
          extra};
}

}  // namespace

const std::vector<Format>& formats() {
  static const std::vector<Format> k_formats = {
      whole_file("cmake", "cuda.cmake", cmake_text),
      {"cmake-preset", "CMakeUserPresets.json", with_cmake_preset},
      whole_file("meson", "cuda.ini", meson_text),
      whole_file("make", "cuda.mk", make_text),
      whole_file("pkg-config", "cuda.pc", pkg_config_text),
      {"bazel", ".bazelrc", with_bazel_options, Extra::roots_with_lib},
      {"clangd", ".clangd", with_clangd_fragments, Extra::nvcc_sources},
      whole_file("modulefile", "cuda", modulefile_text, Extra::for_all_accounts),
      {"github-env", "github-env", with_github_variables},
      {"github-path", "github-path", with_github_path},
  };
  return k_formats;
}

Path output_file(const Format& format, const Path& named) {
  const bool is_folder = file_status(destination_of(named)).type == FileType::folder || !named.has_filename();
  return is_folder ? named / format.file_name : named;
}

void write_format(const Format& format, const Settings& settings, const Path& file) {
  edit_user_file(file, k_largest_file, [&](const std::string& existing) {
    try {
      return format.render(settings, existing);
    } catch (const Error& error) {
      if (existing.empty()) throw;
      throw Error::bad_input(formatted("{} was left as it is: {}", file, error.what()), error.finding().remedy);
    }
  });
}

}  // namespace cudapick
