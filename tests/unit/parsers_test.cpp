#include <gmock/gmock.h>

#include "builds/cmake/arguments.hpp"
#include "discover/compilers.hpp"
#include "discover/cuda_files.hpp"
#include "discover/host_config.hpp"
#include "discover/nvcc_profile.hpp"
#include "handover/activation.hpp"
#include "handover/header_repair.hpp"
#include "model/architecture_spelling.hpp"
#include "resolve/architectures.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* k_host_config = R"(
#if defined(__GRCO_CLANG_COMPILER__) && (__clang_major__ < 16 || __clang_major__ > 19)
#error -- unsupported Grace clang version!
#endif
#if __GNUC__ > 14
#error -- unsupported GNU version! gcc versions later than 99 are not supported!
#endif /* __GNUC__ > 3 */
#if (__clang_major__ >= 20) || \
    (__clang_major__ < 3)
#error -- unsupported clang version!
#endif
#if _MSC_VER < 1910 || _MSC_VER >= 1950
#error -- unsupported Microsoft Visual Studio version!
#endif
)";

TEST(HostConfig, ReadsConditionsAndNotMessages) {
  EXPECT_EQ(bounds_in_host_config(k_host_config, Family::gcc).highest, 14);
  EXPECT_EQ(bounds_in_host_config(k_host_config, Family::clang).highest, 19);
  EXPECT_EQ(bounds_in_host_config(k_host_config, Family::clang).lowest, 3);
  EXPECT_EQ(bounds_in_host_config(k_host_config, Family::msvc).highest, 1949);
}

TEST(HostConfig, ACheckThatWasPatchedOutGivesNoBound) {
  EXPECT_FALSE(bounds_in_host_config(replaced(k_host_config, "#error", "// #error"), Family::gcc).highest);
}

TEST(NvccProfile, ExpandsVariablesAndKeepsSpacesInQuotes) {
  const NvccProfile profile = parse_nvcc_profile(
      "TOP = $(_HERE_)/..\r\n#INCLUDES += -I/no\nINCLUDES += \"-I$(TOP)/$(_TARGET_DIR_)/include\" $(_SPACE_)\n"
      "LIBRARIES =+ $(_SPACE_) \"-L$(TOP)/lib$(_TARGET_SIZE_)\" -L /usr/lib\nPTXAS_FLAGS += -O1\nCUDAFE_FLAGS +=\n",
      "/my cuda/bin", "");
  EXPECT_THAT(texts_of(profile.include_dirs), ElementsAre("/my cuda/include"));
  EXPECT_THAT(texts_of(profile.library_dirs), ElementsAre("/my cuda/lib64", "/usr/lib"));
  EXPECT_THAT(profile.flag_lines, ElementsAre("PTXAS_FLAGS += -O1"));
}

TEST(Architectures, AllSpellingsMeanTheSame) {
  for (const char* text :
       {"86,90a,120+PTX", "8.6;9.0a;12.0+ptx", " SM_86 sm90a 120 + PTX\r\n", "\"86-real,90a,120,compute_120\""}) {
    EXPECT_EQ(describe(parse_architectures(text).value().named), "sm_86, sm_90a, sm_120+PTX") << text;
  }
  for (const char* text : {"", "8", "12", "sm_", "86x", "ampere", "8.6.1"})
    EXPECT_FALSE(parse_architectures(text)) << text;
}

TEST(Architectures, ReachEachConsumerInItsOwnSpelling) {
  const std::vector<Architecture> list = parse_architectures("86,100a,120+PTX").value().named;
  EXPECT_EQ(cmake_architectures(list), "86-real;100a-real;120");
  EXPECT_EQ(torch_architectures(list), "8.6;10.0a;12.0+PTX");
  EXPECT_EQ(gencode_flags(list).back(), "-gencode=arch=compute_120,code=compute_120");
}

