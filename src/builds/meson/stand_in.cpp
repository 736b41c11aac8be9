#include "builds/meson/folder.hpp"
#include "builds/meson/system.hpp"
#include "builds/spelled_folders.hpp"
#include "catalog/codes.hpp"
#include "handover/real_folders.hpp"
#include "os/system.hpp"
#include "resolve/cross.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

/// Meson's options are too many to know, so every word is tried as a folder.
Path configured_folder(const Strings& arguments) {
  for (const std::string& word : arguments) {
    const Path folder = word.starts_with("-C") ? word.substr(2) : word;
    if (!folder.empty() && Meson().owns(folder)) return tidy_path(folder);
  }
  return Meson().owns(".") ? tidy_path(".") : Path();
}

std::optional<FolderToolchain> folder_toolchain(Session& session, const Path& folder) {
  auto toolchain = read_meson_toolchain(folder);
  if (!toolchain || toolchain->nvcc.is_absolute()) return toolchain;
  // A bare `nvcc` is whichever the hand-over puts on PATH. It has only to be of the release that the folder knows.
  const Answer answer = session.pick();
  if (!answer.toolchain) return std::nullopt;
  toolchain->nvcc = answer.toolchain->handover.nvcc;
  return toolchain;
}

/// What the last of the user's own machine files of one kind says, if any does.
std::string entry_in_machine_files(const Strings& arguments, const std::string& option, const Pattern& entry) {
  std::string value;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].starts_with(option)) continue;
    const size_t equals = arguments[i].find('=');
    if (equals == std::string::npos && i + 1 == arguments.size()) break;
    const Path file = equals == std::string::npos ? arguments[i + 1] : arguments[i].substr(equals + 1);
    if (std::string named = entry.first_group(read_file(file).value_or("")); !named.empty()) value = std::move(named);
  }
  return value;
}

bool is_setup(const Strings& arguments) {
  static const Strings k_other_commands = {
      "configure", "dist",   "install",   "introspect", "init",   "test", "wrap", "subprojects", "rewrite",
      "compile",   "devenv", "env2mfile", "reprotest",  "format", "fmt",  "help", "runpython",   "--internal"};
  const auto asks = [&](const char* option) { return has(arguments, option); };
  return !arguments.empty() && !has(k_other_commands, arguments[0]) && !asks("--version") && !asks("-v") &&
         !asks("--help") && !asks("-h");
}

/// Returns whether the folder shows that the project needs more flags than `command` gave it.
bool add_flags_for_project(Machine& machine, const Toolchain& toolchain, const Path& made, Command& command) {
  const Handover& handover = toolchain.handover;
  const Strings overriding = flags_over_spelled_folders(machine, toolchain, made);
  // Only for a project whose C or C++ links take the shared runtime, or CUDA objects that need a newer C++ runtime.
  static const Pattern k_cuda_link(R"((?m)^build [^\n]*: (?:c|cpp)_LINKER[^\n]*\n LINK_ARGS = [^\n]*cudart)");
  const bool needs_link_flags =
      !handover.link_flags.empty() && k_cuda_link.found_in(read_file(made / "build.ninja", 256 << 20).value_or(""));
  prepend_flags(command, "CPPFLAGS", overriding);
  if (needs_link_flags) prepend_flags(command, "LDFLAGS", handover.link_flags);
  return needs_link_flags || !overriding.empty();
}

}  // namespace

Answer Meson::pick_for(Session& session, const Path& folder) const {
  return pick_for_folder(session, session.request(), folder_toolchain(session, folder));
}

std::optional<ProcessResult> Meson::stand_in(Session& session, const BuildTool& tool) const {
  const Strings& arguments = tool.arguments;
  const bool sets_up = is_setup(arguments);
  const bool builds = !arguments.empty() && has(Strings{"compile", "install", "test"}, arguments[0]);
  if (!sets_up && !builds) return std::nullopt;
  const Path folder = configured_folder(arguments);
  const auto kept = folder.empty() ? std::nullopt : folder_toolchain(session, folder);
  if (builds && !kept) return std::nullopt;

  Request request = session.request();
  static const Pattern k_cuda(R"((?m)^\s*cuda\s*=[^\n]*?'([^'\n]*nvcc)')");
  static const Pattern k_cpp(R"((?m)^\s*cpp\s*=[^\n]*?'([^'\n]*\+\+[^'\n]*)')");
  const std::string named = entry_in_machine_files(arguments, "--native-file", k_cuda);
  const std::string cross = entry_in_machine_files(arguments, "--cross-file", k_cpp);
  if (!cross.empty() && !session.machine().find_program(cross).empty())
    request.set("cxx", cross, {Rank::command, 0, "--cross-file"});
  if (Path(named).has_parent_path()) request.set("cuda", named, {Rank::command, 0, "--native-file"});
  const Answer answer = pick_for_folder(session, request, kept);
  if (leaves_build_alone(answer)) return start_untouched(session, tool, answer);
  if (!answer.toolchain && !kept && tool.start_alone) {
    // A project without CUDA is never refused.
    ProcessResult result = tool.start_alone();
    if (result.succeeded() && !read_meson_toolchain(configured_folder(arguments))) return result;
  }
  tool.report(answer);
  if (!answer.toolchain) return ProcessResult{Ending::exited, static_cast<int>(ExitStatus::failed)};

  const Toolchain& toolchain = *answer.toolchain;
  const Handover& handover = toolchain.handover;
  Command command{{tool.program.string()}, environment_for_tool(session, toolchain, request)};
  append(command.arguments, arguments);
  if (sets_up && folder.empty() && !handover.meson_file.empty()) {
    // Later files win. The user's nvcc has been heard, and Meson gets the same one as builds must see it.
    auto place = command.arguments.begin() + (arguments[0] == "setup" ? 2 : 1);
    if (!named.empty()) place = command.arguments.end();
    const bool is_cross_file = toolchain.target_is_pinned || (!cross.empty() && toolchain.is_cross());
    command.arguments.insert(place,
                             (is_cross_file ? "--cross-file=" : "--native-file=") + handover.meson_file.string());
  }
  prepend_flags(command, "CPPFLAGS", handover.compile_flags);
  ProcessResult result = tool.start(command);
  const Path made = sets_up && folder.empty() && result.succeeded() ? configured_folder(arguments) : Path();
  if (made.empty()) return result;
  if (add_flags_for_project(session.machine(), toolchain, made, command)) {
    // Meson reads the variables only when it starts afresh. `--wipe` would also delete the user's files in the folder.
    std::error_code ignored;
    std::filesystem::remove(made / k_meson_core_data, ignored);
    result = tool.start(command);
  }
  std::vector<Finding> warnings =
      name_real_folders(session.machine(), toolchain, made, "meson-info/intro-installed.json");
  if (toolchain.cuda_compiler == CudaCompiler::clang && read_meson_toolchain(made)) {
    warnings.push_back({code::compiler_unproved, Severity::warning,
                        "Meson's `cuda` language knows only nvcc, so this folder builds with nvcc and not with Clang",
                        "for a proof of that, add `--compiler nvcc`"});
  }
  if (!warnings.empty()) tool.report({toolchain, warnings});
  return result;
}

}  // namespace cudapick
