#include "os/windows/registry.hpp"

#include "os/windows/win32.hpp"

namespace cudapick::windows {

RegistryKey read_registry(const std::string& key) {
  constexpr DWORD k_longest = 32768;
  HKEY opened = nullptr;
  if (RegOpenKeyExW(key.starts_with("HKCU") ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, wide(key.substr(5)).c_str(), 0,
                    KEY_READ | KEY_WOW64_64KEY, &opened) != ERROR_SUCCESS) {
    return {};
  }
  RegistryKey result;
  std::wstring name(k_longest, L'\0');
  std::wstring value(k_longest, L'\0');
  for (DWORD index = 0; RegEnumKeyW(opened, index, name.data(), k_longest) == ERROR_SUCCESS; ++index) {
    result[narrow(name.c_str()) + "\\"];
  }
  for (DWORD index = 0;; ++index) {
    DWORD length = k_longest - 1;
    if (RegEnumValueW(opened, index, name.data(), &length, nullptr, nullptr, nullptr, nullptr) != ERROR_SUCCESS) break;
    DWORD bytes = k_longest * sizeof(wchar_t);
    if (RegGetValueW(opened, nullptr, name.c_str(), RRF_RT_REG_SZ, nullptr, value.data(), &bytes) == ERROR_SUCCESS) {
      result[uppercase(narrow(name.c_str()))] = narrow(value.c_str());
    }
    DWORD number = 0;
    bytes = sizeof number;
    if (RegGetValueW(opened, nullptr, name.c_str(), RRF_RT_REG_DWORD, nullptr, &number, &bytes) == ERROR_SUCCESS) {
      result[uppercase(narrow(name.c_str()))] = std::to_string(number);
    }
  }
  RegCloseKey(opened);
  return result;
}

std::string registry_digest(const RegistryKey& key) {
  return digest(joined(mapped(key, [](const auto& entry) { return entry.first + "=" + entry.second; }), "\n"));
}

}  // namespace cudapick::windows
