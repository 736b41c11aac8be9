#pragma once

#include <gmock/gmock.h>

#include "memory_platform.hpp"

namespace cudapick {

/// A healthy machine with CUDA 12.4 as its default and GCC 12, and the toolchain that they make.
class MemoryMachine : public testing::Test {
 protected:
  MemoryMachine() {
    m_toolchain.toolkit = add_toolkit({{12, 4}});
    m_platform.add_link("/usr/local/cuda", "cuda-12.4");
    for (const Path name : {"g++", "gcc", "cmake"}) m_platform.add_program("/usr/bin" / name);
    m_toolchain.host = {{{{12, 2}}}, Family::gcc, "/usr/bin/g++"};
  }

  Toolkit add_toolkit(const Version& version) {
    const Path root = "/usr/local/cuda-" + version.text();
    Toolkit toolkit{{version}, root,           root / "bin/nvcc",  Layout::nvidia,
                    true,      {root / "bin"}, {root / "include"}, {root / "lib64"}};
    toolkit.cudart = root / "lib64" / formatted("libcudart.so.{}", version.major());
    m_platform.add_program(toolkit.nvcc);
    m_platform.add_file(root / "bin/nvcc.profile");
    m_platform.add_file(root / "include/cuda_runtime_api.h",
                        formatted("#define CUDART_VERSION {}\n", version.major() * 1000 + version.minor() * 10));
    m_platform.add_file(toolkit.cudart);
    m_platform.add_link(root / "lib64/libcudart.so", toolkit.cudart.filename());
    return toolkit;
  }

  Machine machine() { return {m_environment, "/usr/bin/cudapick", CacheUse::none, m_platform}; }

  MemoryPlatform m_platform;
  Environment m_environment = {{"PATH", "/usr/local/cuda/bin:/usr/bin"}, {"LD_LIBRARY_PATH", "/usr/local/cuda/lib64"}};
  Toolchain m_toolchain;
};

}  // namespace cudapick
