#include "catalog/compiler_names.hpp"
#include "catalog/processors.hpp"
#include "fake_machine.hpp"
#include "model/architecture_spelling.hpp"
#include "resolve/cross.hpp"

namespace cudapick {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Request with_flag(const char* key, const char* value) { return Request{}.set(key, value); }

Defect unsound(Code code) { return {{code, Severity::error, "it is unsound"}}; }

TEST(ChooseForGpu, NamingThisGpuKeepsThePreferenceForItsDriver) {
  FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("13.1", k_on_path).cuda("12.4").gpu(89, "12.4");
  for (const char* list : {"native", "89", "8.6", "75;89"})
    EXPECT_EQ(outcome(machine.pick(with_flag("arch", list))), "12.4 g++-12") << list;
  EXPECT_EQ(outcome(machine.pick(with_flag("arch", "90"))), "13.1 g++-12");
  for (const char* list : {"native", "89-real", "8.0;8.9+PTX", "all-major"}) {
    machine.inventory.settings = {{"project-arch", list, variable("CUDAARCHS")}};
    EXPECT_EQ(outcome(machine.pick()), "12.4 g++-12") << list;
  }
}

TEST(ChooseForGpu, AToolkitThatCanBuildTheListBeatsOneThatTheDriverRuns) {
  FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("12.4", k_on_path).cuda("13.1").gpu(89, "12.4");
  machine.inventory.settings = {{"project-arch", "89;120", variable("CUDAARCHS")}};
  EXPECT_EQ(outcome(machine.pick()), "13.1 g++-12");
  EXPECT_THAT(codes(machine.pick()), testing::Contains("driver-too-old"));
}

TEST(ArchitectureSpelling, OnlyNvccIsToldOfAFamily) {
  const std::vector<Architecture> list = {{100, "f"}, {120, "a"}};
  EXPECT_EQ(cmake_architectures(list), "100-real;120a-real");
  EXPECT_EQ(torch_architectures(list), "10.0;12.0a");
  EXPECT_EQ(gencode_flags(list)[0], "-gencode=arch=compute_100f,code=sm_100f");
}

TEST(ChooseHost, ADefaultCompilerWithoutItsBackEndIsReplacedAndANamedOneIsNot) {
  FakeMachine machine = FakeMachine{}.gcc("12.2", k_default_compiler).gcc("11.3").cuda("12.4");
  machine.inventory.compilers[0].defects = {unsound(code::cc1plus_missing)};
  machine.inventory.project_compiler = machine.inventory.compilers[0];
  EXPECT_TRUE(machine.pick().toolchain->replaces_project_compiler);
  EXPECT_THAT(codes(machine.pick()), ElementsAre("cc1plus-missing"));
  machine.inventory.project_compiler->origins = {{Rank::preference, 0, "CXX"}};
  EXPECT_FALSE(machine.pick().toolchain->replaces_project_compiler);
  EXPECT_THAT(codes(machine.pick()), ElementsAre("cc1plus-missing"));
}

TEST(ChooseMpi, APinHoldsTheWrapperAndNotTheCompilerUnderIt) {
  FakeMachine machine = FakeMachine{}.gcc("15.2", k_default_compiler).gcc("12.2").cuda("12.4");
  const Request request = with_flag("host", "mpicxx");
  machine.inventory.mpi_wrappers = {{"/usr/bin/mpicxx", request.settings[0].origin}};
  const Answer answer = machine.pick(request);
  EXPECT_EQ(outcome(answer), "12.4 g++-12");
  EXPECT_EQ(answer.toolchain->ccbin(), "/usr/bin/mpicxx");
  EXPECT_TRUE(answer.toolchain->host_is_pinned);
}

TEST(ChooseMpi, AWrapperInCxxYieldsOnlyToAPinnedProgramOrAFailure) {
  FakeMachine machine = FakeMachine{}.gcc("12.2").gcc("11.3").cuda("12.4");
  machine.inventory.mpi_wrappers = {{"/usr/bin/mpicxx", {Rank::preference, 0, "CXX"}}};
  EXPECT_EQ(machine.pick(with_flag("host", "gcc-11")).toolchain->ccbin(), "/usr/bin/mpicxx");
  EXPECT_EQ(machine.pick(with_flag("host", "/usr/bin/g++-11")).toolchain->ccbin(), "/usr/bin/g++-11");
  const Answer answer = machine.pick({}, [](Toolchain& toolchain) {
    return TrialResult{toolchain.mpi_wrapper.empty() ? Verdict::works : Verdict::fails};
  });
  EXPECT_EQ(answer.toolchain->ccbin(), "/usr/bin/g++-12");
  EXPECT_THAT(codes(answer), ElementsAre("trial-failed"));
}

/// Clang 19 borrows GCC 15's library.
FakeMachine machine_with_clang() {
  FakeMachine machine = FakeMachine{}.gcc("12.2", k_default_compiler).gcc("15.2").clang("19.1");
  for (Compiler& compiler : machine.inventory.compilers) {
    const int gcc = std::min(compiler.version.major(), 15);
    compiler.backend = compiler.cxx;
    compiler.include_dirs = {formatted("/usr/include/c++/{}", gcc), "/usr/include"};
    compiler.runtime.glibcxx = {{3, 4, 18 + gcc}};
    compiler.default_architecture = 61;
  }
  return machine.cuda("13.1", k_on_path).cuda("12.4");
}

TEST(ChooseClang, AToolkitThatItRejectsCostsOneTrialAndGivesWay) {
  int trials = 0;
  const Answer answer = machine_with_clang().pick(with_flag("compiler", "clang"), [&](Toolchain& toolchain) {
    ++trials;
    if (toolchain.toolkit.version.major() == 12) return TrialResult{Verdict::works};
    return TrialResult{.verdict = Verdict::fails, .code = code::clang_rejects_toolkit};
  });
  EXPECT_EQ(outcome(answer), "12.4 clang++-19");
  EXPECT_EQ(trials, 2);
  EXPECT_EQ(answer.toolchain->cuda_compiler, CudaCompiler::clang);
  EXPECT_EQ(answer.toolchain->ccbin(), "/usr/bin/g++-12");
  EXPECT_TRUE(answer.toolchain->architectures.empty());
}

TEST(ChooseClang, GetsAnOlderLibraryAndAnArchitectureThatTheToolkitHas) {
  const Answer answer = machine_with_clang().pick(with_flag("compiler", "Clang-19"), [](Toolchain& toolchain) {
    if (!toolchain.host.flags.empty()) return TrialResult{Verdict::works};
    return TrialResult{.verdict = Verdict::fails, .code = code::host_library_too_new};
  });
  EXPECT_EQ(outcome(answer), "13.1 clang++-19");
  EXPECT_THAT(answer.toolchain->host.flags, ElementsAre("-stdlib++-isystem/usr/include/c++/12"));
  EXPECT_EQ(describe(answer.toolchain->architectures), "sm_75+PTX");
}

TEST(ChooseClang, OneThatIsNotThereIsRefused) {
  EXPECT_EQ(outcome(machine_with_clang().pick(with_flag("compiler", "clang-18"))), "host-compiler-not-found");
  EXPECT_EQ(outcome(machine_with_clang().pick(with_flag("compiler", "/opt/typo++"))), "host-compiler-not-found");
  EXPECT_THROW(parse_needs(with_flag("compiler", "gcc")), Error);
}

TEST(ChooseClang, TheFlagOutranksTheVariableAndAnUnknownCompilerIsUnproved) {
  FakeMachine machine = machine_with_clang();
  machine.inventory.settings = {{"compiler", "nvc++", variable("CUDACXX")}};
  machine.inventory.cuda_compiler = Compiler{.cxx = "/opt/nvc++"};
  const Prover pass = [](Toolchain&) { return TrialResult{Verdict::works}; };
  EXPECT_EQ(machine.pick({}, pass).toolchain->verdict, Verdict::unproved);
  EXPECT_THAT(codes(machine.pick({}, pass)), ElementsAre("compiler-unproved"));
  machine.inventory.cuda_compiler.reset();
  EXPECT_EQ(machine.pick(with_flag("compiler", "nvcc"), pass).toolchain->verdict, Verdict::works);
}

TEST(CompilerNames, OnlyTheProgramsOwnNameCounts) {
  EXPECT_TRUE(is_named_nvcc(last_program_in("ccache /opt/clang17/cuda/bin/nvcc -ccbin clang++")));
  EXPECT_TRUE(is_named_nvcc(last_program_in("/opt/my clang/bin/nvcc;-G")));
  EXPECT_FALSE(is_named_nvcc(last_program_in("/opt/nvcc/bin/clang++ --ptxas-path=/nvcc")));
  EXPECT_TRUE(is_named_mpi_wrapper("/usr/bin/mpic++.openmpi"));
  EXPECT_FALSE(is_named_mpi_wrapper("/opt/mpicxx/g++"));
  EXPECT_EQ(processor_of_target("powerpc64le-linux-gnu"), "ppc64le");
  EXPECT_EQ(processor_of_target("x86_64-w64-mingw32"), "x86_64-w64-mingw32");
}

FakeMachine machine_for_arm() {
  FakeMachine machine = FakeMachine{}.gcc("12.3", k_default_compiler).gcc("11.4").cuda("12.4", k_on_path).cuda("13.1");
  Inventory& inventory = machine.inventory;
  inventory.cross_processor = "aarch64";
  inventory.toolkits[0].defects = inventory.compilers[0].defects = {unsound(code::cross_compiler)};
  inventory.toolkits[1].cross_target = "targets/sbsa-linux";
  inventory.project_compiler = inventory.compilers[0];
  return machine;
}

TEST(ChooseCross, TheProjectsCompilerIsReplacedOnlyWhenTheTargetWasAskedFor) {
  const Answer asked = machine_for_arm().pick(with_flag("target", "aarch64"));
  EXPECT_EQ(outcome(asked), "13.1 g++-11");
  EXPECT_TRUE(asked.toolchain->replaces_project_compiler);
  EXPECT_FALSE(machine_for_arm().pick().toolchain->replaces_project_compiler);
}

TEST(ChooseCross, ABuildThatCannotBeSteeredIsLeftAloneUnlessPartsWereAskedFor) {
  FakeMachine machine = machine_for_arm();
  machine.inventory.toolkits.pop_back();
  EXPECT_TRUE(leaves_build_alone(machine.pick()));
  const Answer asked = machine.pick(with_flag("target", "aarch64"));
  EXPECT_FALSE(leaves_build_alone(asked));
  EXPECT_THAT(asked.findings.at(0).remedy, HasSubstr("cuda-cross-sbsa-12-4"));
  machine.inventory.cross_processor = "riscv64";
  EXPECT_TRUE(leaves_build_alone(machine.pick()));
  EXPECT_FALSE(leaves_build_alone(machine.pick(with_flag("cuda", "12"))));
}

}  // namespace
}  // namespace cudapick
