#include "builds/graph/loose_files.hpp"

#include "os/files.hpp"

namespace cudapick {
namespace {

constexpr size_t k_most_loose_files = 200'000;

}  // namespace

bool visit_loose_files(const Path& folder, size_t most, const std::function<void(const Path&)>& visit) {
  static const Strings k_passed_over = {"CMakeFiles", "meson-private", "site-packages", "node_modules"};
  std::error_code error;
  namespace fs = std::filesystem;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::end(entry); entry.increment(error)) {
    if (most-- == 0) return false;
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || has(k_passed_over, name)) entry.disable_recursion_pending();
    if (std::error_code ignored; !entry->is_symlink(ignored) && entry->is_regular_file(ignored)) visit(entry->path());
  }
  return true;
}

BuildGraph read_loose_files(const Path& folder) {
  BuildGraph graph;
  Strings objects;
  Strings linked;
  const bool is_whole = visit_loose_files(folder, k_most_loose_files, [&](const Path& file) {
    const std::string path = file.generic_string();
    if (is_object_name(path)) {
      objects.push_back(path);
    } else if (file.filename() == ".ninja_deps") {
      // As torch's extensions leave it.
      const std::string log = read_file(file).value_or("");
      for (auto& [output, headers] : headers_in_ninja_log(log))
        graph[(file.parent_path() / output).lexically_normal().generic_string()].headers = std::move(headers);
    } else if ((is_library_name(path) || file_status(path).is_executable) && read_file(path, 4) == "\177ELF") {
      linked.push_back(path);
    }
  });
  if (!is_whole) {
    throw Error::bad_input(formatted("{} holds more than {} files", folder, k_most_loose_files),
                           "name the build folder itself, or the program");
  }
  for (const std::string& path : objects) graph[path];
  // With several binaries, nothing says which object went into which.
  for (const std::string& path : linked) graph[path].inputs = linked.size() == 1 ? objects : Strings();
  return graph;
}

}  // namespace cudapick
