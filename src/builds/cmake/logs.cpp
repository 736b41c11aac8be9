#include "builds/cmake/folder.hpp"
#include "builds/cmake/system.hpp"
#include "catalog/codes.hpp"
#include "catalog/variables.hpp"
#include "logs/files.hpp"
#include "logs/reader.hpp"
#include "os/system.hpp"

namespace cudapick {

namespace {

constexpr const char* k_configure_log = "CMakeFiles/CMakeConfigureLog.yaml";
constexpr const char* k_error_log = "CMakeFiles/CMakeError.log";

/// CMake adds to this file at every configure, and also records checks that are meant to fail. All but the last
/// configure's events about CUDA are blanked, so that lines keep their numbers.
LogReport read_configure_log(const Path& file) {
  static const Pattern k_about_cuda("CUDA|nvcc");
  const std::string log = read_file(file, 256 << 20).value_or("");
  const size_t last_run = log.rfind("\n---") + 1;
  LogReader reader;
  for (size_t start = 0, end = 0; start < log.size(); start = end) {
    end = std::min({log.find("\n  -", start + 1), start < last_run ? last_run : log.size(), log.size()});
    const std::string_view event = std::string_view(log).substr(start, end - start);
    const bool counts = start >= last_run && k_about_cuda.found_in(event) && !contains(event, "kind: \"find");
    reader.feed(counts ? std::string(event) : std::string(std::ranges::count(event, '\n'), '\n'));
  }
  return reader.finish();
}

std::optional<Symptom> symptom_in_cache(const CMakeFolder& folder) {
  for (const std::string& name : cmake_nvcc_entries()) {
    const std::string value = value_of(folder.cache, name);
    Symptom symptom{.line = formatted("{}={}", name, value), .file = "CMakeCache.txt"};
    if (value.ends_with("NOTFOUND") && !folder.toolchain) symptom.code = code::nvcc_not_found;
    if (Path(value).is_absolute() && file_status(value).type == FileType::missing) {
      symptom.code = code::stale_cuda_path;
      symptom.facts["path"] = value;
    }
    if (!symptom.code.empty()) return symptom;
  }
  return std::nullopt;
}

LogReport read_last_configure(const Path& folder) {
  if (is_file(folder / k_configure_log))
    return as_folder_log(read_configure_log(folder / k_configure_log), k_configure_log);
  // Before 3.26 failures stay in this file after they have been cured.
  const bool was_cured =
      file_status(folder / "cmake_install.cmake").modified_ns > file_status(folder / k_error_log).modified_ns;
  if (was_cured || !is_file(folder / k_error_log)) return {};
  return as_folder_log(read_log_file(folder / k_error_log), k_error_log);
}

}  // namespace

bool CMake::has_logs(const Path& folder) const {
  return is_file(folder / k_configure_log) || is_file(folder / k_error_log);
}

LogReport CMake::read_logs(const Path& folder) const {
  const CMakeFolder cmake = read_cmake_folder(folder);
  LogReport report = read_last_configure(folder);
  if (const auto symptom = symptom_in_cache(cmake);
      symptom && !has(mapped(report.symptoms, &Symptom::code), symptom->code))
    report.symptoms.push_back(*symptom);
  // When nvcc fails CMake's very first compile, newer versions stop without logging it, and record no compiler.
  const std::string nvcc = value_of(cmake.cache, "CMAKE_CUDA_COMPILER");
  const bool was_tried = std::ranges::any_of(folder_names(folder / "CMakeFiles"), [&](const std::string& release) {
    return file_status(folder / "CMakeFiles" / release / "CompilerIdCUDA").type == FileType::folder;
  });
  if (report.symptoms.empty() && was_tried && cmake.toolchain && !cmake.toolchain->version.known()) {
    report.symptoms.push_back({.code = code::cuda_compiler_fails,
                               .line = nvcc + " was found, but never identified",
                               .file = "CMakeCache.txt",
                               .facts = {{"nvcc", nvcc}}});
  }
  return report;
}

}  // namespace cudapick
