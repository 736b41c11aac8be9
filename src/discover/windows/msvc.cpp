#include "discover/windows/msvc.hpp"

#include "catalog/codes.hpp"
#include "discover/candidates.hpp"
#include "discover/windows/cmake_program.hpp"
#include "discover/windows/visual_studio.hpp"
#include "machine/typed_path.hpp"
#include "os/windows/paths.hpp"
#include "request/needs.hpp"

namespace cudapick::windows {
namespace {

/// From the condition before error STL1002 in yvals_core.h. Unknown for a library that has no such gate.
Version lowest_cuda_in(std::string_view header) {
  static const Pattern k_gate(R"(#\s*if\s+([^#]*__CUDACC_VER_MAJOR__\s*<[^#]*?)(?:#\s*error\s+|\w+\(\s*)STL1002)");
  const std::string condition = k_gate.first_group(header);
  Version lowest;
  for (const char* part : {"MAJOR", "MINOR", "BUILD"}) {
    const auto bound =
        parse_number(Pattern(formatted(R"(__CUDACC_VER_{}__\s*<\s*(\d+))", part)).first_group(condition));
    if (!bound) break;
    lowest.parts.push_back(*bound);
  }
  return lowest;
}

Compiler examine_toolset(Machine& machine, const VisualStudio& studio, const Path& folder) {
  Compiler compiler{.family = Family::msvc, .target = "x86_64-pc-windows-msvc", .studio = studio};
  // The folder's name is what vcvarsall and MSBuild know a toolset by.
  compiler.version = Version::parse(folder.filename().string()).value_or(Version{});
  compiler.origins = {{Rank::other, 0, studio.name}};
  compiler.cxx = machine.first_in({folder / R"(bin\Hostx64\x64)", folder / R"(bin\Hostx86\x64)"}, "cl.exe");
  if (compiler.cxx.empty()) {
    compiler.cxx = folder / R"(bin\Hostx64\x64\cl.exe)";
    compiler.defects.push_back(lack(code::host_compiler_not_found, "cl.exe for x64"));
  }
  compiler.backend = compiler.cxx;
  compiler.include_dirs = {folder / "include"};
  compiler.lowest_cuda = lowest_cuda_in(machine.read(folder / "include/yvals_core.h").value_or(""));
  return compiler;
}

std::vector<Compiler> toolsets_of(Machine& machine, const VisualStudio& studio) {
  return mapped(toolset_folders(machine, studio),
                [&](const Path& folder) { return examine_toolset(machine, studio, folder); });
}

/// So that a refusal can name the Visual Studio to add one to.
Compiler absent_toolset(const VisualStudio& studio) {
  Compiler compiler{.family = Family::msvc, .cxx = studio.root / "VC", .studio = studio};
  compiler.origins = {{Rank::other, 0, studio.name}};
  compiler.defects = {defect(code::host_compiler_not_found, studio.name + " was installed without the C++ tools")};
  return compiler;
}

Path path_named_by(Machine& machine, const std::string& value) {
  for (const Path& path : typed_paths(machine, value)) {
    if (Path(cleaned(value)).has_parent_path() && machine.exists(path)) return machine.real(path);
  }
  const Strings words = typed_command(machine, value);
  return words.empty() ? Path() : machine.real(machine.find_program(words[0]));
}

Compiler no_such_compiler(const std::string& value, const Path& path) {
  const char* reason = path.empty() ? "there is no such compiler" : "nvcc works only with MSVC on Windows";
  return {{.defects = {defect(code::host_compiler_not_found, reason)}}, Family::other, cleaned(value)};
}

using Selector = std::function<bool(const Compiler&)>;

/// For `vs2019`, `Visual Studio 16 2019`, `v142` and `14.29`, as CMake's generators and toolsets name them.
Selector selector_by_name(const std::string& value) {
  static const Pattern k_studio(R"((?:vs|visual studio)[- ]?(?:(\d\d)\b.*|(\d{4})))");
  static const Pattern k_platform(R"(v1\d\d)");
  static const Pattern k_toolset(R"((14\.\d+(?:\.\d{4,})?)(?:\.\d+\.\d+)?)");
  const std::string text = lowercase(cleaned(value));
  if (const auto studio = k_studio.match(text)) {
    return [major = parse_number((*studio)[0]), year = (*studio)[1]](const Compiler& compiler) {
      return major ? compiler.studio.version.major() == major : generator_name(compiler.studio).ends_with(year);
    };
  }
  if (k_platform.matches(text)) return [text](const Compiler& c) { return platform_toolset(c.version) == text; };
  const auto toolset = k_toolset.match(text);
  if (!toolset) return {};
  return [start = toolset->front() + "."](const Compiler& c) { return (c.version.text() + ".").starts_with(start); };
}

class ToolsetSearch {
 public:
  explicit ToolsetSearch(Machine& machine) : m_machine(machine), m_studios(find_studios(machine)) {
    for (const VisualStudio& studio : m_studios) append(m_compilers, toolsets_of(machine, studio));
    if (m_studios.empty()) m_compilers = mapped(studios_without_toolsets(machine), absent_toolset);
  }

