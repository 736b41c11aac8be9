#include "builds/python/lasting_choice.hpp"
#include "cli/command.hpp"
#include "cli/launch.hpp"

namespace cudapick::cli {
namespace {

PythonEnvironment environment_to_change(Session& session) {
  auto python = find_python(session.machine(), session.needs());
  // The system's Python serves every account and program, so it is changed only when it is named.
  const bool is_own = python && (python->is_chosen || python->folder != python->base_folder);
  if (!is_own || python->site_packages.empty()) {
    throw Error::bad_input("no Python environment is active, and there is no .venv here",
                           "activate one, or name it with `--python`");
  }
  return std::move(*python);
}

int attach(Invocation& invocation) {
  Session unchanged(invocation.request(), invocation.session_options(Inheritance::none));
  const PythonEnvironment python = environment_to_change(unchanged);
  // The framework must be this environment's own, and not that of the next which has one.
  invocation.options["python"] = {python.interpreter.string()};
  Session session = invocation.session(Inheritance::none);
  const Answer answer = session.pick();
  announce(invocation.console, answer);
  if (!answer.toolchain) return 1;

  std::optional<Framework> framework;
  if (const auto& name = session.needs().framework)
    framework = installed_framework(session.machine(), python, *find_framework_kind(name->value));
  const Path file = attach_choice(python, choice_module(session.machine(), *answer.toolchain, framework));
  invocation.console.say(Console::printable(
      formatted("Every Python that starts in {} now gets it, through {}; `cudapick detach` takes that back",
                python.folder, file.filename())));
  return 0;
}

int detach(Invocation& invocation) {
  Session session(invocation.request(), invocation.session_options(Inheritance::none));
  const PythonEnvironment python = environment_to_change(session);
  const char* outcome = detach_choice(python) ? "Took the toolchain out of" : "No toolchain is attached to";
  invocation.console.say(Console::printable(formatted("{} {}", outcome, python.folder)));
  return 0;
}

const Registration k_attach({
    .name = "attach",
    .order = 22,
    .summary = "Give the toolchain to every later Python of an environment",
    .picks = true,
    .examples = {{"cudapick attach --install --for torch", "for JIT builds, in scripts and notebooks"},
                 {"cudapick attach --python .venv --cuda 12.4", "without activating it"}},
    .run = attach,
});

const Registration k_detach({
    .name = "detach",
    .order = 23,
    .summary = "Take back what `attach` did",
    .options = {{"--python", "PATH", "The Python environment: its folder or its python"}},
    .examples = {{"cudapick detach", "in the active environment, or the nearest .venv"}},
    .run = detach,
});

}  // namespace
}  // namespace cudapick::cli
