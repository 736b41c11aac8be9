#include "os/windows/program.hpp"

#include <fcntl.h>
#include <io.h>

#include "os/files.hpp"
#include "os/windows/win32.hpp"

// Needs <windows.h> first.
#include <shellapi.h>

namespace cudapick::windows {
namespace {

const char* const k_origin_file = "cudapick-shim.txt";

Path running_file() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

}  // namespace

Strings program_arguments() {
  // A probe that misses a DLL must fail, not wait behind a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS);
  for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  Strings arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(narrow(words[index]));
  LocalFree(words);
  const Path file = running_file();
  const bool is_own_probe = !arguments.empty() && arguments[0].starts_with("__");
  if (is_shim(file) && !is_own_probe) arguments.insert(arguments.begin(), {"__shim", lowercase(file.stem().string())});
  return arguments;
}

std::string variable_name(std::string_view name) {
  const std::string capitals = uppercase(name);
  return capitals == "CUDATOOLKIT_ROOT" ? "CUDAToolkit_ROOT" : capitals;
}

bool write_stream(std::FILE* stream, std::string_view text) {
  HANDLE handle = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  if (GetConsoleMode(handle, &mode) == 0) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  }
  const std::wstring letters = wide(text);
  DWORD written = 0;
  SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  const bool done = WriteConsoleW(handle, letters.data(), static_cast<DWORD>(letters.size()), &written, nullptr) != 0;
  SetConsoleMode(handle, mode);
  return done;
}

std::optional<std::string> in_console_code_page(std::string_view text) {
  const UINT code_page = console_code_page();
  std::string bytes = narrow(wide(text), code_page);
  return wide(bytes, code_page) == wide(text) ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string from_utf16(std::string_view bytes_with_mark) {
  const size_t high = bytes_with_mark[0] == '\xFE' ? 0 : 1;
  const auto byte = [&](size_t index) { return static_cast<unsigned char>(bytes_with_mark[index]); };
  std::wstring letters;
  for (size_t at = 2; at + 1 < bytes_with_mark.size(); at += 2) {
    letters += static_cast<wchar_t>(byte(at + high) << 8 | byte(at + 1 - high));
  }
  return narrow(letters);
}

void write_shim(const Path& folder, const std::string& tool, const Path& program) {
  const Path shim = folder / (tool + ".exe");
  if (is_shim(shim) && file_status(shim).type == FileType::file) return;
  write_file(folder / k_origin_file, program.string());
  write_file(shim, read_file(program, SIZE_MAX).value_or(""));
}

bool is_shim(const Path& program) { return file_status(program.parent_path() / k_origin_file).type == FileType::file; }

Path program_behind_shim(const Path& program) {
  const Path origin = read_file(program.parent_path() / k_origin_file).value_or("");
  return file_status(origin).is_executable ? origin : program;
}

}  // namespace cudapick::windows
