#include <gmock/gmock.h>

#include "../fuzz/targets.hpp"
#include "os/files.hpp"

namespace cudapick {
namespace {

TEST(FuzzCorpus, EveryExampleAndPastFindingPasses) {
  const Path corpus = CUDAPICK_TEST_DATA "/fuzz";
  ASSERT_EQ(folder_names(corpus), mapped(fuzz_targets(), [](const auto& target) { return target.first; }));
  for (const std::string& target : folder_names(corpus)) {
    for (const std::string& name : folder_names(corpus / target))
      EXPECT_NO_THROW(run_fuzz_target(target, read_file(corpus / target / name).value())) << target << "/" << name;
  }
}

}  // namespace
}  // namespace cudapick
