#include "watch/plain_build.hpp"

#include "audit/binaries.hpp"
#include "audit/cuda_sources.hpp"
#include "audit/unmet_pins.hpp"
#include "builds/graph/loose_files.hpp"
#include "catalog/codes.hpp"
#include "catalog/findings.hpp"
#include "catalog/titles.hpp"

namespace cudapick {
namespace {

/// As `make NVCC=/opt/cuda/bin/nvcc` does, which outranks the variables.
bool names_a_toolkit(const Strings& command) {
  static const Pattern k_assignment(R"((?i)(^|\s)\w*(cuda|nvcc)\w*=/)");
  return k_assignment.found_in(joined(command, " "));
}

}  // namespace

std::optional<Finding> other_toolkit_in_plain_build(const AuditContext& context, const Toolchain& toolchain,
                                                    const Strings& command, const Path& folder) {
  constexpr size_t k_most_files = 50'000;
  const int64_t start = context.built_since_ns.value();
  std::set<std::string> sources;
  std::vector<Path> made;
  Path last_folder;
  bool has_new_files = false;
  visit_loose_files(folder, k_most_files, [&](const Path& file) {
    if (file.extension() == ".cu") sources.insert(file.filename().string());
    if (file.parent_path() != last_folder) {
      last_folder = file.parent_path();
      has_new_files = file_status(last_folder).modified_ns >= start;
    }
    if (!has_new_files) return;
    const FileStatus status = file_status(file);
    const bool is_binary = status.is_executable || is_object_name(file.string()) || is_library_name(file.string());
    if (is_binary && status.modified_ns >= start) made.push_back(file);
  });

  const Version chosen = toolchain.toolkit.version.release();
  for (const Path& file : sources.empty() ? std::vector<Path>() : made) {
    // One release alone, and a source from this folder: a library that was only linked in or copied here has neither.
    const auto binary = read_binary(file);
    if (!binary || binary->code.toolkits.size() != 1 || binary->code.toolkits.contains(chosen)) continue;
    const auto is_here = [&](const std::string& name) { return sources.contains(name); };
    if (std::ranges::none_of(cuda_source_names(*binary), is_here)) continue;
    const Version used = *binary->code.toolkits.begin();
    const bool matters = has_error(unmet_pins(context, compilers_in(binary->code), names_a_toolkit(command))) ||
                         (!toolchain.libraries.empty() && used.major() != chosen.major());
    return Finding{
        code::pin_not_followed, matters ? Severity::error : Severity::warning,
        formatted("{} was compiled by CUDA {}, not by {}", file.lexically_relative(folder), used,
                  title(toolchain.toolkit)),
        formatted("the build names an nvcc itself: set its variable for that, as in `cudapick run -- sh -c 'make "
                  "NVCC=$CUDA_HOME/bin/nvcc'`, or ask for `--cuda {}`",
                  used)};
  }
  return std::nullopt;
}

}  // namespace cudapick
