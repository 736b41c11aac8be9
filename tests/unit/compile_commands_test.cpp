#include "export/compile_commands.hpp"

#include <gmock/gmock.h>

#include "os/folders.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

TEST(CompileCommands, GiveTheIncludeFoldersThatClangdCannotSee) {
  const ScratchFolder scratch(process_environment());
  write_file(scratch.path() / "includes.rsp", "-I\"/p/my include\" -isystem=/system -DNOT_A_FOLDER");
  const std::string commands = formatted(R"([
      {{"directory": "{0}", "file": "/p/a/k.cu", "command": "ccache /bin/nvcc --options-file includes.rsp -c k.cu"}},
      {{"directory": "/p/build", "file": "../b.cpp", "arguments": ["nvcc", "-I", "../inc", 7]}},
      {{"directory": "/p", "file": "host.cpp", "command": "g++ -I/host -c host.cpp"}},
      {{"directory": "/p", "file": "/elsewhere/c.cu", "command": "nvcc -I/other"}}, {{"file": 3}}, null])",
                                         scratch.path());
  EXPECT_EQ(nvcc_sources_in(real_platform(), commands, "/p"),
            (NvccSources{{"a/k.cu", {"-I/p/my include", "-isystem/system"}}, {"b.cpp", {"-I/p/inc"}}}));
  EXPECT_THAT(nvcc_sources_in(real_platform(), commands.substr(0, commands.size() - 1), "/p"), testing::IsEmpty());
  EXPECT_THROW(nvcc_sources_in(real_platform(), std::string(100000, '['), "/p"), Error);
}

}  // namespace
}  // namespace cudapick
