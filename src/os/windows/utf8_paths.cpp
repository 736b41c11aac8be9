#ifdef __MINGW32__

#include <bit>
#include <cwchar>

#include "os/windows/win32.hpp"

// Up to GCC 12.2, a std::filesystem::path gives its text as UTF-8 but reads it with mbrtowc, and MinGW's C library has
// no UTF-8 locale. The linker sends those calls here.
extern "C" size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, size_t count, mbstate_t* pending) {
  const auto first = static_cast<unsigned char>(bytes[0]);
  if (*pending != 0 || first < 0x80) {
    *unit = static_cast<wchar_t>(*pending != 0 ? *pending : first);
    *pending = 0;
    return 1;
  }
  const size_t length = std::min<size_t>(count, std::clamp(std::countl_one(first), 2, 4));
  const std::wstring units = cudapick::windows::wide({bytes, length});
  *unit = units[0];
  if (units[0] == 0xFFFD) return 1;
  if (!IS_HIGH_SURROGATE(units[0])) return length;
  // The last byte is left over, so that there is another call to hand out the second unit.
  *pending = units[1];
  return length - 1;
}

#endif
