#include "resolve/fit.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"
#include "resolve/targets.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

Finding misfit(Code code, std::string message) { return {code, Severity::error, std::move(message)}; }

const CompilerBounds& bounds_for(const Toolkit& toolkit, Family family) {
  if (family == Family::msvc) return toolkit.msvc;
  return family == Family::gcc ? toolkit.gcc : toolkit.clang;
}

Code out_of_bounds_code(Family family, bool is_too_new) {
  if (family == Family::msvc) return code::msvc_unsupported;
  if (family == Family::clang) return code::clang_unsupported;
  return is_too_new ? code::gcc_too_new : code::gcc_too_old;
}

}  // namespace

std::optional<Finding> combined_defects(const Part& part) {
  if (part.defects.empty()) return std::nullopt;

  Strings missing;
  Strings reasons;
  for (const Defect& defect : part.defects) {
    if (defect.missing_file.empty()) {
      reasons.push_back(defect.message);
    } else {
      missing.push_back(defect.missing_file);
    }
  }
  if (!missing.empty()) reasons.push_back("it lacks " + listed(missing, "and"));
  Finding finding = part.defects.front();
  finding.message = joined(reasons, "; ");
  return finding;
}

std::optional<Finding> toolkit_misfit(const Toolkit& toolkit, const Needs& needs,
                                      const std::vector<Architecture>& wanted) {
  if (auto broken = combined_defects(toolkit)) return broken;
  if (const auto newest = newest_standard(toolkit.version); newest && needs.standard > newest) {
    return misfit(code::std_unsupported,
                  formatted("it compiles C++ only up to C++{}, not C++{}", *newest, needs.standard.value_or(0)));
  }
  for (const Architecture& architecture : wanted) {
    const std::string reason = why_not_compilable(toolkit, architecture);
    if (!reason.empty()) return misfit(code::gpu_arch_unsupported, reason);
  }
  return target_misfit(toolkit, needs);
}

std::optional<Finding> host_misfit(const Toolkit& toolkit, const Compiler& host, bool allows_unsupported) {
  if (auto broken = combined_defects(host)) return broken;
  // nvcc has a shell read the path between double quotes, and CMake writes it into its own files unescaped.
  const std::string odd = host.family == Family::msvc ? "" : named_character(host.cxx.generic_string(), "$`\"\\;\r\n");
  if (!odd.empty())
    return misfit(code::path_unusable, formatted("its path holds {}, which nvcc or CMake would misread", odd));
  if (host.uses_libcxx && host.target.starts_with("x86_64")) {
    return misfit(code::clang_unsupported, "it uses libc++, which nvcc does not support on x86-64");
  }
  if (allows_unsupported || host.family == Family::other) return std::nullopt;

  const bool is_msvc = host.family == Family::msvc;
  const CompilerBounds& bounds = bounds_for(toolkit, host.family);
  // Toolset 14.39 is _MSC_VER 1939.
  const int version = is_msvc ? 1900 + host.version.minor() : host.version.major();
  if (bounds.admits(version)) {
    if (toolkit.version >= host.lowest_cuda) return std::nullopt;
    return misfit(code::msvc_stl_rejects_cuda,
                  formatted("its standard library needs CUDA {} or newer", host.lowest_cuda));
  }
  const bool too_new = bounds.highest && version > *bounds.highest;
  const int bound = (too_new ? bounds.highest : bounds.lowest).value_or(0);

  return misfit(out_of_bounds_code(host.family, too_new),
                formatted("{} {} {} {}", title(toolkit), too_new ? "supports up to" : "needs at least",
                          title(host.family), is_msvc ? formatted("14.{}", bound - 1900) : std::to_string(bound)));
}

std::optional<Finding> library_misfit(const Toolkit& toolkit, const Library& library, const LibraryNeed& need) {
  if (auto broken = combined_defects(library)) return broken;
  if (library.cuda.major() != toolkit.version.major()) {
    return misfit(library_kind(need.name).mismatch_code(),
                  formatted("it was built for CUDA {}, not {}", library.cuda.major(), toolkit.version.major()));
  }
  if (!need.versions.contains(library.version)) {
    return misfit(library_kind(need.name).mismatch_code(), formatted("version {} was asked for", need.versions.text()));
  }
  if (library.is_static != need.is_static && !need.or_shared) {
    return misfit(library_kind(need.name).not_found_code(),
                  library.is_static ? "it is an archive, and `:static` was not asked for"
                                    : "it is a shared library, and a static one was asked for");
  }
  return std::nullopt;
}

std::optional<Finding> runtime_misfit(const Toolchain& toolchain, const Library& library) {
  const CxxRuntime& needed = library.needed_runtime;
  const CxxRuntime& own = toolchain.host.runtime;
  const bool project_covers = toolchain.project_compiler && toolchain.project_compiler->runtime.covers(needed);
  if (!own.glibcxx.known() || own.covers(needed) || project_covers || library.bundled_runtime.covers(needed))
    return std::nullopt;
  const std::string symbol =
      needed.cxxabi > own.cxxabi ? "CXXABI_" + needed.cxxabi.text() : "GLIBCXX_" + needed.glibcxx.text();
  return misfit(code::glibcxx_too_old,
                formatted("it needs {}, which the libstdc++ of {} lacks", symbol, title(toolchain.host)));
}

}  // namespace cudapick
