#include "request/needs.hpp"

#include "catalog/compiler_names.hpp"
#include "catalog/frameworks.hpp"
#include "catalog/libraries.hpp"
#include "request/targets.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

const std::string k_root_ending = "-root";

[[noreturn]] void refuse_choice(const Setting& setting, const std::string& typed, const char* what,
                                const Strings& choices) {
  refuse_setting(setting, formatted("there is no {} named `{}`", what, typed), remedy_for_slip(typed, choices));
}

LibraryNeed parse_library(const Setting& setting, const Strings& groups) {
  LibraryNeed need{.name = groups[0]};
  const LibraryKind* kind = find_library_kind(need.name);
  if (kind == nullptr) refuse_choice(setting, need.name, "library", mapped(library_kinds(), &LibraryKind::name));
  if (const std::string& bounds = groups[2]; !trimmed(bounds).empty()) {
    const auto range = VersionRange::parse(bounds.substr(bounds.find_first_not_of("-@ ")));
    if (!range)
      refuse_setting(setting, formatted("`{}` is not a version range", bounds), "write `cudnn>=9` or `nccl>=2.20,<3`");
    need.versions = *range;
  }
  const std::string linkage = groups[1].empty() ? groups[3] : groups[1];
  const Strings linkages = {"static", "shared", "prefer-static"};
  if (!linkage.empty() && !has(linkages, linkage)) refuse_choice(setting, linkage, "linkage", linkages);
  need.is_static = linkage.ends_with("static");
  need.or_shared = linkage == "prefer-static";
  if (need.is_static && kind->archive.empty()) {
    refuse_setting(setting, formatted("{} can only be picked as a shared library", kind->title), "leave `:static` out");
  }
  return need;
}

/// A comma parts two libraries when a name follows it, and two bounds otherwise.
void add_libraries(const Setting& setting, std::vector<LibraryNeed>& libraries) {
  static const Pattern k_before_name(R"([,;\s]+([a-z]))");
  static const Pattern k_library(R"(([a-z]+)(?::([a-z-]+))?([-@\s]*[<>=!~\d][^:]*?|)(?::([a-z-]+))?[,;\s]*)");
  for (const std::string& item : lines_of(k_before_name.replace_all(lowercase(cleaned(setting.value)), "\n\\1"))) {
    const auto groups = k_library.match(item);
    if (!groups)
      refuse_setting(setting, formatted("`{}` is not a library", item),
                     "write `cudnn,nccl`, `cudnn>=9` or `nccl:static`");
    const LibraryNeed need = parse_library(setting, *groups);
    if (std::ranges::find(libraries, need.name, &LibraryNeed::name) == libraries.end()) libraries.push_back(need);
  }
}

void add_mechanisms(const Setting& setting, MechanismKinds& mechanisms) {
  for (const std::string& name : split(lowercase(cleaned(setting.value)), ",; ")) {
    const auto kind = mechanism_named(name);
    if (!kind) refuse_choice(setting, name, "mechanism", mechanism_names());
    mechanisms.insert(*kind);
  }
}

Setting checked_framework(const Setting& setting) {
  if (find_framework_kind(setting.value) == nullptr)
    refuse_choice(setting, cleaned(setting.value), "framework", mapped(framework_kinds(), &FrameworkKind::name));
  return setting;
}

int parse_standard(const Setting& setting) {
  static const Pattern k_standard(R"((?:-?-?std=)?(?:c\+\+|gnu\+\+|cxx|cpp)?(11|14|17|2\d))");
  const auto groups = k_standard.match(lowercase(cleaned(setting.value)));
  if (!groups) refuse_setting(setting, "that is not a C++ standard", "write 11, 14, 17, 20 or 23");
  return std::stoi(groups->front());
}

CompilerNeed parse_compiler(const Setting& setting) {
  if (is_named_nvcc(lowercase(last_program_in(setting.value)))) return {setting};
  const auto demand = parse_host_demand(setting);
  if (!demand) return {setting, CudaCompiler::other};
  if (demand->family != Family::clang)
    refuse_setting(setting, "that cannot compile CUDA",
                   "write nvcc, clang or clang-19; nvcc's own compiler is `--host`");
  return {setting, CudaCompiler::clang, demand->versions};
}

void add_compiler(const Setting& setting, Needs& needs) {
  needs.compiler = parse_compiler(setting);
  if (const std::string root = cuda_path_in(setting.value);
      contains(root, "/") && setting.origin.rank != Rank::variable)
    needs.toolkits.push_back({{"cuda", root, setting.origin}});
  // CUDACXX and CMAKE_CUDA_COMPILER pin a toolkit by their own rules.
  const bool is_ours = setting.origin.rank == Rank::flag || setting.origin.rank == Rank::setting;
  if (is_ours && needs.compiler->kind == CudaCompiler::nvcc && lowercase(cleaned(setting.value)) != "nvcc")
    needs.toolkits.push_back({setting});
}

}  // namespace

