#pragma once

#include <windows.h>

#include <memory>

#include "util/text.hpp"

// What the files that call the Win32 API share. No other folder includes <windows.h>.
namespace cudapick::windows {

std::wstring wide(std::string_view text, UINT code_page = CP_UTF8);
std::string narrow(std::wstring_view text, UINT code_page = CP_UTF8);
/// `ACP` or `OEMCP`, as other programs have it. The manifest makes this process's own UTF-8.
UINT system_code_page(const char* name);
UINT console_code_page();
/// A program's output as UTF-8, whether it wrote that or the console's code page.
std::string from_program(std::string bytes);
std::string last_error_text();
/// By its CSIDL.
Path known_folder(int id);

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline Handle owned(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

}  // namespace cudapick::windows
