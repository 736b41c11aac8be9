#include "request/targets.hpp"

#include <rapidcheck.h>

#include "catalog/gpu_images.hpp"
#include "fake_machine.hpp"
#include "model/architecture_spelling.hpp"
#include "session/slurm.hpp"

namespace cudapick {
namespace {

Request for_target(const std::string& description) { return Request{}.set("target", description); }

/// `12.4 sm_75, sm_90`, or the code of the refusal.
std::string toolkit_and_code(const Answer& answer) {
  if (!answer.toolchain) return answer.findings.at(0).code;
  return formatted("{} {}", answer.toolchain->toolkit.version.release(), describe(answer.toolchain->architectures));
}

FakeMachine login_node() {
  return FakeMachine{}.cuda("13.0.88", k_on_path).cuda("12.4.131").gcc("12.2.0", k_default_compiler);
}

FakeMachine with_two_cudnns() {
  FakeMachine machine = login_node().library("cudnn", "9.14.0", 12).library("cudnn", "9.10.2", 12);
  machine.inventory.libraries[0].gpu_code = {{75}, {80}, {90, "a"}, {121, "", false, true}};
  machine.inventory.libraries[1].gpu_code = {{70}, {80}, {90}};
  return machine;
}

std::string chosen_library(const Answer& answer) {
  return answer.toolchain ? answer.toolchain->libraries.at(0).version.text() : std::string(answer.findings.at(0).code);
}

TEST(Targets, TheirDriversAndGpusChoose) {
  EXPECT_EQ(toolkit_and_code(login_node().pick(for_target("sm_90 driver=13.0"))), "13.0 sm_90");
  EXPECT_EQ(toolkit_and_code(login_node().pick(for_target("sm_90 driver=13.1,sm_75 driver=535"))), "12.4 sm_75, sm_90");
  EXPECT_EQ(toolkit_and_code(login_node().pick(for_target("sm_61"))), "12.4 sm_61");
  EXPECT_EQ(toolkit_and_code(login_node().pick(for_target("sm_80 driver=11.8"))), "driver-too-old");
  EXPECT_EQ(toolkit_and_code(login_node().pick(for_target("sm_80 driver=12.2").set("cuda", "13"))), "driver-too-old");
}

TEST(Targets, AGpuThatIsNewerThanTheToolkitGetsPtx) {
  EXPECT_EQ(toolkit_and_code(login_node().pick(for_target("sm_120 driver=12.8"))), "12.4 compute_90");
}

TEST(Targets, ThisMachinesDriverHasNoSay) {
  const Answer answer = login_node().gpu(61, "12.2").pick(for_target("sm_90 driver=13.0"));
  EXPECT_EQ(toolkit_and_code(answer), "13.0 sm_90");
  EXPECT_THAT(codes(answer), testing::IsEmpty());
}

TEST(Targets, ArchMustServeThem) {
  const auto pick = [](const char* target, const char* arch) {
    return toolkit_and_code(login_node().gpu(75, "13.0").pick(for_target(target).set("arch", arch)));
  };
  EXPECT_EQ(pick("sm_86", "native"), "13.0 sm_86");
  EXPECT_EQ(pick("sm_86", "80"), "13.0 sm_80");
  EXPECT_EQ(pick("sm_86", "90"), "no-kernel-image");
  EXPECT_EQ(pick("driver=13.0", "native"), "gpu-not-found");
  EXPECT_EQ(pick("sm_90 driver=12.4", "80+PTX"), "12.4 sm_80+PTX");
  EXPECT_THAT(codes(login_node().pick(for_target("sm_90 driver=12.2").set("arch", "80+PTX").set("cuda", "12"))),
              testing::ElementsAre("ptx-too-new-for-driver"));
}

TEST(Targets, AnOlderGlibcChoosesTheCompiler) {
  FakeMachine machine = login_node();
  machine.inventory.compilers[0].glibc = machine.inventory.project_compiler->glibc = {{2, 36}};
  EXPECT_THAT(codes(machine.pick(for_target("sm_80 glibc=2.28"))), testing::ElementsAre("target-glibc-too-old"));

  machine.gcc("13.1.0").inventory.compilers[1].glibc = {{2, 28}};
  const Answer answer = machine.pick(for_target("sm_80 glibc=2.28"));
  EXPECT_EQ(outcome(answer), "13.0 g++-13");
  EXPECT_TRUE(answer.toolchain.value().replaces_project_compiler);
  EXPECT_THAT(codes(answer), testing::ElementsAre("host-link-mismatch"));
  EXPECT_EQ(outcome(machine.pick(for_target("sm_80 glibc=2.35"))), "13.0 g++-12");
}

TEST(Targets, ALibraryMustRunOnThem) {
  FakeMachine machine = with_two_cudnns();
  const auto pick = [&](const char* target) {
    return chosen_library(machine.pick(for_target(target).set("with", "cudnn").set("cuda", "12")));
  };
  EXPECT_EQ(pick("sm_89"), "9.14.0");
  EXPECT_EQ(pick("sm_70 sm_89"), "9.10.2");
  EXPECT_EQ(pick("sm_61"), "no-kernel-image");
  machine.inventory.libraries[0].needed_glibc = {{2, 27}};
  EXPECT_EQ(pick("sm_89 glibc=2.17"), "9.10.2");
}

TEST(Targets, WithoutAnyALibraryIsHeldAgainstThisGpu) {
  const Request cudnn = Request{}.set("with", "cudnn").set("cuda", "12");
  EXPECT_EQ(chosen_library(with_two_cudnns().gpu(70, "12.8").pick(cudnn)), "9.10.2");
  EXPECT_EQ(chosen_library(with_two_cudnns().gpu(70, "12.8").pick(Request(cudnn).set("arch", "80"))), "9.14.0");
  const Answer pinned = with_two_cudnns().gpu(70, "12.8").pick(Request{}.set("with", "cudnn>=9.14").set("cuda", "12"));
  EXPECT_EQ(chosen_library(pinned), "9.14.0");
  EXPECT_THAT(codes(pinned), testing::Contains("no-kernel-image"));
}

TEST(Targets, WhateverIsChosenRunsOnEach) {
  EXPECT_TRUE(rc::check([] {
    Strings descriptions;
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
      descriptions.push_back(formatted("sm_{} driver={}", *rc::gen::element(61, 70, 75, 86, 87, 90, 120),
                                       *rc::gen::element<std::string>("11.8", "12.2", "12.8", "13.0")));
    }
    const Request request = for_target(joined(descriptions, ","));
    const Answer answer = login_node().pick(request);
    if (!answer.toolchain) return;
    const Version release = answer.toolchain->toolkit.version.release();
    for (const Target& target : parse_needs(request).targets) {
      std::vector<Architecture> code = answer.toolchain->architectures;
      if (release > target.cuda) std::erase_if(code, [](const Architecture& one) { return !one.sass; });
      RC_ASSERT(release.major() <= target.cuda.major() && has_code_for(code, target.architectures[0]));
    }
  }));
}

TEST(Targets, JetsonsCodeRunsOnNoOtherGpu) {
  EXPECT_TRUE(image_fits(86, "", false, 89));
  EXPECT_FALSE(image_fits(87, "", false, 89));
  EXPECT_TRUE(image_fits(87, "", true, 89));
  EXPECT_TRUE(image_fits(100, "f", false, 103));
  EXPECT_FALSE(image_fits(100, "a", true, 103));
}

TEST(Slurm, NodesAreSortedIntoKinds) {
  const auto kinds = [](const std::string& listing) {
    return mapped(parse_node_kinds(listing),
                  [](const NodeKind& kind) { return kind.gpus + " " + joined(kind.nodes, ","); });
  };
  EXPECT_THAT(kinds("a|gpu:4|v100|8|idle\nb|gpu:4|a100|8|idle\nc|gpu:4|v100|8|alloc\nd|(null)|x|8|idle"),
              testing::ElementsAre("gpu:1 b", "gpu:1 a,c"));
  EXPECT_THAT(kinds("a|gpu:3090:2(S:0,1),gpu:1g.5gb:7,mps:100|(null)|8|idle"),
              testing::ElementsAre("gpu:3090:1,gpu:1g.5gb:1 a"));
  EXPECT_THAT(kinds("CLUSTER: one\na|(null)|(null)|8|idle"), testing::ElementsAre(" a"));
  std::string racks;
  for (int rack = 0; rack < 40; ++rack) racks += formatted("n{0}|gpu:a100:4|rack{0}|8|idle\n", rack);
  EXPECT_EQ(kinds(racks).size(), 1);
}

}  // namespace
}  // namespace cudapick
