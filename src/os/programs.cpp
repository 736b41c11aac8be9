#include "os/programs.hpp"

#include "os/files.hpp"
#include "os/system.hpp"
#include "os/windows/paths.hpp"
#include "os/windows/program.hpp"

namespace cudapick {
namespace {

/// On Windows the path may lack its extension.
Path runnable_file(const Path& path) {
  if constexpr (k_on_windows) return windows::existing_program(path);
  return file_status(path).is_executable ? path : Path();
}

}  // namespace

Path program_for_command(const std::string& name, const std::string& search_path, bool (*is_passed_over)(const Path&)) {
  if (Path(name).has_parent_path()) return k_on_windows ? runnable_file(name) : Path(name);
  Strings folders = split_exactly(search_path, k_path_separator);
  if (k_on_windows) folders.emplace_back(".");
  for (const std::string& folder : folders) {
    Path place = k_on_windows ? cleaned(folder) : folder;
    if (place.empty()) place = ".";
    Path program = runnable_file(place / name);
    if (!program.empty() && (is_passed_over == nullptr || !is_passed_over(program))) return program;
  }
  return {};
}

bool is_shim(const Path& program) {
  if constexpr (k_on_windows) return windows::is_shim(program);
  return contains(read_file(program, 512).value_or(""), " __shim ");
}

}  // namespace cudapick
