#pragma once

#include "util/text.hpp"

// What a program's own name says of it. The folders above it say nothing.
namespace cudapick {

/// `/opt/cuda/bin/nvcc` for `ccache /opt/cuda/bin/nvcc -ccbin clang++` and for CMake's `/opt/cuda/bin/nvcc;-G`.
/// Of a path with spaces it is the end, which still holds the name.
std::string last_program_in(std::string_view command);

/// The folder that a Clang command gives as `--cuda-path`, if any.
std::string cuda_path_in(std::string_view command);

/// `nvcc`, `nvcc-12` or `nvcc_wrapper`.
bool is_named_nvcc(const Path& program);
/// `clang++-19` or `nvc++`: it compiles CUDA, and belongs to no toolkit.
bool is_named_other_cuda_compiler(const Path& program);
/// `mpicxx`, `mpic++.openmpi`, `mpicc` and their like.
bool is_named_mpi_wrapper(const Path& program);

/// The variables through which MPI's wrappers are told which compiler to run. Each MPI ignores the others'.
const Strings& mpi_compiler_variables();

}  // namespace cudapick
