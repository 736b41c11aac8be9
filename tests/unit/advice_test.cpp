#include <gmock/gmock.h>

#include "resolve/remedies.hpp"

namespace cudapick {
namespace {

System system_named(const char* id, const char* like, int version, const char* codename) {
  return {.id = id, .like = like, .version = {{version}}, .codename = codename};
}

const System k_jammy = system_named("ubuntu", "debian", 22, "jammy");

TEST(Advice, ADerivedDistributionGetsThePackagesOfItsBase) {
  const Toolkit toolkit{.gcc = {.highest = 13}};
  const auto advised = [&](const System& system) { return gcc_install_command(system, toolkit); };
  EXPECT_EQ(advised(system_named("pop", "ubuntu debian", 22, "jammy")), "sudo apt install g++-12");
  EXPECT_EQ(advised(system_named("linuxmint", "ubuntu debian", 22, "noble")), "sudo apt install g++-13");
  EXPECT_EQ(advised(system_named("linuxmint", "ubuntu", 20, "focal")), "sudo apt install g++-10");
  EXPECT_EQ(advised(system_named("linuxmint", "debian", 6, "bookworm")), "sudo apt install g++-12");
  EXPECT_EQ(advised(system_named("rocky", "rhel centos fedora", 9, "")), "sudo dnf install gcc-toolset-13-gcc-c++");
  EXPECT_EQ(advised(system_named("other", "ubuntu debian", 26, "unheard-of")), "");
  EXPECT_EQ(advised(system_named("amzn", "fedora", 2023, "")), "");
}

TEST(Advice, TheDistributionsToolkitIsNamedOnlyWhereItSuits) {
  const auto advised = [](const System& system, int gpu, int driver, const Request& request = {}) {
    const Driver installed{.cuda = {{driver, 2}}, .gpus = {{"GPU", gpu}}};
    return toolkit_install_command({.system = system, .driver = installed}, parse_needs(request));
  };
  EXPECT_EQ(advised(k_jammy, 86, 12), "sudo apt install nvidia-cuda-toolkit");
  EXPECT_EQ(advised(k_jammy, 89, 12), "");
  EXPECT_EQ(advised(k_jammy, 86, 12, Request{}.set("arch", "90")), "");
  EXPECT_EQ(advised(k_jammy, 86, 12, Request{}.set("std", "20")), "");
  const System arch = system_named("endeavouros", "arch", 0, "");
  EXPECT_EQ(advised(arch, 120, 13), "sudo pacman -S cuda");
  EXPECT_EQ(advised(arch, 61, 13), "");
  EXPECT_EQ(advised(arch, 86, 12), "");
}

TEST(Advice, ALibrarysPackagesAreForTheToolkitsMajor) {
  const LibraryKind& nccl = library_kind("nccl");
  EXPECT_EQ(library_install_command(k_jammy, nccl, 12),
            "sudo apt install 'libnccl2=*+cuda12.?' 'libnccl-dev=*+cuda12.?'");
  EXPECT_EQ(library_install_command(system_named("arch", "", 0, ""), nccl, 13), "sudo pacman -S nccl");
  EXPECT_EQ(library_install_command(system_named("arch", "", 0, ""), nccl, 12), "");
  EXPECT_EQ(library_install_command(system_named("sles", "suse", 15, ""), nccl, 12), "");
}

}  // namespace
}  // namespace cudapick
