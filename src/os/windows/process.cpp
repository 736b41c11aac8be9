#include "os/windows/process.hpp"

#include <array>

#include "os/files.hpp"
#include "os/interrupts.hpp"
#include "os/windows/paths.hpp"
#include "os/windows/program.hpp"
#include "os/windows/win32.hpp"

namespace cudapick {
namespace windows {
namespace {

// cmd has no way to escape a percent sign in quotes, but it does not expand a variable's value again.
const std::string k_percent_variable = "CUDAPICK_PERCENT";

/// Backslashes are special only before a quote.
std::string in_quotes(std::string_view word, std::string_view escaped_quote) {
  std::string result = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    letter == '"' ? result.append(backslashes, '\\').append(escaped_quote) : result += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return result.append(backslashes, '\\') + '"';
}

std::string batch_line(Strings words) {
  words[0] = tidy_path(words[0]).string();
  for (std::string& word : words) {
    if (word.find_first_of("\r\n") != std::string::npos) {
      throw Error::bad_input("a batch file cannot be given an argument with a line break", "run the program itself");
    }
    const bool is_plain = !word.empty() && word.find_first_of(" \t\"&|<>^()%!,;") == std::string::npos;
    if (!is_plain) word = replaced(in_quotes(word, "\"\""), "%", "%" + k_percent_variable + "%");
  }
  std::string line = formatted("cmd.exe /d /e:on /v:off /s /c \"{}\"", joined(words, " "));
  if (wide(line).size() <= k_longest_cmd_line) return line;
  throw Error::bad_input(formatted("a batch file's command line can be only {} characters long", k_longest_cmd_line),
                         "put the arguments in a file");
}

Path command_interpreter() {
  std::wstring folder(MAX_PATH, L'\0');
  folder.resize(GetSystemDirectoryW(folder.data(), MAX_PATH));
  return Path(folder) / "cmd.exe";
}

/// With the names spelled as this process got them, for programs such as MSYS's make to which that matters.
std::wstring variable_block(const Environment& environment) {
  std::map<std::string, std::string> spellings;
  wchar_t* own = GetEnvironmentStringsW();
  for (std::wstring_view entry = own; !entry.empty(); entry = entry.data() + entry.size() + 1) {
    const std::string name = narrow(entry.substr(0, entry.find(L'=', 1)));
    spellings[uppercase(name)] = name;
  }
  FreeEnvironmentStringsW(own);
  std::map<std::string, std::string> sorted;
  for (const auto& [name, value] : environment) {
    sorted[uppercase(name)] = spellings.try_emplace(uppercase(name), name).first->second + "=" + value;
  }
  std::wstring block;
  for (const auto& [name, entry] : sorted) block += wide(entry) + L'\0';
  return block + L'\0';
}

/// Nothing when it could not be started; GetLastError then says why.
Handle start(const Command& command, const std::array<HANDLE, 3>& streams, HANDLE job, DWORD flags) {
  const bool is_batch = is_batch_file(command.arguments[0]);
  const Path program = is_batch ? command_interpreter() : tidy_path(command.arguments[0]);
  Strings words = command.arguments;
  words[0] = tidy_path(words[0]).string();
  std::wstring line = wide(is_batch ? batch_line(words) : command_line(words));
  Environment environment = command.environment;
  if (is_batch) environment[k_percent_variable] = "%";
  std::wstring variables = variable_block(environment);
  const Path folder = tidy_path(command.folder);
  STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = streams[0],
                       .hStdOutput = streams[1],
                       .hStdError = streams[2]};
  PROCESS_INFORMATION child{};
  if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                     flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, variables.data(),
                     folder.empty() ? nullptr : folder.c_str(), &startup, &child) == 0) {
    return {};
  }
  AssignProcessToJobObject(job, child.hProcess);
  ResumeThread(child.hThread);
  CloseHandle(child.hThread);
  return Handle(child.hProcess);
}

/// Its processes end when it is closed, as it is when this process dies.
Handle new_job(DWORD more_flags) {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | more_flags;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

int exit_status(const Handle& process) {
  DWORD status = 0;
  GetExitCodeProcess(process.get(), &status);
  return static_cast<int>(status);
}

class Pipe {
 public:
  Pipe() {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (CreatePipe(&reading, &writing, nullptr, 1 << 20) == 0) throw std::runtime_error(last_error_text());
    m_reading.reset(reading);
    m_writing.reset(writing);
    SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }

  [[nodiscard]] HANDLE writing_end() const { return m_writing.get(); }

  /// Never waits: a server that the child started, as cl does, may hold the pipe for ever.
  void take(std::string& text) const {
    DWORD count = 0;
    if (PeekNamedPipe(m_reading.get(), nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) return;
    const size_t before = text.size();
    text.resize(before + count);
    ReadFile(m_reading.get(), text.data() + before, count, &count, nullptr);
    text.resize(before + count);
  }

 private:
  Handle m_reading;
  Handle m_writing;
};

std::string as_text(std::string bytes) { return replaced(from_program(std::move(bytes)), "\r\n", "\n"); }

}  // namespace

std::string command_line(const Strings& words) {
  const auto spelled = [](const std::string& word) {
    return !word.empty() && word.find_first_of(" \t\r\n\"") == std::string::npos ? word : in_quotes(word, "\\\"");
  };
  return joined(mapped(words, spelled), " ");
}

ProcessResult run_in_job(const Command& command) {
  constexpr DWORD k_tick_ms = 20;
  SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  const Handle nothing = owned(
      CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, nullptr));
  const Pipe output;
  const Pipe errors;
  const Handle job = new_job(0);
  const Handle process = start(command, {nothing.get(), output.writing_end(), errors.writing_end()}, job.get(),
                               GetConsoleOutputCP() == 0 ? CREATE_NO_WINDOW : 0);
  if (!process) return {Ending::not_started, 0, "", last_error_text()};

  const auto deadline = std::chrono::steady_clock::now() + command.time_limit;
  ProcessResult result{Ending::exited};
  for (bool is_running = true; is_running && result.ending == Ending::exited;) {
    is_running = WaitForSingleObject(process.get(), k_tick_ms) == WAIT_TIMEOUT;
    output.take(result.output);
    errors.take(result.errors);
    if (std::max(result.output.size(), result.errors.size()) > command.output_limit) result.ending = Ending::flooded;
    if (is_running && (std::chrono::steady_clock::now() > deadline || was_interrupted()))
      result.ending = Ending::timed_out;
  }
  return {result.ending, exit_status(process), as_text(std::move(result.output)), as_text(std::move(result.errors))};
}

}  // namespace windows

ProcessResult run_attached(const Command& command) {
  throw_if_interrupted();
  if (file_status(command.arguments[0]).type == FileType::missing) return {};
  // The child dies with us, while MSBuild's workers and mspdbsrv, which serve other builds too, live on.
  const windows::Handle job = windows::new_job(JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
  const windows::Handle process = windows::start(
      command, {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)},
      job.get(), 0);
  if (!process) return {Ending::not_started, 0, "", windows::last_error_text()};
  // Ctrl-C reaches the child by itself, and the child decides what it means.
  const PHANDLER_ROUTINE leave_to_child = [](DWORD event) -> BOOL { return event <= CTRL_BREAK_EVENT; };
  SetConsoleCtrlHandler(leave_to_child, TRUE);
  WaitForSingleObject(process.get(), INFINITE);
  SetConsoleCtrlHandler(leave_to_child, FALSE);
  return {Ending::exited, windows::exit_status(process)};
}

}  // namespace cudapick
