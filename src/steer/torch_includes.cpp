#include "steer/torch_includes.hpp"

#include <set>

namespace cudapick {

bool may_include_torch(const CommandLine& command) {
  // An include through a macro leaves the group empty.
  static const Pattern k_include(R"((?m)^[ \t]*#[ \t]*include\b[ \t]*(?:[<"]([^>"\n]+))?)");
  static const Pattern k_torchs(R"(^(torch|ATen|c10|caffe2|THC?)/)");
  constexpr size_t k_most_files = 5000;
  Platform& platform = command.platform();
  const auto is_there = [&](const Path& file) { return platform.status(file).type == FileType::file; };

  std::vector<Path> folders;
  std::vector<Path> files;
  for (const Argument& argument : command.arguments()) {
    if (argument.option.empty() || argument.option == "-include") files.push_back(command.absolute(argument.value));
    if (!has(Strings{"-I", "-isystem", "-iquote"}, argument.option)) continue;
    for (const std::string& name : split(argument.value, ",")) {
      // The toolkit's headers and Python's are many, and know nothing of torch.
      const Path folder = command.absolute(name);
      if (!is_there(folder / "cuda_runtime.h") && !is_there(folder / "Python.h")) folders.push_back(folder);
    }
  }
  std::set<Path> seen(files.begin(), files.end());
  for (size_t next = 0; next < files.size(); ++next) {
    const auto text = platform.read(files[next], k_text_file_limit);
    if (!text || next == k_most_files) return true;
    std::vector<Path> searched = {files[next].parent_path()};
    append(searched, folders);
    for (const Strings& groups : k_include.find_all(*text)) {
      const std::string& name = groups[0];
      if (name.empty() || k_torchs.found_in(name)) return true;
      const auto folder = std::ranges::find_if(searched, [&](const Path& one) { return is_there(one / name); });
      if (folder == searched.end()) continue;
      if (Path file = (*folder / name).lexically_normal(); seen.insert(file).second) files.push_back(std::move(file));
    }
  }
  return files.empty();
}

}  // namespace cudapick
