/* Stands in for whichever Windows program it is named after. Its facts come from a `facts.txt` that the test wrote. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

/* Needs <windows.h> first. */
#include <shellapi.h>

enum { LONGEST = 32768 };
static int count;
static int first_option = 1; /* 0 when CL has given one. */
static wchar_t** words;
static wchar_t self[LONGEST];

static wchar_t* joined(const wchar_t* one, const wchar_t* other) {
  return wcscat(wcscpy(calloc(wcslen(one) + wcslen(other) + 1, sizeof(wchar_t)), one), other);
}

static wchar_t* above(const wchar_t* path, int levels) {
  wchar_t* folder = _wcsdup(path);
  while (levels-- > 0) *wcsrchr(folder, L'\\') = 0;
  return folder;
}

static char* contents(const wchar_t* path) {
  char* bytes = calloc(1, 1 << 18);
  FILE* file = _wfopen(path, L"rb");
  if (file) fread(bytes, 1, (1 << 18) - 2, file), fclose(file);
  return bytes;
}

static void save(const wchar_t* path, int number) {
  FILE* file = _wfopen(path, L"wb");
  fprintf(file, "%d", number);
  fclose(file);
}

static void print_line(const char* start, const wchar_t* text) {
  static char bytes[4 * LONGEST];
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
  printf("%s%s\r\n", start, bytes);
}

static int given(const wchar_t* word) {
  for (int i = 1; i < count; ++i)
    if (!_wcsicmp(words[i], word)) return i;
  return 0;
}

/* What follows an option such as /Fo or -I, in the first word from `start` on that has it. */
static wchar_t* value_of(const wchar_t* option, int start) {
  for (int i = start; i < count; ++i)
    if (wcschr(L"/-", words[i][0]) && !wcsncmp(words[i] + 1, option, wcslen(option)))
      return words[i] + 1 + wcslen(option);
  return NULL;
}

static wchar_t* word_ending(const wchar_t* ending) {
  for (int i = count - 1; i > 0; --i)
    if (wcslen(words[i]) > wcslen(ending) && !wcscmp(wcschr(words[i], 0) - wcslen(ending), ending)) return words[i];
  return NULL;
}

static int refuse(const char* message) {
  fprintf(stderr, "%s\n", message);
  return 2;
}

static int has_developer_shell(const wchar_t* cl) {
  const wchar_t* include = _wgetenv(L"INCLUDE");
  const wchar_t* first = include ? wcsstr(include, L"\\MSVC\\") : NULL;
  return first && wcsstr(include, above(cl, 4)) && !wcsncmp(first, wcsstr(cl, L"\\MSVC\\"), 17);
}

/* Starts a command line with exactly the given variables, which Wine would otherwise mix with the registry's. */
static int shell(void) {
  wchar_t* line = (wchar_t*)contents(words[1]);
  wchar_t* folder = line + wcslen(line) + 1;
  STARTUPINFOW startup = {sizeof startup};
  PROCESS_INFORMATION child;
  DWORD status;
  if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_UNICODE_ENVIRONMENT, folder + wcslen(folder) + 1, folder,
                      &startup, &child))
    return refuse("the command did not start");
  /* With a second argument, it is killed as soon as that file exists. */
  while (WaitForSingleObject(child.hProcess, count > 2 ? 10 : INFINITE) == WAIT_TIMEOUT)
    if (GetFileAttributesW(words[2]) != INVALID_FILE_ATTRIBUTES) TerminateProcess(child.hProcess, 99);
  GetExitCodeProcess(child.hProcess, &status);
  return (int)status;
}

