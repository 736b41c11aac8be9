#include "os/windows/paths.hpp"

#include "os/files.hpp"
#include "os/windows/win32.hpp"

namespace cudapick::windows {
namespace {

const Strings& program_extensions() {
  static const Strings k_extensions = {".com", ".exe", ".bat", ".cmd"};
  return k_extensions;
}

Path folded(const Path& path) {
  std::wstring text = tidy_path(path).native();
  CharUpperBuffW(text.data(), static_cast<DWORD>(text.size()));
  return text;
}

}  // namespace

bool is_program_name(const Path& file) { return has(program_extensions(), lowercase(file.extension().string())); }

bool is_batch_file(const Path& file) { return has(Strings{".bat", ".cmd"}, lowercase(file.extension().string())); }

std::vector<Path> program_spellings(const Path& name) {
  if (is_program_name(name)) return {name};
  return mapped(program_extensions(), [&](const std::string& extension) { return Path(name.string() + extension); });
}

Path existing_program(const Path& name) {
  for (const Path& file : program_spellings(name)) {
    if (file_status(file).is_executable) return file;
  }
  return {};
}

bool is_app_alias(const Path& file) {
  constexpr DWORD k_alias_tag = 0x8000001B;
  if (!is_program_name(file)) return false;
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileW(file.c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && entry.dwReserved0 == k_alias_tag;
}

Path short_path(const Path& path) {
  std::wstring name(32768, L'\0');
  name.resize(GetShortPathNameW(path.c_str(), name.data(), static_cast<DWORD>(name.size())));
  return name.empty() ? path : Path(name);
}

bool fits_code_page(const Path& path) {
  if (std::ranges::all_of(path.native(), [](wchar_t letter) { return letter < 0x80; })) return true;
  static const UINT k_code_page = system_code_page("ACP");
  return wide(narrow(path.native(), k_code_page), k_code_page) == path.native();
}

Path final_path(const Path& path) {
  const Path given = tidy_path(path);
  const Handle file = owned(CreateFileW(given.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                        nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (!file) return is_app_alias(given) ? given : Path();
  std::wstring name(32768, L'\0');
  name.resize(GetFinalPathNameByHandleW(file.get(), name.data(), static_cast<DWORD>(name.size()), 0));
  // A mapped drive keeps its letter, since cmd and nvcc cannot work in a network path.
  const bool has_drive = name.size() > 5 && name[5] == L':';
  return has_drive ? Path(name.substr(4)) : given;
}

bool lies_within(const Path& path, const Path& folder) { return lies_under(folded(path), folded(folder)); }

}  // namespace cudapick::windows
