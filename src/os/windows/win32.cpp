#include "os/windows/win32.hpp"

#include <system_error>

#include "os/windows/registry.hpp"

// Needs <windows.h> first.
#include <shlobj.h>

namespace cudapick::windows {

std::wstring wide(std::string_view text, UINT code_page) {
  std::wstring result(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  result.resize(MultiByteToWideChar(code_page, 0, text.data(), size, result.data(), size));
  return result;
}

std::string narrow(std::wstring_view text, UINT code_page) {
  std::string result(text.size() * 4, '\0');
  result.resize(WideCharToMultiByte(code_page, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                    static_cast<int>(result.size()), nullptr, nullptr));
  return result;
}

UINT system_code_page(const char* name) {
  return parse_number(read_registry(R"(HKLM\System\CurrentControlSet\Control\Nls\CodePage)")[name]).value_or(CP_UTF8);
}

UINT console_code_page() {
  const UINT code_page = GetConsoleOutputCP();
  return code_page != 0 ? code_page : system_code_page("OEMCP");
}

std::string from_program(std::string bytes) {
  return narrow(wide(bytes)) == bytes ? std::move(bytes) : narrow(wide(bytes, console_code_page()));
}

std::string last_error_text() { return from_program(std::system_category().message(static_cast<int>(GetLastError()))); }

Path known_folder(int id) {
  std::wstring name(MAX_PATH, L'\0');
  return SHGetFolderPathW(nullptr, id, nullptr, SHGFP_TYPE_CURRENT, name.data()) == S_OK ? Path(name.c_str()) : Path();
}

}  // namespace cudapick::windows