static int hold(void) {
  if (CreateFileW(words[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE)
    return 1;
  puts("held"), fflush(stdout), getchar();
  return 0;
}

static int show(void) {
  for (int i = 1; i < count; ++i) print_line("argument ", words[i]);
  for (wchar_t* entry = GetEnvironmentStringsW(); *entry; entry += wcslen(entry) + 1) print_line("variable ", entry);
  return given(L"fail") ? 42 : 0;
}

static int vswhere(void) {
  if (given(L"-property")) return 0; /* conda's activation asks so, in tests that lack the release that it wants. */
  fputs(contents(joined(above(self, 1), given(L"-products") ? L"\\all.json" : L"\\ides.json")), stdout);
  return 0;
}

static int nvcc(void) {
  int major, minor, lowest, highest, msc_ver, floor, is_broken;
  sscanf(contents(joined(above(self, 2), L"\\facts.txt")), "%d %d %d %d", &major, &minor, &lowest, &highest);
  if (given(L"--version"))
    return !printf("Cuda compilation tools, release %d.%d, V%d.%d.89\r\n", major, minor, major, minor);
  if (given(L"--list-gpu-code")) return !printf("sm_75\r\nsm_80\r\nsm_86\r\n");
  const wchar_t* cl = words[given(L"-ccbin") + 1];
  if (wcspbrk(_wgetenv(L"TMP"), L" &")) return 1;
  if (!has_developer_shell(cl))
    return refuse("nvcc fatal   : Could not set up the environment for Microsoft Visual Studio");
  sscanf(contents(joined(above(cl, 4), L"\\facts.txt")), "%d %d %d", &msc_ver, &floor, &is_broken);
  if (msc_ver < lowest || msc_ver > highest)
    return refuse("host_config.h(153): fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!");
  if (major * 1000 + minor * 10 < floor)
    return refuse("yvals_core.h(888): error: STL1002: Unexpected compiler version");
  if (is_broken) return refuse("xutility(1309): error: expected a \"(\"");
  save(words[given(L"-o") + 1], major * 1000 + minor * 10);
  return 0;
}

/* In the folders of an option, and then in those of a variable. */
static wchar_t* search(const wchar_t* name, const wchar_t* option, const wchar_t* variable) {
  static wchar_t found[LONGEST];
  wchar_t* folders = L"";
  for (int i = first_option; i < count; ++i)
    if (value_of(option, i) == words[i] + 1 + wcslen(option))
      folders = joined(joined(folders, value_of(option, i)), L";");
  return SearchPathW(joined(folders, _wgetenv(variable)), name, NULL, LONGEST, found, NULL) ? found : NULL;
}

static char* include(const wchar_t* name) {
  const wchar_t* found = search(name, L"I", L"INCLUDE");
  if (!found) exit(refuse("fatal error C1083"));
  if (given(L"/showIncludes")) print_line(contents(joined(above(self, 4), L"\\prefix.txt")), found);
  return contents(found);
}

/* nvcc puts cl's arguments into a file. A test that wants to see them names another in TOOL_LOG. */
static void read_and_log_arguments(void) {
  static wchar_t line[LONGEST];
  for (int i = count - 1; i > 0; --i) {
    if (words[i][0] != L'@') continue;
    const char* bytes = contents(words[i] + 1);
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, -1, line, LONGEST))
      MultiByteToWideChar(CP_ACP, 0, bytes, -1, line, LONGEST);
    line[wcscspn(line, L"\r\n")] = 0;
    words = CommandLineToArgvW(joined(joined(GetCommandLineW(), L" "), line), &count);
    break;
  }
  if (_wgetenv(L"CL")) words[0] = _wgetenv(L"CL"), first_option = 0;
  FILE* log = _wgetenv(L"TOOL_LOG") ? _wfopen(_wgetenv(L"TOOL_LOG"), L"ab") : NULL;
  for (int i = 0; log && i < count; ++i) fwprintf(log, L"%ls%lc", i ? words[i] : self, i + 1 < count ? L'\t' : L'\n');
  if (log) fclose(log);
}

static int link_to(const wchar_t* output) {
  for (int i = 1; i < count; ++i) {
    const wchar_t* extension = wcsrchr(words[i], L'.');
    if (words[i][0] == L'/' || !extension || wcscmp(extension, L".lib") || search(words[i], L"LIBPATH:", L"LIB"))
      continue;
    print_line("LINK : fatal error LNK1181: cannot open input file ", words[i]);
    return 2;
  }
  return !CopyFileW(self, output, FALSE);
}