TEST(Needs, ACommaPartsLibrariesOrBounds) {
  const Needs needs = parse_needs(Request{}.set("with", "'cuDNN>=9,<10, NCCL:static >=2.20;cublas'"));
  ASSERT_EQ(needs.libraries.size(), 3);
  EXPECT_EQ(needs.libraries[0].versions.text(), ">=9,<10");
  EXPECT_TRUE(needs.libraries[1].is_static);
  EXPECT_EQ(needs.libraries[1].versions.text(), ">=2.20");
}

TEST(Needs, ASlipGetsTheNearestName) {
  try {
    parse_needs(Request{}.set("with", "cudn"));
    FAIL();
  } catch (const Error& error) {
    EXPECT_THAT(error.finding().remedy, HasSubstr("`cudnn`"));
  }
}

TEST(CudaFiles, AreToldFromTheirNeighbours) {
  for (const char* name :
       {"cuda.h", "cuda_fp16.hpp", "cublas_v2.h", "libcudart.so.12", "thrust", "nv", "sm_20_intrinsics.h"}) {
    EXPECT_TRUE(is_toolkit_file(name)) << name;
  }
  for (const char* name :
       {"curl", "curses.h", "libcups.so", "cudnn.h", "nccl.h", "libcuda.so.1", "math.h", "libcrypt.so"}) {
    EXPECT_FALSE(is_toolkit_file(name)) << name;
  }
}

TEST(Ccbin, TheLastWinsInAnySpelling) {
  const Strings flags = shell_words("-O2 -ccbin g++-11 --compiler-bindir='/my g++' -G");
  EXPECT_EQ(ccbin_among(flags), "/my g++");
  EXPECT_THAT(without_ccbin(flags), ElementsAre("-O2", "-G"));
}

TEST(CMakeArguments, DefinitionsAndFolderInAnySpelling) {
  const CMakeArguments parsed =
      parse_cmake_arguments({"-G", "Ninja", "-D", "A=1", "-DB:PATH=/x=y", "-S.", "-B/out", "--fresh"});
  EXPECT_EQ(parsed.definitions, (CMakeValues{{"A", "1"}, {"B", "/x=y"}}));
  EXPECT_EQ(parsed.build_folder, "/out");
  EXPECT_TRUE(parsed.is_fresh);
  EXPECT_EQ(parse_cmake_arguments({"--build", "/out", "--", "-h"}).job, CMakeArguments::Job::build);
  EXPECT_EQ(parse_cmake_arguments({"-DX=1", "-P", "script.cmake"}).job, CMakeArguments::Job::other);
}

TEST(HeaderRepair, ChangesOnlyDeclarationsOfTheNamedFunctions) {
  const std::string header =
      "extern __DEVICE__ double   sinpi(double x);\n__func__(float sinpif(float a));\n"
      "extern __DEVICE__ double rsqrt(double x);\n  *s = sinpi(a);\n";
  EXPECT_EQ(with_noexcept(header, {"sinpi", "sinpif"}),
            "extern __DEVICE__ double   sinpi(double x) noexcept;\n__func__(float sinpif(float a) noexcept);\n"
            "extern __DEVICE__ double rsqrt(double x);\n  *s = sinpi(a);\n");
}

TEST(Quoting, AShellGivesTheWordsBack) {
  const Strings words = {"", "a b", "it's", "$HOME;#\n\\\"", "größe"};
  EXPECT_EQ(shell_words(sh_command(words)), words);
}

TEST(Activation, KeepsWhatTheUserChangedSince) {
  const Handover handover{.variables = {{"PATH", "/ours:/usr/bin", ':'}, {"CUDA_HOME", "/ours"}}};
  Environment environment = activated({{"PATH", "/other:/usr/bin"}}, handover, {});
  environment["PATH"] = "/venv:" + environment["PATH"];
  environment["CUDA_HOME"] = "/mine";
  const Deactivated own = deactivated(environment);
  EXPECT_EQ(own.environment, (Environment{{"PATH", "/venv:/other:/usr/bin"}, {"CUDA_HOME", "/mine"}}));
  EXPECT_THAT(own.overridden, ElementsAre("CUDA_HOME"));
}

}  // namespace
}  // namespace cudapick
