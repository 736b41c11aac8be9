#include <gmock/gmock.h>

#include "catalog/releases.hpp"
#include "install/shortfall.hpp"

namespace cudapick {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Version version(std::string_view text) { return Version::parse(text).value(); }

const std::vector<Version> k_offered = {version("12.4.131"), version("12.9.86"), version("13.0.88"),
                                        version("13.2.51")};

Inventory machine(const Strings& toolkits, const Strings& compilers) {
  Inventory inventory{.system = {"ubuntu", "", version("24.04")}};
  for (const std::string& text : toolkits) {
    Toolkit& toolkit = inventory.toolkits.emplace_back(expected_toolkit(version(text), {}));
    toolkit.root = "/opt/cuda-" + text;
  }
  for (const std::string& text : compilers)
    inventory.compilers.push_back({{.version = version(text)}, Family::gcc, "/usr/bin/g++-" + text});
  return inventory;
}

/// The parts of the first way that the planner would try.
Strings first_way(const Inventory& inventory, const Request& request = {}) {
  const Shortfalls shortfalls(inventory, parse_needs(request), leave_unproved);
  std::vector<Shortfall> ways = shortfalls.with_installed_toolkits(false);
  append(ways, shortfalls.with_new_toolkits(k_offered));
  return ways.empty() ? Strings() : mapped(ways[0].parts, &Wanted::describe);
}

TEST(Shortfall, ABareMachineGetsTheNewestToolkitAndACompiler) {
  EXPECT_THAT(first_way(machine({}, {"12.2.0"})), ElementsAre("CUDA 13.2.51"));
  EXPECT_THAT(first_way(machine({}, {})), ElementsAre("CUDA 13.2.51", "GCC >=6,<=15"));
}

TEST(Shortfall, AToolkitThatIsHereGetsOnlyACompilerThatGivesNoTrouble) {
  const Inventory inventory = machine({"12.4.131"}, {"15.2.0"});
  EXPECT_THAT(first_way(inventory), ElementsAre("GCC >=6,<=12.3"));
  EXPECT_EQ(Shortfalls(inventory, {}, leave_unproved).with_installed_toolkits(false).at(0).system_command,
            "sudo apt install g++-13");
  EXPECT_THAT(first_way(inventory, Request{}.set("host", "gcc-13")), ElementsAre("GCC 13"));
}

TEST(Shortfall, ACompilerThatTheToolkitRejectsGetsAnotherToolkit) {
  EXPECT_THAT(first_way(machine({"12.4.131"}, {"15.2.0"}), Request{}.set("host", "gcc-15")),
              ElementsAre("CUDA 13.2.51"));
}

TEST(Shortfall, ALibraryIsFetchedForTheToolkitThatIsHere) {
  const Inventory inventory = machine({"12.4.131"}, {"12.2.0"});
  EXPECT_THAT(first_way(inventory, Request{}.set("with", "nccl>=2.20")), ElementsAre("NCCL >=2.20 for CUDA 12"));
  EXPECT_THAT(first_way(inventory, Request{}.set("with", "cublas")), ElementsAre("cuBLAS for CUDA 12.4"));
  EXPECT_THAT(first_way(inventory, Request{}.set("with", "nccl:static")), IsEmpty());
}

TEST(Shortfall, AComponentComesWithWhatItsHeadersIncludeAndNoMore) {
  const Request request = Request{}.set("with", "cusolver");
  Inventory inventory = machine({"12.4.131"}, {"12.2.0"});
  inventory.toolkits[0].components = {{{.version = version("12.4.5")}, "cublas", {}, version("12.4")}};
  EXPECT_THAT(first_way(inventory, request), ElementsAre("cuSOLVER with cuSPARSE for CUDA 12.4"));
  EXPECT_THAT(first_way(machine({}, {"12.2.0"}), request),
              ElementsAre("CUDA 13.2.51 with cuSOLVER, cuBLAS and cuSPARSE"));
}

TEST(Shortfall, ALibraryThatIsHereDecidesTheToolkit) {
  Inventory inventory = machine({}, {"12.2.0"});
  inventory.libraries.push_back({{.version = version("9.10.2")}, "cudnn", {}, version("12.9")});
  EXPECT_THAT(first_way(inventory, Request{}.set("with", "cudnn")), ElementsAre("CUDA 12.9.86"));
}

TEST(Shortfall, TheGpuAndTheDriverDecideTheToolkit) {
  Inventory inventory = machine({}, {"12.2.0"});
  EXPECT_THAT(first_way(inventory, Request{}.set("arch", "61")), ElementsAre("CUDA 12.9.86"));
  EXPECT_THAT(first_way(inventory, Request{}.set("arch", "35")), IsEmpty());
  inventory.driver = Driver{version("13.0"), "", {{"H100", 90}}};
  EXPECT_THAT(first_way(inventory), ElementsAre("CUDA 13.0.88"));
  inventory.driver = Driver{version("13.0"), "", {{"GTX 1080", 61}}};
  EXPECT_THAT(first_way(inventory), ElementsAre("CUDA 12.9.86"));
}

TEST(Shortfall, NothingIsFetchedThatAVariableWouldHide) {
  Inventory inventory = machine({"12.4.131"}, {"12.2.0"});
  inventory.toolkits[0].defects.push_back({{code::toolkit_incomplete}});
  EXPECT_THAT(first_way(inventory), ElementsAre("CUDA 12.4.131"));
  inventory.toolkits[0].origins = {{Rank::variable, 0, "CUDA_HOME"}};
  EXPECT_THAT(first_way(inventory), IsEmpty());
  EXPECT_THAT(Shortfalls(inventory, {}, leave_unproved).pinning_variables(), ElementsAre("CUDA_HOME"));
  EXPECT_THAT(first_way(inventory, Request{}.set("cuda", "12.9")), ElementsAre("CUDA 12.9.86"));
}

TEST(SolverConstraint, BoundsCoverTheWholeRelease) {
  const auto translated = [](const char* text) { return solver_constraint(VersionRange::parse(text).value()); };
  EXPECT_EQ(translated("12.4"), "==12.4.*");
  EXPECT_EQ(translated(">12.2,<=12.9"), ">=12.3,<12.10");
  EXPECT_EQ(translated(">=9,<10,!=9.1"), ">=9,<10,!=9.1.*");
  EXPECT_EQ(solver_constraint({}), "");
}

}  // namespace
}  // namespace cudapick