/* Enough for the real nvcc: its question about the compiler, and one kernel whatever the source. */
static int preprocess(void) {
  if (!word_ending(L".cu"))
    return !printf("__NV_X86_64__\r\n__NV_MSVC_LANG 201703\r\n__NV_MSC_VER %d\r\n",
                   atoi(contents(joined(above(self, 4), L"\\facts.txt"))));
  if (!has_developer_shell(self)) return refuse("fatal error C1034: corecrt.h: no include path set");
  if ((strstr(contents(word_ending(L".cu")), "<thrust/") || given(L"cuda/std/version")) &&
      !given(L"/Zc:preprocessor")) {
    char* message = strstr(include(L"cuda/std/__cccl/preprocessor.h"), "MSVC/cl.exe with");
    if (message)
      return fputs("preprocessor.h(23): fatal error C1189: #error:  ", stderr), refuse(strtok(message, "\\"));
  }
  return !printf("#line 1 \"kernel.cu\"\r\n__declspec(__global__) void kernel() {}\r\n");
}

static int cl(void) {
  read_and_log_arguments();
  if (given(L"-E")) return preprocess();
  if (!has_developer_shell(self)) return refuse("main.cpp(1): fatal error C1034: stdio.h: no include path set");
  if (!given(L"/c") && !given(L"-c")) return link_to(value_of(L"Fe", 1));
  const char* source = contents(value_of(L"Tp", 1) ? value_of(L"Tp", 1) : word_ending(L".cpp"));
  if (strstr(source, "<cudnn.h>")) include(L"cudnn.h"), include(L"cudnn_version.h");
  save(value_of(L"Fo", 1), atoi(strstr(include(L"cuda_runtime_api.h"), "#define CUDART_VERSION") + 22));
  return 0;
}

static int linker(void) {
  read_and_log_arguments();
  return link_to(value_of(L"OUT:", 1));
}

/* Its import library is the list of exports itself. */
static int librarian(void) { return !CopyFileW(value_of(L"def:", 1), value_of(L"out:", 1), FALSE); }

static int trial(void) {
  if (strstr(contents(L"main.cpp"), "<cudnn.h>")) {
    wchar_t file[LONGEST];
    HMODULE cudnn = LoadLibraryW(L"cudnn64_9.dll");
    if (!cudnn) return (int)STATUS_DLL_NOT_FOUND;
    GetModuleFileNameW(cudnn, file, LONGEST);
    print_line("loaded ", file);
  }
  return !printf("headers %s %s\r\n", contents(L"kernel.obj"), contents(L"main.obj"));
}

/* Only as far as CMake's first question, which is where the C++ targets lie. */
static int msbuild(void) {
  wchar_t toolset[16] = L"";
  const char* named = strstr(contents(word_ending(L".vcxproj")), "<PlatformToolset>");
  if (named) MultiByteToWideChar(CP_UTF8, 0, named + 17, 4, toolset, 15);
  const wchar_t* targets = (wchar_t*)contents(joined(joined(above(self, 1), L"\\"), toolset));
  if (!*targets) return refuse("error MSB8020: The build tools for this platform toolset cannot be found.");
  print_line("\r\n  VCTargetsPath=", targets);
  return 0;
}

int wmain(int argc, wchar_t** argv) {
  static const struct {
    const wchar_t* name;
    int (*run)(void);
  } roles[] = {{L"shell.exe", shell},     {L"hold.exe", hold},   {L"vswhere.exe", vswhere},
               {L"nvcc.exe", nvcc},       {L"cl.exe", cl},       {L"trial.exe", trial},
               {L"msbuild.exe", msbuild}, {L"link.exe", linker}, {L"lib.exe", librarian}};
  count = argc, words = argv;
  _setmode(1, _O_BINARY);
  GetModuleFileNameW(NULL, self, LONGEST);
  for (size_t i = 0; i < sizeof roles / sizeof *roles; ++i)
    if (!_wcsicmp(wcsrchr(self, L'\\') + 1, roles[i].name)) return roles[i].run();
  return show();
}
