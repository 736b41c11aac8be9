#pragma once

#include <windows.h>

#include <memory>

#include "util/text.hpp"

// What the files that call the Win32 API share. No other folder includes <windows.h>.
namespace cudapick::windows {

std::wstring wide(std::string_view text, UINT code_page = CP_UTF8);
std::string narrow(std::wstring_view text, UINT code_page = CP_UTF8);
UINT console_code_page();
/// A program's output as UTF-8, whether it wrote that or the console's code page.
std::string from_program(std::string bytes);
std::string last_error_text();

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline Handle owned(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

}  // namespace cudapick::windows
