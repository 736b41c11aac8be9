#include "builds/build_tool.hpp"
#include "handover/survey.hpp"
#include "handover/view.hpp"
#include "os/system.hpp"

namespace cudapick {

std::optional<ProcessResult> run_python(Session& session, const BuildTool& tool) {
  if (k_on_windows) return std::nullopt;
  const Answer answer = session.pick();
  // A refusal is not remembered, so the caller's own pick would repeat its trials.
  if (!answer.toolchain) {
    tool.report(answer);
    return ProcessResult{Ending::exited, 1};
  }
  const Path& view = answer.toolchain->handover.view;
  if (view.empty() || wrong_default_folder(session.machine(), answer.toolchain->toolkit).empty()) return std::nullopt;

  tool.report(answer);
  Command command{{tool.program.string()}, session.environment_for(*answer.toolchain, session.request())};
  append(command.arguments, tool.arguments);
  // setuptools puts these ahead of an extension's own folders.
  prepend_flags(command, "CPPFLAGS", {"-I" + (view / k_view_first_headers).string()});
  prepend_flags(command, "LDFLAGS", {"-L" + (view / "lib").string()});
  return tool.start(command);
}

}  // namespace cudapick