  void add_named(const std::string& value, const Origin& origin) {
    if (cleaned(value).empty()) return;
    Selector selects = selector_by_name(value);
    // A bare `cl` outside a developer shell asks only for MSVC.
    const bool is_bare = has(Strings{"cl", "cl.exe"}, lowercase(cleaned(value)));
    const Path path = selects ? Path() : path_named_by(m_machine, value);
    if (is_bare && path.empty()) selects = [&](const Compiler&) { return is_pin(origin.rank); };
    if (!selects) selects = selector_by_path(path);
    if (mark(selects, origin) || !is_pin(origin.rank)) return;
    add_origin(m_compilers.emplace_back(no_such_compiler(value, path)), origin);
  }

  /// What CMake and setuptools would take by themselves.
  void add_default(const Origin& origin) {
    if (m_studios.empty()) return;
    const VisualStudio& newest = newest_for_cmake();
    mark([&](const Compiler& c) { return c.studio.root == newest.root && c.version == newest.default_toolset; },
         origin);
  }

  std::vector<Compiler> finish() { return std::move(m_compilers); }

 private:
  /// An older CMake passes over a Visual Studio that it does not know.
  const VisualStudio& newest_for_cmake() {
    if (m_studios.size() == 1) return m_studios.front();
    const Version cmake = cmake_version(m_machine, tool_on(m_machine, m_machine.variable("PATH"), "cmake"));
    const auto known =
        std::ranges::find_if(m_studios, [&](const VisualStudio& one) { return cmake_knows(cmake, one); });
    return known == m_studios.end() ? m_studios.front() : *known;
  }

  /// A path may name a toolset's program or folder, or a whole Visual Studio.
  Selector selector_by_path(const Path& path) {
    const auto studio = studio_around(m_machine, path);
    const auto is_known = [&](const VisualStudio& known) { return lies_within(path, known.root); };
    if (studio && std::ranges::none_of(m_studios, is_known)) {
      m_studios.push_back(*studio);
      append(m_compilers, toolsets_of(m_machine, *studio));
    }
    return [path, studio](const Compiler& compiler) {
      const Path folder = toolset_folder(compiler);
      return studio && (lies_within(path, folder) || lies_within(folder, path));
    };
  }

  bool mark(const Selector& selects, const Origin& origin) {
    bool found = false;
    for (Compiler& compiler : m_compilers) {
      if (compiler.family != Family::msvc || !selects(compiler)) continue;
      add_origin(compiler, origin);
      found = true;
    }
    return found;
  }

  Machine& m_machine;
  std::vector<VisualStudio> m_studios;
  std::vector<Compiler> m_compilers;
};

}  // namespace

std::vector<Compiler> find_compilers(Machine& machine, const Needs& needs) {
  ToolsetSearch search(machine);
  for (const auto& [setting, demand] : needs.hosts) {
    if (!demand) search.add_named(setting.value, setting.origin);
  }
  search.add_named(machine.variable("CUDAHOSTCXX"), {Rank::variable, 0, "CUDAHOSTCXX"});
  const std::string generator = machine.variable("CMAKE_GENERATOR");
  const bool is_condas = has_condas_generator(machine);
  if (selector_by_name(generator) && !is_condas) search.add_named(generator, {Rank::variable, 1, "CMAKE_GENERATOR"});

  int order = 0;
  // The host compiler and the project's must be one toolset, since they share a standard library.
  const auto& project = needs.project_compiler;
  if (project && studio_around(machine, path_named_by(machine, project->value)) &&
      lowercase(Path(project->value).stem().string()) == "cl") {
    search.add_named(project->value, project->origin);
  }
  for (const char* name : {"NVCC_CCBIN", "CXX"})
    search.add_named(machine.variable(name), {Rank::preference, ++order, name});
  search.add_named(machine.variable("VCTOOLSINSTALLDIR"), {Rank::preference, ++order, "the developer shell"});
  search.add_named("cl", {Rank::preference, ++order, "PATH"});
  if (is_condas) search.add_named(generator, {Rank::preference, ++order, "conda's CMAKE_GENERATOR"});
  search.add_default({Rank::preference, ++order, "the default", Via::default_compiler});
  return search.finish();
}

Compiler examine_named_compiler(Machine& machine, const std::string& value) {
  const Path path = path_named_by(machine, value);
  const auto studio = studio_around(machine, path);
  if (!studio) return no_such_compiler(value, path);
  for (const Path& folder : toolset_folders(machine, *studio)) {
    if (lies_within(path, folder)) return examine_toolset(machine, *studio, folder);
  }
  return no_such_compiler(value, path);
}

Path toolset_folder(const Compiler& compiler) {
  return compiler.cxx.parent_path().parent_path().parent_path().parent_path();
}

bool suits_msvc(Machine& machine, const std::string& value) {
  static const Pattern k_gnu(R"((?i)(.*[-\\/])?(gcc|g\+\+|cc|c\+\+)(-[\w.]+)?(\.exe)?)");
  const Strings words = typed_command(machine, value);
  return words.empty() || !k_gnu.matches(words[0]);
}

std::vector<Finding> project_compiler_warnings(Machine& machine) {
  const std::string value = machine.variable("CXX");
  if (suits_msvc(machine, value)) return {};
  return {
      {code::host_link_mismatch, Severity::warning,
       formatted("CXX is {}, which cannot link with what nvcc makes on Windows, so builds get cl", cleaned(value))}};
}

}  // namespace cudapick::windows
