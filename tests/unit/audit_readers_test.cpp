#include <gmock/gmock.h>

#include <random>

#include "builds/graph/build_graph.hpp"
#include "catalog/releases.hpp"
#include "discover/fat_binary.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string bytes_of(uint64_t number, int size = 4) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

std::string path_record(std::string path, uint32_t number) {
  path.resize((path.size() + 3) / 4 * 4);
  return bytes_of(path.size() + 4) + path + bytes_of(~number);
}

std::string inputs_record(uint32_t output, uint32_t input) {
  return bytes_of(0x80000000 + 16) + bytes_of(output) + bytes_of(1, 8) + bytes_of(input);
}

const std::string k_log = "# ninjadeps\n" + bytes_of(4) + path_record("a.o", 0) + path_record("/old/cuda.h", 1) +
                          path_record("/new/cuda.h", 2) + inputs_record(0, 1) + inputs_record(0, 2);

TEST(NinjaLog, TheLastRecordOfAnOutputCounts) {
  EXPECT_THAT(headers_in_ninja_log(k_log)["a.o"], ElementsAre("/new/cuda.h"));
}

TEST(NinjaLog, ACutRecordIsIgnored) {
  EXPECT_THAT(headers_in_ninja_log(std::string_view(k_log).substr(0, k_log.size() - 1))["a.o"],
              ElementsAre("/old/cuda.h"));
}

TEST(DependencyFile, ReadsEscapesContinuationsAndQuotes) {
  EXPECT_THAT(headers_in_dependency_file("a.o: a.cu /my\\ cuda/cuda.h \\\r\n /x/not_cuda.h /x/cuda.hpp /y/nccl.h\r\n"),
              ElementsAre("/my cuda/cuda.h", "/y/nccl.h"));
  EXPECT_THAT(headers_in_dependency_file("SET(CUDA_NVCC_DEPEND\n \"/my cuda/cuda.h\"\n)"),
              ElementsAre("/my cuda/cuda.h"));
}

TEST(NinjaGraph, KeepsTheOrderOfTheLinkCommand) {
  const ScratchFolder scratch(process_environment());
  write_file(scratch.path() / "build.ninja", "include more.ninja\ninclude build.ninja\n");
  write_file(scratch.path() / "more.ninja",
             "build my$ app: CXX_EXECUTABLE_LINKER__app a$ b.o $\n c.o | x.so || order.o\n"
             "  LINK_FLAGS = -L/flags\n  LINK_LIBRARIES = -L/late -lm -lcudart \"/a b/libnccl.so.2\"\n  LINK_PATH = "
             "-L/path\n");
  const BuildStep step = read_ninja_graph(scratch.path()).at("my app");
  EXPECT_THAT(step.inputs, ElementsAre("a b.o", "c.o", "/a b/libnccl.so.2"));
  EXPECT_THAT(step.link_names, ElementsAre("cudart"));
  EXPECT_THAT(step.link_folders, ElementsAre("/flags", "/path", "/late"));
}

std::string container(int architecture, const std::string& code) {
  std::string cubin = "\177ELF" + std::string(16, '\0') + bytes_of(124) + code;
  cubin.resize(64);
  const std::string header = bytes_of(2, 2) + bytes_of(0x101, 2) + bytes_of(64) + bytes_of(cubin.size(), 8) +
                             std::string(12, '\0') + bytes_of(architecture) + std::string(32, '\0');
  return bytes_of(0xba55ed50) + bytes_of(1, 2) + bytes_of(16, 2) + bytes_of(128, 8) + header + cubin;
}

GpuCode code_in(const std::string& bytes) {
  const ScratchFolder scratch(process_environment());
  write_file(scratch.path() / "file", bytes);
  return read_gpu_code(scratch.path() / "file", {.sections = {{".nv_fatbin", 0, UINT64_MAX}}});
}

TEST(FatBinary, SkipsPaddingAndModulesWithoutKernels) {
  const GpuCode code = code_in(container(52, "") + std::string(8, '\0') + container(90, ".text.k"));
  EXPECT_THAT(mapped(code.images(), &GpuImage::name), ElementsAre("sm_90"));
  EXPECT_THAT(code.toolkits, ElementsAre(Version{{12, 4}}));
}

/// As `nvcc --concat` of CUDA 13.5 lays it out, without compression: PTX with some text after its header, and sm_90a.
std::string bundle() {
  const auto image = [](int kind, int offset, int size, int architecture, uint64_t flags) {
    return bytes_of(kind, 2) + bytes_of(0x101, 2) + bytes_of(offset) + bytes_of(size, 8) + bytes_of(0) + bytes_of(64) +
           bytes_of(5, 2) + bytes_of(9, 2) + bytes_of(architecture) + bytes_of(0, 8) + bytes_of(flags, 8) +
           std::string(16, '\0');
  };
  const std::string table = image(1, 0, 8, 80, 0) + "-O3 --verbose   " + image(2, 8, 64, 90, 0x100000);
  const std::string payload = ".version" + container(90, ".text.k").substr(80);
  const std::string all = image(0x100, 72 + static_cast<int>(table.size()), 72, 0, 0) + bytes_of(2) +
                          bytes_of(table.size() + 8) + table + payload;
  return bytes_of(0xba55ed50) + bytes_of(1, 2) + bytes_of(16, 2) + bytes_of(all.size(), 8) + all;
}

TEST(FatBinary, ReadsTheImagesOfABundle) {
  const GpuCode code = code_in(bundle());
  EXPECT_THAT(mapped(code.images(), &GpuImage::name), ElementsAre("compute_80", "sm_90a"));
  EXPECT_EQ(code.images().begin()->needed_driver.text(), "13.5");
  EXPECT_THAT(code.toolkits, ElementsAre(Version{{12, 4}}));
}

TEST(FatBinary, ACutContainerGivesNothing) {
  EXPECT_THAT(code_in(container(90, ".text.k").substr(0, 100)).modules, IsEmpty());
}

TEST(FatBinary, DamageInventsNoModules) {
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed): the cases must repeat.
  for (int round = 0; round < 200; ++round) {
    std::string bytes = container(90, ".text.k");
    for (int i = 0; i < 4; ++i) bytes[random() % 80] = static_cast<char>(random());
    EXPECT_LE(code_in(bytes).modules.size(), 1U);
  }
}

TEST(FatBinary, KnowsWhichDriverCompilesWhichPtx) {
  EXPECT_EQ(first_release_with_ptx(6, 5).text(), "10.2");
  EXPECT_EQ(first_release_with_ptx(7, 8).text(), "11.8");
  EXPECT_EQ(first_release_with_ptx(8, 5).text(), "12.5");
  EXPECT_EQ(first_release_with_ptx(8, 8).text(), "12.9");
  EXPECT_EQ(first_release_with_ptx(9, 1).text(), "13.1");
}

}  // namespace
}  // namespace cudapick
