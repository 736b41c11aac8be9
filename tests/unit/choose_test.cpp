#include "fake_machine.hpp"
#include "resolve/architectures.hpp"

namespace cudapick {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Request asking(const char* key, const char* value) { return Request{}.set(key, value); }

Prover verdicts_by_host(const std::map<int, TrialResult>& by_major) {
  return [=](Toolchain& toolchain) {
    const auto found = by_major.find(toolchain.host.version.major());
    return found == by_major.end() ? TrialResult{Verdict::works} : found->second;
  };
}

TEST(ChooseToolkit, RankComesBeforeAge) {
  FakeMachine machine = FakeMachine{}.gcc("12.2", k_default_compiler).cuda("12.4").cuda("12.9");
  EXPECT_EQ(outcome(machine.pick()), "12.9 g++-12");
  EXPECT_EQ(outcome(machine.cuda("12.2", k_on_path).pick()), "12.2 g++-12");
  EXPECT_EQ(outcome(machine.cuda("12.0", variable("CUDA_HOME")).pick()), "12.0 g++-12");
}

TEST(ChooseToolkit, APinYieldsToAStrongerOneWithAWarning) {
  const FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("12.4", variable("CUDA_HOME")).cuda("12.9");
  EXPECT_THAT(codes(machine.pick(asking("cuda", "12"))), IsEmpty());
  EXPECT_EQ(outcome(machine.pick(asking("cuda", "12"))), "12.4 g++-12");
  const Answer answer = machine.pick(asking("cuda", "12.9"));
  EXPECT_EQ(outcome(answer), "12.9 g++-12");
  EXPECT_THAT(answer.findings.at(0).message, HasSubstr("CUDA_HOME"));
}

TEST(ChooseLibrary, ACopyThatFailedItsTrialIsNotSuggested) {
  const FakeMachine machine =
      FakeMachine{}.gcc("12.2").cuda("12.4").library("nccl", "2.22.3", 12, variable("NCCL_ROOT"));
  const Answer answer = machine.pick(asking("with", "nccl"), [](Toolchain&) {
    return TrialResult{Verdict::fails, Blame::library, "nccl", code::nccl_mismatch, "fails to link"};
  });
  EXPECT_EQ(outcome(answer), "nccl-mismatch");
  EXPECT_THAT(answer.findings[0].remedy, testing::Not(HasSubstr("would fit")));
}

TEST(ChooseToolkit, APinThatCannotWorkIsRefusedWithOneThatWould) {
  const Answer answer = FakeMachine{}.gcc("14.2").cuda("12.4", variable("CUDA_HOME")).cuda("12.9").pick();
  EXPECT_EQ(outcome(answer), "gcc-too-new");
  EXPECT_THAT(answer.findings[0].remedy, AllOf(HasSubstr("/opt/cuda-12.9"), HasSubstr("unset CUDA_HOME")));
}

TEST(ChooseToolkit, APreferenceIsPassedOverWithTheReason) {
  const Answer answer = FakeMachine{}.gcc("12.2").cuda("11.8", k_on_path).cuda("12.4").pick(asking("std", "20"));
  EXPECT_EQ(outcome(answer), "12.4 g++-12");
  EXPECT_THAT(codes(answer), ElementsAre("std-unsupported"));
}

TEST(ChooseToolkit, ABrokenOneIsNeverPicked) {
  FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("12.9", k_on_path).cuda("12.4");
  machine.inventory.toolkits[0].defects = {{{code::toolkit_incomplete, Severity::error, "it lacks ptxas"}, "ptxas"}};
  EXPECT_EQ(outcome(machine.pick()), "12.4 g++-12");
  EXPECT_EQ(outcome(machine.pick(asking("cuda", "12.9"))), "toolkit-incomplete");
}

TEST(ChooseHost, OwnThenNewestOfTheSameFamily) {
  FakeMachine machine = FakeMachine{}.gcc("11.3").gcc("13.2").clang("17.0").cuda("12.4");
  EXPECT_EQ(outcome(FakeMachine(machine).gcc("12.2", k_default_compiler).pick()), "12.4 g++-12");
  EXPECT_EQ(outcome(FakeMachine(machine).gcc("15.2", k_default_compiler).pick()), "12.4 g++-13");
  EXPECT_EQ(outcome(FakeMachine(machine).clang("21.1", k_default_compiler).pick()), "12.4 clang++-17");
  EXPECT_EQ(outcome(machine.pick(asking("host", "GCC-11"))), "12.4 g++-11");
}

TEST(ChooseHost, TheRefusalGivesTheBoundTheFindAndTheCommand) {
  const Finding error = FakeMachine{}.gcc("15.2.0", k_default_compiler).cuda("12.4").pick().findings.at(0);
  EXPECT_EQ(error.message, "no installed host compiler works with CUDA 12.4");
  EXPECT_THAT(error.details, ElementsAre("/usr/bin/g++-15  GCC 15.2.0  CUDA 12.4 supports up to GCC 13"));
  EXPECT_THAT(error.remedy, AllOf(HasSubstr("sudo apt install g++-12"), HasSubstr("cudapick install --cuda 12.4")));
}

TEST(ChooseHost, LimitedYieldsToAnotherHostButNeverToAnotherToolkit) {
  const Prover prove = verdicts_by_host({{13, {.verdict = Verdict::limited, .code = code::intrinsics_undefined}}});
  FakeMachine machine = FakeMachine{}.gcc("13.3", k_default_compiler).gcc("14.2").cuda("12.4", k_on_path).cuda("12.9");
  EXPECT_EQ(outcome(machine.pick({}, prove)), "12.4 g++-13");
  EXPECT_THAT(codes(machine.pick({}, prove)), ElementsAre("intrinsics-undefined"));
  EXPECT_EQ(outcome(machine.clang("16.0").pick({}, prove)), "12.4 g++-13");
  EXPECT_EQ(outcome(machine.gcc("12.2").pick({}, prove)), "12.4 g++-12");
}

TEST(ChooseHost, TheProjectLosesItsCompilerOnlyWhenNoHostLinksWithIt) {
  const auto unlinkable = [](const std::vector<int>& majors) -> Prover {
    return [=](Toolchain& toolchain) {
      const bool fails = toolchain.project_compiler && has(majors, toolchain.host.version.major());
      return fails ? TrialResult{Verdict::fails, Blame::project_compiler} : TrialResult{Verdict::works};
    };
  };
  const FakeMachine machine = FakeMachine{}.gcc("15.2", k_default_compiler).gcc("12.2").gcc("11.3").cuda("12.4");
  EXPECT_EQ(outcome(machine.pick({}, unlinkable({12}))), "12.4 g++-11");
  const Answer answer = machine.pick({}, unlinkable({11, 12}));
  EXPECT_EQ(outcome(answer), "12.4 g++-12");
  EXPECT_THAT(codes(answer), ElementsAre("host-link-mismatch"));
}

TEST(ChooseLibrary, DecidesAPreferredToolkitButNotAPinnedOne) {
  const FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("12.9").library("nccl", "2.26.5", 12);
  EXPECT_EQ(outcome(FakeMachine(machine).cuda("13.1", k_on_path).pick(asking("with", "nccl"))), "12.9 g++-12");
  const Answer pinned = FakeMachine(machine).cuda("13.1", variable("CUDA_HOME")).pick(asking("with", "nccl"));
  EXPECT_EQ(outcome(pinned), "nccl-mismatch");
  EXPECT_THAT(pinned.findings[0].details.at(0), HasSubstr("built for CUDA 12, not 13"));
}

TEST(ChooseLibrary, KeepsToTheRangeAndThePin) {
  FakeMachine machine =
      FakeMachine{}.gcc("12.2").cuda("12.9").library("cudnn", "9.10.2", 12).library("cudnn", "8.9.7", 12);
  EXPECT_EQ(machine.pick(asking("with", "cudnn")).toolchain->libraries[0].version.text(), "9.10.2");
  EXPECT_EQ(machine.pick(asking("with", "cuDNN >= 8, <9")).toolchain->libraries[0].version.text(), "8.9.7");
  const Answer pinned = machine.library("cudnn", "9.17.0", 13, variable("CUDNN_ROOT")).pick(asking("with", "cudnn"));
  EXPECT_EQ(outcome(pinned), "cudnn-mismatch");
  EXPECT_THAT(pinned.findings[0].remedy, HasSubstr("/opt/cudnn-9.10.2-cu12"));
}

TEST(ChooseForGpu, PrefersAToolkitWhoseOutputRuns) {
  const FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("13.1", k_on_path).cuda("12.4");
  EXPECT_EQ(outcome(FakeMachine(machine).gpu(61, "13.0").pick()), "12.4 g++-12");
  EXPECT_EQ(outcome(FakeMachine(machine).gpu(86, "12.8").pick()), "12.4 g++-12");
  EXPECT_THAT(FakeMachine(machine).gpu(86, "13.1").pick().toolchain->architectures, IsEmpty());
}

TEST(ChooseForGpu, APinnedToolkitThatCannotRunHereGetsAWarning) {
  const Answer answer =
      FakeMachine{}.gcc("12.2").cuda("13.1", variable("CUDA_HOME")).cuda("12.4").gpu(86, "12.8").pick();
  EXPECT_EQ(outcome(answer), "13.1 g++-12");
  EXPECT_THAT(codes(answer), ElementsAre("driver-too-old"));
}

TEST(ChooseForGpu, NamedArchitecturesAreLeftToTheProject) {
  FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("13.2").gpu(90, "13.0");
  EXPECT_EQ(describe(machine.pick().toolchain->architectures), "sm_90");
  machine.inventory.settings = {{"project-arch", "all-major", variable("CUDAARCHS")}};
  EXPECT_THAT(machine.pick().toolchain->architectures, IsEmpty());
  // A Makefile does not read this one, and its program must run here too.
  machine.inventory.settings = {{"project-arch", "8.0;9.0a", variable("TORCH_CUDA_ARCH_LIST")}};
  EXPECT_EQ(describe(machine.pick().toolchain->architectures), "sm_90");
  EXPECT_FALSE(machine.pick().toolchain->architectures_are_pinned);
}

TEST(ChooseForGpu, NativeNeedsAGpu) {
  FakeMachine machine = FakeMachine{}.gcc("12.2").cuda("12.4", k_on_path).cuda("12.9");
  EXPECT_EQ(outcome(machine.pick(asking("arch", "native"))), "gpu-not-found");
  EXPECT_EQ(outcome(machine.gpu(120, "12.9").pick(asking("arch", "native"))), "12.9 g++-12");
}

}  // namespace
}  // namespace cudapick
