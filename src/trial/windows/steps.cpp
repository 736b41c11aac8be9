#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "handover/windows/developer_shell.hpp"
#include "handover/windows/generator_files.hpp"
#include "handover/windows/import_libraries.hpp"
#include "handover/windows/long_path.hpp"
#include "model/architecture_spelling.hpp"
#include "os/system.hpp"
#include "os/windows/paths.hpp"
#include "os/windows/temporary.hpp"
#include "trial/runner.hpp"
#include "util/parallel.hpp"

namespace cudapick::windows {
namespace {

constexpr int k_trial_time_factor = 24;
constexpr int k_status_dll_not_found = static_cast<int>(0xC0000135);

/// With nvcc and cl, in the environment that a build gets. MSBuild has no part in it.
class MsvcTrial : public TrialRunner {
 public:
  MsvcTrial(Machine& machine, const Toolchain& toolchain) : TrialRunner(machine, toolchain, k_trial_time_factor) {
    // English, where that language pack is installed.
    m_environment["VSLANG"] = "1033";
  }

 private:
  TrialFailure run_steps() override {
    if (TrialFailure failure = check_developer_shell()) return failure;
    TrialFailure program;
    TrialFailure headers;
    for_each_in_parallel(
        2, [&](size_t lane) { lane == 0 ? program = build_and_start_program() : headers = compile_headers(); });
    if (!headers && !program) return std::nullopt;
    if (TrialFailure failure = fault_in_surroundings()) return failure;
    return headers ? headers : program;
  }

  /// What the hand-over could not mend, and no other MSVC would.
  TrialFailure fault_in_surroundings() {
    const auto fault = [](std::string evidence) {
      return TrialResult{.verdict = Verdict::fails,
                         .blame = Blame::toolkit,
                         .code = code::nvcc_cannot_start_tools,
                         .evidence = std::move(evidence)};
    };
    if (const size_t length = Path(value_of(m_environment, "PATH")).native().size();
        length > longest_path_for(m_toolchain))
      return fault(
          formatted("PATH has {} characters, and its nvcc can pass on only {}", length, longest_path_for(m_toolchain)));
    if (const Path folder = value_of(m_environment, "TMP"); !suits_nvcc_as_temporary(folder))
      return fault(formatted("its nvcc cannot work in TMP, which is '{}'", folder));
    if (!fits_code_page(m_toolchain.handover.nvcc))
      return fault("its path has letters outside the system's code page, and no 8.3 name");
    return std::nullopt;
  }

  TrialFailure check_developer_shell() {
    if (m_machine.same_file(Path(value_of(m_environment, "VCTOOLSINSTALLDIR")) / "include",
                            m_toolchain.host.include_dirs.at(0))) {
      return std::nullopt;
    }
    std::string failure;
    if (!toolset_variables(m_machine, m_toolchain.host, &failure).empty()) return std::nullopt;
    return TrialResult{
        .verdict = Verdict::fails, .code = code::vcvars_failed, .evidence = "fails in vcvarsall: " + failure};
  }

  /// /showIncludes speaks the local language, but always ends in the path.
  Strings take_used_files(Step step, ProcessResult& result) override {
    static const Pattern k_used_file(R"((?m)^(?:loaded|[^:\n\\(]+:[^\n\\]*?) +([A-Za-z]:[\\/][^:\n]*)$\n?)");
    Strings used;
    if (step == Step::compile_cxx || step == Step::start) {
      for (const Strings& file : k_used_file.find_all(result.output + result.errors)) used.push_back(file[0]);
      result.output = k_used_file.replace_all(std::move(result.output), "");
    }
    // The loader prints nothing, and the runtime is linked statically, so it is a library that is missing one.
    if (step == Step::start && result.status == k_status_dll_not_found) {
      result.errors =
          formatted("a DLL of {} was not found", listed(mapped(m_toolchain.libraries, &Library::name), "or"));
    }
    return used;
  }

  TrialFailure compile_cuda(Strings architectures, const Strings& arguments) {
    append(architectures, arguments);
    return attempt(Step::compile_cuda, nvcc(architectures));
  }

  TrialFailure compile_headers() {
    Strings arguments = {"-fatbin", "headers.cu", "-o", "headers.fatbin"};
    if (!flag_for_own_headers(m_machine, m_toolchain.toolkit).empty())
      append(arguments, {"-include", "cuda/std/version"});
    return compile_cuda(first_architecture(), arguments);
  }

  TrialFailure build_and_start_program() {
    if (TrialFailure failure =
            compile_cuda(gencode_flags(m_toolchain.architectures), {"-c", "kernel.cu", "-o", "kernel.obj"}))
      return failure;
    // Builds name these two folders of the toolkit. Any others must come from the hand-over.
    const Path& root = m_toolchain.handover.root;
    const std::string cl = m_toolchain.host.cxx.string();
    Strings compile = {
        cl, "/nologo", "/showIncludes", "/c", "main.cpp", "/Fomain.obj", formatted("/I{}", root / "include")};
    if (TrialFailure failure = attempt(Step::compile_cxx, compile)) return failure;

    Strings link = {cl, "/nologo", "main.obj", "kernel.obj", "/Fetrial.exe", "/link", "cudart_static.lib"};
    link.push_back(formatted("/LIBPATH:{}", root / "lib\\x64"));
    for (const Library& library : m_toolchain.libraries) {
      if (lacks_import_library(library)) {
        link.push_back(library_kind(library.name).link_name + ".lib");
      } else if (!library.file.empty()) {
        link.push_back(library.file.string());
      }
    }
    // cl reports on standard output, which only this kind of link step is read for.
    if (TrialFailure failure = attempt(Step::link_by_nvcc, link)) return failure;
    return attempt(Step::start, {(*m_scratch / "trial.exe").string()});
  }
};

}  // namespace

}  // namespace cudapick::windows

namespace cudapick {

std::unique_ptr<TrialRunner> runner_for(Machine& machine, const Toolchain& toolchain, bool /*has_run_paths*/) {
  return std::make_unique<windows::MsvcTrial>(machine, toolchain);
}

}  // namespace cudapick
