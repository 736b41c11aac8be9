#include "os/windows/win32.hpp"

#include <system_error>

#include "os/windows/registry.hpp"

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

UINT console_code_page() {
  if (const UINT code_page = GetConsoleOutputCP(); code_page != 0) return code_page;
  // The manifest makes this process's own code pages UTF-8, so the system's is asked for.
  RegistryKey pages = read_registry(R"(HKLM\System\CurrentControlSet\Control\Nls\CodePage)");
  return parse_number(pages["OEMCP"]).value_or(CP_OEMCP);
}

std::string from_program(std::string bytes) {
  return narrow(wide(bytes)) == bytes ? std::move(bytes) : narrow(wide(bytes, console_code_page()));
}

std::string last_error_text() { return from_program(std::system_category().message(static_cast<int>(GetLastError()))); }

}  // namespace cudapick::windows
