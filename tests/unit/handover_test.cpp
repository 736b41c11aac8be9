#include "handover/handover.hpp"

#include "memory_machine.hpp"

namespace cudapick {

namespace {

class Planning : public MemoryMachine {
 protected:
  HandoverPlan plan(const MechanismKinds& disabled = {}) {
    Machine own = machine();
    return plan_handover(own, m_toolchain, disabled);
  }
  Environment environment_after(const HandoverPlan& planned) {
    return with_changes(m_environment, planned.handover.variables);
  }
};

TEST_F(Planning, AHealthyMachineGetsNoView) {
  const HandoverPlan planned = plan();
  EXPECT_TRUE(planned.handover.unaided);
  EXPECT_EQ(planned.handover.view, Path());
  EXPECT_EQ(environment_after(planned).at("CUDA_HOME"), "/usr/local/cuda");
}

TEST_F(Planning, AnotherToolkitThanTheDefaultIsPlannedAsAViewAndNothingIsWritten) {
  m_toolchain.toolkit = add_toolkit({{12, 9}});
  const HandoverPlan planned = plan();
  const Path& view = planned.handover.view;
  EXPECT_EQ(planned.folders.at(view).target_of("libexec/nvcc"), "/usr/local/cuda-12.9/bin/nvcc");
  EXPECT_TRUE(planned.files.contains(planned.handover.cmake_script));
  EXPECT_THAT(environment_after(planned).at("PATH"), testing::HasSubstr(view.string() + "/bin:/usr/bin"));
  EXPECT_EQ(m_platform.status("/data").type, FileType::missing);
}

TEST_F(Planning, AnotherToolkitsHeadersLeaveTheSearchPath) {
  add_toolkit({{13, 0}});
  m_environment["CPATH"] = "/opt/mine:/usr/local/cuda-13.0/include";
  const HandoverPlan planned = plan();
  EXPECT_EQ(environment_after(planned).at("CPATH"), formatted("/opt/mine:{}/include-first", planned.handover.view));
  EXPECT_EQ(environment_after(plan({MechanismKind::search_paths})).at("CPATH"), m_environment.at("CPATH"));
}

}  // namespace

}  // namespace cudapick
