#pragma once

#include "cudapick/toolchain.hpp"
#include "util/text.hpp"

// One list of architectures, as each consumer spells it.
namespace cudapick {

/// `86-real;90`
std::string cmake_architectures(const std::vector<Architecture>& architectures);
/// `8.6;9.0+PTX`
std::string torch_architectures(const std::vector<Architecture>& architectures);
/// `arch=compute_86,code=sm_86`, one for each kind of code.
Strings code_specifications(const std::vector<Architecture>& architectures);
/// `-gencode=arch=compute_86,code=sm_86`
Strings gencode_flags(const std::vector<Architecture>& architectures);

/// `90+PTX`, as `--arch` takes it.
std::string flag_spelling(const Architecture& architecture);
/// `sm_86, sm_90+PTX`
std::string describe(const std::vector<Architecture>& architectures);

}  // namespace cudapick
