#include "discover/compilers.hpp"

#include <set>

#include "catalog/codes.hpp"
#include "catalog/compiler_names.hpp"
#include "catalog/variables.hpp"
#include "discover/candidates.hpp"
#include "discover/compiler_probe.hpp"
#include "discover/mpi_wrapper.hpp"
#include "discover/windows/msvc.hpp"
#include "machine/typed_path.hpp"
#include "model/nvcc_arguments.hpp"
#include "os/system.hpp"
#include "request/needs.hpp"

namespace cudapick {
namespace {

Path program_named_by(Machine& machine, const Strings& words) {
  if (words.empty()) return {};
  const Path named = words[0];
  if (named.is_absolute() && machine.is_folder(named)) {
    for (const char* name : {"g++", "bin/g++", "clang++", "bin/clang++"}) {
      if (machine.is_program(named / name)) return named / name;
    }
  }
  const Path program = machine.find_program(words[0]);
  return program.empty() ? program : cxx_driver_of(machine, program);
}

/// The value that names the project's C++ compiler, and who gave it.
Setting project_setting(Machine& machine, const Needs& needs) {
  if (needs.project_compiler) return *needs.project_compiler;
  if (machine.is_set("CXX")) return {"cxx", machine.variable("CXX"), {.source = "CXX"}};
  const bool has_cxx = !machine.find_program("c++").empty();
  return {"cxx", has_cxx ? "c++" : "g++", {.source = "the default", .via = Via::default_compiler}};
}

class CompilerSearch {
 public:
  CompilerSearch(Machine& machine, const std::string& processor, std::vector<MpiWrapper>& wrappers)
      : m_machine(machine),
        m_name(formatted(R"(({}-[\w.-]*(linux|conda)[\w.]*(-gnu)?-|cuda-)?(g|clang)\+\+(-?[\d.]+)?)",
                         replaced(Pattern::escaped(processor), "ppc", "(ppc|powerpc)"))),
        m_wrappers(wrappers) {}

  void add_named(const std::string& value, const Origin& origin) {
    const Path program = program_named_by(m_machine, typed_command(m_machine, value));
    const bool may_run = is_trusted(m_machine, program, origin.via == Via::default_compiler ? Origin{} : origin);
    if (const Path under = may_run ? compiler_under_mpi_wrapper(m_machine, program) : Path(); !under.empty()) {
      m_wrappers.insert(std::ranges::upper_bound(m_wrappers, origin, {}, &MpiWrapper::origin), {program, origin});
      // A pin holds the wrapper. The compiler under it is only the first to be tried.
      return add(under, {Rank::preference, is_pin(origin.rank) ? 0 : origin.order, origin.source, origin.via});
    }
    if (!program.empty()) return add(program, origin);
    if (!is_pin(origin.rank)) return;
    m_candidates.add(value, origin, [this, value] { return examine_named_compiler(m_machine, value); });
  }

  void add_folder(const Path& folder, const Origin& found_by) {
    std::vector<Path> programs = m_machine.children(folder, m_name);
    if (programs.empty() || !m_searched.insert(m_machine.real(folder)).second) return;
    // Of several names for one program, `g++-12` says the most.
    std::ranges::stable_sort(programs, {}, [](const Path& program) {
      const std::string name = program.filename().string();
      return std::pair(name.ends_with('+'), name.size());
    });
    for (const Path& program : programs) {
      const bool is_real = m_machine.is_program(program) && !is_compiler_launcher(m_machine.real(program));
      if (is_real)
        add(program, {Rank::other, 0, found_by.source, found_by.via == Via::default_root ? Via::folder : found_by.via});
    }
  }

  /// Names that lead to one installation become one compiler, under the name that ranks highest.
  std::vector<Compiler> finish() const {
    std::vector<Compiler> examined = m_candidates.examine_all();
    std::ranges::stable_sort(examined, {}, &Compiler::origin);
    std::vector<Compiler> compilers;
    std::map<std::string, size_t> by_installation;
    for (Compiler& compiler : examined) {
      const std::string installation =
          formatted("{}\n{}", compiler.backend, joined(texts_of(compiler.include_dirs), "\n"));
      const auto [entry, is_new] = by_installation.try_emplace(installation, compilers.size());
      if (is_new || compiler.backend.empty()) {
        compilers.push_back(std::move(compiler));
        continue;
      }
      for (const Origin& origin : compiler.origins) add_origin(compilers[entry->second], origin);
    }
    return compilers;
  }

 private:
  void add(const Path& program, const Origin& origin) {
    const bool was_typed = origin.via != Via::default_compiler;
    if (!is_trusted(m_machine, program, was_typed ? origin : Origin{})) return;
    const Path real = m_machine.real(program);
    m_candidates.add((is_compiler_launcher(real) ? program : real).string(), origin,
                     [this, program] { return examine_compiler(m_machine, program); });
  }

