#pragma once

#include <array>

#include "util/text.hpp"

namespace cudapick {

/// The CUDA majors that have wheels.
inline constexpr std::array k_wheel_majors = {11, 12, 13};

/// A library that programs load, and the packages that have it.
struct RuntimeLibrary {
  /// `cublas` for libcublas.so and libcublasLt.so. Its functions' names mostly start with it too.
  std::string stem;
  /// What follows `.so.` under each of `k_wheel_majors`; empty where there is none. Separate libraries have their own.
  std::array<std::string, 3> versions;
  /// Left empty for those in catalog/libraries. `{}` stands for the CUDA major.
  std::string wheel;
  std::string conda_package;
  /// Of a separate library: earlier majors were never in that wheel.
  int first_major_in_wheel = 0;
};

/// What a library's file name says.
struct LibraryName {
  const RuntimeLibrary* library = nullptr;
  /// `cublasLt`
  std::string stem;
  /// As far as the name gives it.
  Version version;

  /// The only CUDA major that has this name; 0 when several do.
  [[nodiscard]] int cuda_major() const;
};

const std::vector<RuntimeLibrary>& runtime_libraries();
const RuntimeLibrary& runtime_library(std::string_view stem);

/// For `libcublasLt.so.12`, `cublas64_12.dll` and a copy that a wheel has renamed. Nothing for the driver's.
std::optional<LibraryName> parse_library_name(std::string_view file_name);
bool is_driver_library(std::string_view file_name);
/// The library that a C function is part of; null when its name does not tell.
const RuntimeLibrary* library_of_symbol(std::string_view symbol);

/// The file name that programs ask for on this system.
std::string library_file_name(std::string_view stem, std::string_view version, bool for_windows);
/// The names under which programs of a CUDA major may know it, newest first.
Strings library_file_names(const RuntimeLibrary& library, int cuda_major, bool for_windows);
/// The parts that it opens by name when it is first called, as cuDNN does.
Strings parts_opened_by(const LibraryName& name, bool for_windows);

/// `nvidia-cublas-cu12`; empty when that major has none.
std::string wheel_name(const RuntimeLibrary& library, int cuda_major);
/// The same, held to the name's version: `nvidia-cudnn-cu12==9.*`. Empty when no wheel has that version.
std::string wheel_requirement(const LibraryName& name, int cuda_major);
std::string conda_requirement(const LibraryName& name, int cuda_major);
/// Whether a distribution only brings NVIDIA's libraries or tools to others.
bool is_library_wheel(std::string_view package);
/// 12 for `nvidia-cublas-cu12`, `cupy-cuda12x` and `xla_cuda12`; 0 when the name does not say.
int cuda_major_in_name(std::string_view name);

}  // namespace cudapick
