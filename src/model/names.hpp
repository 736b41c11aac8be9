#pragma once

#include <array>
#include <string_view>

#include "cudapick/toolchain.hpp"

namespace cudapick {

// How the model's enums are spelled in JSON and for the clients, in each one's order.

constexpr auto names_of(Severity /*any*/) { return std::to_array<std::string_view>({"note", "warning", "error"}); }

constexpr auto names_of(Family /*any*/) { return std::to_array<std::string_view>({"gcc", "clang", "msvc", "other"}); }

constexpr auto names_of(CudaCompiler /*any*/) { return std::to_array<std::string_view>({"nvcc", "clang", "other"}); }

constexpr auto names_of(Verdict /*any*/) {
  return std::to_array<std::string_view>({"works", "limited", "fails", "unproved"});
}

constexpr auto names_of(Rank /*any*/) {
  return std::to_array<std::string_view>({"flag", "command", "setting", "project-file", "framework", "variable",
                                          "build-folder", "active-environment", "preference", "search-path",
                                          "system-default", "other"});
}

constexpr auto names_of(Via /*any*/) {
  return std::to_array<std::string_view>(
      {"name", "default-compiler", "default-root", "folder", "install", "lock-file"});
}

template <class Enum>
requires requires(Enum value) { names_of(value); }
std::string name_of(Enum value) { return std::string(names_of(value).at(static_cast<size_t>(value))); }

}  // namespace cudapick
