#include "discover/compiler_probe.hpp"

#include <utility>

#include "catalog/codes.hpp"
#include "catalog/processors.hpp"
#include "catalog/variables.hpp"
#include "discover/candidates.hpp"
#include "discover/cuda_files.hpp"
#include "discover/cxx_runtime.hpp"
#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

Version macro_version(std::string_view macros, const Strings& names) {
  Version version;
  for (const std::string& name : names) {
    const auto number = defined_number(macros, name);
    if (!number) return {};
    version.parts.push_back(*number);
  }
  return version;
}

void read_macros(std::string_view macros, Compiler& compiler) {
  struct Vendor {
    Family family;
    Strings macros;
  };
  // Clang also defines GCC's macros, and other compilers define either's.
  static const std::vector<Vendor> k_vendors = {
      {Family::other, {"__NVCOMPILER_MAJOR__", "__NVCOMPILER_MINOR__"}},
      {Family::other, {"__INTEL_LLVM_COMPILER"}},
      {Family::other, {"__INTEL_COMPILER"}},
      {Family::clang, {"__clang_major__", "__clang_minor__", "__clang_patchlevel__"}},
      {Family::gcc, {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"}}};
  for (const Vendor& vendor : k_vendors) {
    if (compiler.version.known()) break;
    compiler.version = macro_version(macros, vendor.macros);
    if (compiler.version.known()) compiler.family = vendor.family;
  }
  compiler.glibc = macro_version(macros, {"__GLIBC__", "__GLIBC_MINOR__"});
  compiler.uses_libcxx = contains(macros, "#define _LIBCPP_VERSION ");
}

/// From the commands that `-###` prints.
void read_plan(Machine& machine, std::string_view plan, Compiler& compiler) {
  static const Pattern k_target(R"((?m)^Target: (\S+))");
  compiler.target = k_target.first_group(plan);
  for (const std::string& line : lines_of(plan)) {
    const Strings words = line.starts_with(' ') ? shell_words(line) : Strings();
    if (words.empty()) continue;
    if (words[0].ends_with("cc1plus") || has(words, "-cc1")) compiler.backend = machine.real(words[0]);
    for (const std::string& word : words) {
      if (word.starts_with("-L/") && machine.is_folder(word.substr(2))) {
        add_once(compiler.link_dirs, machine.real(word.substr(2)));
      }
      // Clang takes the newest GCC that it finds, so a new one beside it matters.
      if (word.ends_with("crtbeginS.o") || word.ends_with("crtbegin.o")) {
        machine.watch(Path(word).parent_path().parent_path());
      }
    }
  }
  machine.watch(compiler.backend);
}

void read_include_dirs(Machine& machine, std::string_view verbose, Compiler& compiler) {
  static const Pattern k_list(R"((?s)#include <\.\.\.> search starts here:\n(.*?)End of search list)");
  for (const std::string& line : lines_of(k_list.first_group(verbose))) {
    add_once(compiler.include_dirs, machine.real(std::string(trimmed(line))));
  }
}

Defect failure_of(const ProcessResult& result) {
  if (contains(result.errors, "cc1plus")) return defect(code::cc1plus_missing, "it has no C++ compiler (cc1plus)");
  if (contains(result.errors, "cstddef"))
    return defect(code::cc1plus_missing, "it finds no C++ standard library headers");
  const Strings lines = lines_of(result.ending == Ending::exited ? result.errors : "");
  return defect(code::probe_failed,
                "it " + result.how_it_ended() + (lines.empty() ? "" : ": " + lines.back().substr(0, 200)));
}

Compiler examine_afresh(Machine& machine, const Path& program, const Strings& flags) {
  Compiler compiler{.cxx = program, .flags = flags};
  const auto command = [&](const Strings& arguments) {
    Strings words = {program.string()};
    append(words, flags);
    append(words, arguments);
    return words;
  };
  machine.real(program);
  // The search paths of the moment are no part of the compiler.
  Environment environment = machine.environment();
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) environment.erase(name);
  const auto run = [&](const Strings& arguments) {
    return machine.run(probe_command(command(arguments), environment));
  };

  const bool is_script = machine.read(program, 2) == "#!";
  const ProcessResult identity = is_script ? machine.ask(command({"-v"})) : ProcessResult{Ending::exited};
  const ProcessResult macros = identity.ending != Ending::exited
                                   ? identity
                                   : run({"-E", "-dM", "-v", "-include", "cstddef", "-x", "c++", "/dev/null"});
  read_macros(macros.output, compiler);
  if (!macros.succeeded() || !compiler.version.known()) {
    compiler.defects.push_back(failure_of(macros));
    machine.forget_here();
    return compiler;
  }
  read_include_dirs(machine, macros.errors, compiler);
  read_plan(machine, run({"-###", "-x", "c++", "/dev/null"}).errors, compiler);
  compiler.runtime = examine_cxx_runtime(machine, machine.first_in(compiler.link_dirs, "libstdc++.so"));
  if (!compiler.target.empty() && processor_of_target(compiler.target) != processor_name()) {
    compiler.defects.push_back(defect(code::cross_compiler, "it compiles for " + compiler.target));
  }
  if (compiler.family == Family::clang) {
    static const Pattern k_gpu(R"re("-target-cpu" "sm_(\d+)")re");
    // For a whole compile Clang makes a temporary folder, and leaves it.
    const ProcessResult plan =
        run({"-###", "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-device-only", "-S", "/dev/null"});
    compiler.default_architecture = parse_number(k_gpu.first_group(plan.errors)).value_or(0);
  }
  // Debian's script only chooses among the installed compilers.
  static const Pattern k_driver(R"((?m)^COLLECT_GCC=(.+))");
  if (is_script && contains(program.string(), "/nvidia-cuda-toolkit/")) {
    const Path chosen = program_behind_launchers(machine, k_driver.first_group(identity.errors));
    if (!chosen.empty()) compiler.wrapper = std::exchange(compiler.cxx, cxx_driver_of(machine, chosen));
  }
  return compiler;
}

Path sibling_driver(Machine& machine, const Path& program, const Pattern& name, const Strings& replacements) {
  const auto parts = name.match(program.filename().string());
  if (!parts) return program;
  size_t which = 2;
  if ((*parts)[1].starts_with("clang")) which = 0;
  if ((*parts)[1].starts_with("g")) which = 1;
  const Path sibling = program.parent_path() / ((*parts)[0] + replacements[which] + (*parts)[2]);
  return machine.is_program(sibling) ? sibling : program;
}

}  // namespace

Compiler examine_compiler(Machine& machine, const Path& program, const Strings& flags) {
  // Kokkos's wrapper sends C++ to its default compiler, and ccache to the next one of its name.
  Path inner;
  if (program.filename() == "nvcc_wrapper") {
    const std::string named = cleaned(machine.variable("NVCC_WRAPPER_DEFAULT_COMPILER"));
    inner = machine.find_program(named.empty() ? "g++" : named);
  } else if (is_compiler_launcher(machine.real(program))) {
    inner = program_behind_launchers(machine, program.filename().string());
    if (inner.empty())
      return {{.defects = {defect(code::probe_failed, "it is a launcher with no compiler behind it")}},
              Family::other,
              program};
  }
  if (!inner.empty() && inner.filename() != "nvcc_wrapper") {
    Compiler compiler = examine_compiler(machine, inner, flags);
    compiler.wrapper = program;
    return compiler;
  }
  const std::string key =
      formatted("{}\n{}\n{}", program, joined(flags, "\n"), compiler_variables_digest(machine.environment()));
  return machine.remember<Compiler>("compiler", key, [&](Machine& m) { return examine_afresh(m, program, flags); });
}

Path c_driver_of(Machine& machine, const Path& cxx) {
  static const Pattern k_name(R"((.*-|)(clang\+\+|g\+\+|c\+\+)(-?[\d.]*))");
  return sibling_driver(machine, cxx, k_name, {"clang", "gcc", "cc"});
}

Path cxx_driver_of(Machine& machine, const Path& cc) {
  static const Pattern k_name(R"((.*-|)(clang|gcc|cc)(-?[\d.]*))");
  return sibling_driver(machine, cc, k_name, {"clang++", "g++", "c++"});
}

std::string compiler_variables_digest(const Environment& environment) {
  std::string text;
  for (const auto& [name, value] : environment) {
    if (steers_compilers(name)) text += formatted("{}={}\n", name, value);
  }
  return digest(text);
}

}  // namespace cudapick