std::string as_typed(const Setting& setting) {
  if (setting.origin.rank == Rank::framework)
    return formatted("{} ({} {})", setting.origin.source, setting.key, cleaned(setting.value));
  return formatted(
      "{}{}{}", setting.origin.source,
      setting.origin.source.starts_with("--") || has(Strings{"-G", "-T"}, setting.origin.source) ? " " : "=",
      cleaned(setting.value));
}

void refuse_setting(const Setting& setting, const std::string& problem, const std::string& remedy) {
  throw Error::bad_input(formatted("{}: {}", as_typed(setting), problem), remedy);
}

std::optional<VersionRange> parse_toolkit_demand(const Setting& setting) {
  static const Pattern k_prefix(R"(^cuda[-_ ]?([\dv<>=]))");
  static const Pattern k_wheel_tag(R"(^cu(\d\d)(\d)$)");
  const std::string text = lowercase(cleaned(setting.value));
  const bool from_build = setting.origin.rank == Rank::command || setting.origin.rank == Rank::build_folder;
  const bool is_path = text.find_first_of("/\\") != std::string::npos || text.starts_with('.') || text == "~";
  if (from_build || is_path || text.starts_with("nvcc")) return std::nullopt;
  auto range = VersionRange::parse(k_wheel_tag.replace_all(k_prefix.replace_all(text, "\\1"), "\\1.\\2"));
  if (!range)
    refuse_setting(setting, "that is neither a version nor a path",
                   "write 12, 12.4, \">=12.2,<13\" or a toolkit's folder");
  return range;
}

std::optional<HostDemand> parse_host_demand(const Setting& setting) {
  static const Pattern k_demand(R"((gcc|g\+\+|gnu|clang\+\+|clang|llvm|msvc)[-@\s]*([<>=!~\d][<>=!~\d.,\s*]*|))");
  // What a build passes to CMake or nvcc is a program's name, never a family's.
  const Rank rank = setting.origin.rank;
  if (rank == Rank::command || rank >= Rank::variable) return std::nullopt;
  const auto groups = k_demand.match(lowercase(cleaned(setting.value)));
  if (!groups) return std::nullopt;
  const std::string& name = (*groups)[0];
  HostDemand demand{name.starts_with('g') ? Family::gcc : Family::clang};
  if (name == "msvc") demand.family = Family::msvc;
  if ((*groups)[1].empty()) return demand;
  const auto range = VersionRange::parse((*groups)[1]);
  if (!range)
    refuse_setting(setting, "that is not a compiler's version", "write gcc, gcc-12, \"gcc<14\", clang or a path");
  demand.versions = *range;
  return demand;
}

Needs parse_needs(const Request& request) {
  Needs needs{.request = request};
  for (const Setting& setting : request.settings) {
    if (setting.key == "cuda") needs.toolkits.push_back({setting, parse_toolkit_demand(setting)});
    if (setting.key == "host") needs.hosts.push_back({setting, parse_host_demand(setting)});
    if (setting.key.ends_with(k_root_ending)) needs.library_roots.push_back(setting);
    if (setting.key == "cxx" && !needs.project_compiler) needs.project_compiler = setting;
    if (setting.key == "project-target" && !needs.project_target) needs.project_target = setting;
    if (setting.key == "compiler" && !needs.compiler) add_compiler(setting, needs);
    if (setting.key == "python" && !needs.python) needs.python = setting;
    if (setting.key == "for" && !needs.framework) needs.framework = checked_framework(setting);
    if (setting.key == "with") add_libraries(setting, needs.libraries);
    if (setting.key == "std" && !needs.standard) needs.standard = parse_standard(setting);
    if (setting.key == "allow-unsupported-compiler") needs.allows_unsupported_compiler = true;
    if (setting.key == "project-arch" && !needs.project_architectures) {
      // The project may take spellings that we do not, such as `all-major` or `Ampere`.
      needs.project_architectures = parse_architectures(setting.value).value_or(ArchitectureList{});
      needs.project_architectures->origin = setting.origin;
    }
    if (setting.key == "arch" && !needs.architectures) {
      needs.architectures = parse_architectures(setting.value);
      if (!needs.architectures)
        refuse_setting(setting, "that is not a list of GPU architectures",
                       "write 86, 8.6, sm_86, 90a, 90+PTX, native or `80,90`");
      needs.architectures->origin = setting.origin;
    }
    if (setting.key == "disable") add_mechanisms(setting, needs.disabled);
  }
  add_targets(needs);
  return needs;
}

bool is_switched_on(const Setting& setting) {
  const std::string value = lowercase(cleaned(setting.value));
  if (has(Strings{"", "1", "true", "yes", "on"}, value)) return true;
  if (has(Strings{"0", "false", "no", "off"}, value)) return false;
  refuse_setting(setting, "that is neither true nor false", "write true or false");
}

std::vector<Setting> Needs::roots_of(const std::string& library) const {
  return filtered(library_roots, [&](const Setting& setting) { return setting.key == library + k_root_ending; });
}

Needs with_settings(const Needs& needs, const std::vector<Setting>& more) {
  if (more.empty()) return needs;
  Request request = needs.request;
  for (const Setting& setting : more) request.set(setting.key, setting.value, setting.origin);
  return parse_needs(request);
}

}  // namespace cudapick
