#include <gmock/gmock.h>

#include "audit/gpu_support.hpp"
#include "audit/mix.hpp"

namespace cudapick {
namespace {

const Version k_12_4{{12, 4}};
const Version k_12_9{{12, 9}};

std::string summary(const std::vector<Finding>& findings) {
  const auto one = [](const Finding& f) { return std::string(f.code) + (f.severity == Severity::error ? "!" : "?"); };
  return joined(mapped(findings, one), " ");
}

std::string on_gpu(const std::vector<GpuModule>& modules, int gpu, const Version& runtime = k_12_4) {
  GpuCode code;
  for (const GpuModule& module : modules) ++code.modules[module];
  return summary(gpu_support(code, runtime, {.cuda = k_12_4, .gpus = {{"GPU", gpu}}}).findings);
}

TEST(GpuSupport, MachineCodeRunsOnLaterGpusOfItsMajor) {
  EXPECT_EQ(on_gpu({{{80}}}, 86), "");
  EXPECT_EQ(on_gpu({{{86}}}, 80), "no-kernel-image!");
  EXPECT_EQ(on_gpu({{{80}}}, 90), "no-kernel-image!");
}

TEST(GpuSupport, AJetsonsMachineCodeRunsOnlyOnThatJetson) {
  EXPECT_EQ(on_gpu({{{87}}}, 87), "");
  EXPECT_EQ(on_gpu({{{87}}}, 89), "no-kernel-image!");
  EXPECT_EQ(on_gpu({{{72}}}, 75), "no-kernel-image!");
}

TEST(GpuSupport, VariantsAreNarrower) {
  EXPECT_EQ(on_gpu({{{100, "a"}}}, 103), "no-kernel-image!");
  EXPECT_EQ(on_gpu({{{100, "f"}}}, 103), "");
  EXPECT_EQ(on_gpu({{{100, "f", true, k_12_4}}}, 120), "no-kernel-image!");
}

TEST(GpuSupport, PtxNeedsADriverAsNewAsItself) {
  EXPECT_EQ(on_gpu({{{80, "", true, k_12_4}}}, 90), "");
  EXPECT_EQ(on_gpu({{{80, "", true, k_12_9}}}, 90, k_12_9), "ptx-too-new-for-driver!");
  EXPECT_EQ(on_gpu({{{90}, {80, "", true, k_12_9}}}, 90, k_12_9), "");
  EXPECT_EQ(on_gpu({{{90}}}, 90, {{13, 0}}), "driver-too-old!");
}

TEST(GpuSupport, AModuleForAnotherGpuIsOnlyAWarning) {
  EXPECT_EQ(on_gpu({{{80}}, {{90, "a"}}}, 86), "no-kernel-image?");
}

std::string mixes(const std::vector<Ingredient>& others, const std::vector<Version>& installed = {},
                  bool is_program = true) {
  Ingredients all = {{{Role::compiler, "nvcc", "/nvcc", k_12_4}, {}}};
  for (const Ingredient& one : others) all[one];
  return summary(find_mixes(all, installed, is_program));
}

TEST(Mix, HeadersAndLibrariesMustBeOfTheCompilersRelease) {
  EXPECT_EQ(mixes({{Role::headers, "cuda", "/copy", k_12_4}, {Role::linked, "cublas", "/l", {{12}}}}), "");
  EXPECT_EQ(mixes({{Role::headers, "cuda", "/h", k_12_9}}), "toolkits-mixed!");
  EXPECT_EQ(mixes({{Role::linked, "cublas", "/l", {{11}}}}), "toolkits-mixed!");
  EXPECT_EQ(mixes({{Role::linked, "cufft", "/l", {}}}), "");
}

TEST(Mix, ANewerRuntimeIsAFaultOnlyBesideTheRightOne) {
  const Ingredient newer{Role::loaded, "cuda", "/l", k_12_9};
  EXPECT_EQ(mixes({newer}), "");
  EXPECT_EQ(mixes({newer}, {k_12_4}), "toolkits-mixed!");
  EXPECT_EQ(mixes({newer}, {k_12_4}, false), "");
  EXPECT_EQ(mixes({{Role::loaded, "cuda", "/l", {{12, 0}}}}), "toolkits-mixed?");
}

TEST(Mix, ALibraryMustSuitTheToolkitAndItsOwnHeader) {
  const Ingredient header{Role::headers, "nccl", "/h", {}, {{2, 26, 5}}};
  EXPECT_EQ(mixes({header, {Role::linked, "nccl", "/l", {{12}}, {{2, 26, 2}}}}), "");
  EXPECT_EQ(mixes({header, {Role::linked, "nccl", "/l", {{13}}, {{2, 26, 5}}}}), "nccl-mismatch!");
  EXPECT_EQ(mixes({header, {Role::linked, "nccl", "/l", {{12}}, {{2, 27, 3}}}}), "nccl-mismatch!");
  EXPECT_EQ(mixes({header, {Role::loaded, "nccl", "/l", {{12}}, {{2, 27, 3}}}}), "");
  EXPECT_EQ(mixes({header, {Role::loaded, "nccl", "/l", {{12}}, {{2, 20, 5}}}}), "nccl-mismatch!");
}

}  // namespace
}  // namespace cudapick