  Machine& m_machine;
  Pattern m_name;
  std::vector<MpiWrapper>& m_wrappers;
  Candidates<Compiler> m_candidates;
  std::set<Path> m_searched;
};

}  // namespace

std::string ccbin_among(const Strings& flags) {
  std::string value;
  for (const Argument& argument : nvcc_arguments(flags)) {
    if (argument.option == "-ccbin") value = argument.value;
  }
  return value;
}

Strings without_ccbin(const Strings& flags) {
  Strings rest;
  for (const Argument& argument : nvcc_arguments(flags)) {
    for (size_t index = argument.first; argument.option != "-ccbin" && index <= argument.last; ++index)
      rest.push_back(flags[index]);
  }
  return rest;
}

Compiler examine_named_compiler(Machine& machine, const std::string& value) {
  if constexpr (k_on_windows) return windows::examine_named_compiler(machine, value);
  const Path program = program_named_by(machine, typed_command(machine, value));
  if (!program.empty()) return examine_compiler(machine, program);
  return {
      {.defects = {defect(code::host_compiler_not_found, "there is no such program")}}, Family::other, cleaned(value)};
}

std::optional<Compiler> find_project_compiler(Machine& machine, const Needs& needs) {
  if constexpr (k_on_windows) return std::nullopt;  // The host's toolset compiles the project too.
  const Setting setting = project_setting(machine, needs);
  const Strings words = typed_command(machine, setting.value);
  const Path program = words.empty() ? Path() : machine.find_program(words[0]);
  const bool was_typed = setting.origin.via != Via::default_compiler;
  if (program.empty() || (!was_typed && !is_trusted(machine, program, {}))) return std::nullopt;
  Compiler compiler = examine_compiler(machine, program, {words.begin() + 1, words.end()});
  compiler.origins = {{Rank::preference, 0, setting.origin.source, setting.origin.via}};
  return compiler;
}

bool names_other_cuda_compiler(Machine& machine, const std::string& value) {
  const Strings words = typed_command(machine, value);
  return !words.empty() && !is_named_nvcc(words[0]) && !machine.find_program(words[0]).empty();
}

std::optional<Compiler> find_cuda_compiler(Machine& machine, const Needs& needs) {
  if (!needs.compiler || needs.compiler->kind == CudaCompiler::nvcc) return std::nullopt;
  const auto& [setting, kind, clang_versions] = *needs.compiler;
  Strings words = typed_command(machine, setting.value);
  if (clang_versions) {
    // `clang` means the one on PATH first, and `clang-19` the one of that name. The search finds the others.
    const std::string versions = clang_versions->text();
    words = {parse_number(versions) ? "clang++-" + versions : "clang++"};
  }
  const Path program = program_named_by(machine, words);
  if (program.empty() || (clang_versions && !is_trusted(machine, program, {}))) return std::nullopt;
  Compiler compiler =
      k_on_windows ? Compiler{.cxx = program} : examine_compiler(machine, program, {words.begin() + 1, words.end()});
  compiler.origins = {setting.origin};
  return compiler;
}

void find_compilers(Machine& machine, const Needs& needs, const Places& places, Reach reach, Inventory& inventory) {
  if constexpr (k_on_windows) {
    inventory.compilers = windows::find_compilers(machine, needs);
    return;
  }
  const std::string& cross = inventory.cross_processor;
  CompilerSearch search(machine, cross.empty() ? processor_name() : cross, inventory.mpi_wrappers);
  for (const auto& [setting, demand] : needs.hosts) {
    if (!demand) search.add_named(setting.value, setting.origin);
  }
  if (machine.is_set("CUDAHOSTCXX"))
    search.add_named(machine.variable("CUDAHOSTCXX"), {Rank::variable, 0, "CUDAHOSTCXX"});

  int order = 0;
  for (const std::string& name : variables_that(Use::nvcc_flags)) {
    search.add_named(ccbin_among(shell_words(machine.variable(name))), {Rank::preference, ++order, name});
  }
  search.add_named(machine.variable("NVCC_CCBIN"), {Rank::preference, ++order, "NVCC_CCBIN"});
  const Setting project = project_setting(machine, needs);
  search.add_named(project.value, {Rank::preference, ++order, project.origin.source, project.origin.via});
  if (!cross.empty())
    search.add_named(cross + "-linux-gnu-g++", {Rank::preference, ++order, "the default", Via::default_compiler});

  if (reach == Reach::everything) {
    for (const Path& folder : machine.search_path()) search.add_folder(folder, {.source = "PATH"});
    for (const Place& place : places) search.add_folder(place.prefix / "bin", place.origin);
    search.add_folder("/usr/bin/cuda", {.source = "cuda-gcc"});
  }
  inventory.compilers = search.finish();
}

}  // namespace cudapick
