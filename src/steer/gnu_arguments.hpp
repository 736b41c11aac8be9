#pragma once

#include "model/nvcc_arguments.hpp"

namespace cudapick {

/// Of GCC or Clang. `-Wl,a,b` is the option `-Wl,` with the value `a,b`.
std::vector<Argument> compiler_arguments(const Strings& words);
/// Of GNU ld, gold, lld or mold. Long options are given with one dash, and synonyms under one name.
std::vector<Argument> linker_arguments(const Strings& words);

}  // namespace cudapick
