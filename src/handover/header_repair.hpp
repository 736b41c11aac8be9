#pragma once

#include "util/text.hpp"

// glibc 2.41 and later declare C23's new functions noexcept. Toolkits that had them first declare them without.
namespace cudapick {

/// The functions that a compiler's output says are declared in both ways.
Strings clashing_functions(std::string_view output);

/// The text of crt/math_functions.h or .hpp with those functions declared as glibc has them.
std::string with_noexcept(std::string header, const Strings& functions);

}  // namespace cudapick
