#include "cli/answer_json.hpp"
#include "cli/command.hpp"
#include "cli/launch.hpp"
#include "export/format.hpp"
#include "os/user_files.hpp"

namespace cudapick::cli {
namespace {

Strings format_names() { return mapped(formats(), &Format::name); }

int emit(Invocation& invocation) {
  Console& console = invocation.console;
  const std::string name = checked_choice(invocation.operands[0], "format", format_names());
  const Format& format = *std::ranges::find(formats(), name, &Format::name);
  const std::string output = invocation.value("output");
  const bool has_file = invocation.has("output") && output != "-";
  if (has_file && output.empty()) throw Error::bad_input("-o names no file", "name one, or leave -o out");
  if (invocation.has("json") && !has_file)
    throw Error::bad_input("`emit` prints the settings on standard output", "add -o FILE, or use `cudapick --json`");

  Session session = invocation.session();
  const Answer answer = session.pick();
  if (!invocation.has("json")) announce(console, answer);
  if (answer.toolchain) {
    const Path file = has_file ? output_file(format, output) : Path();
    const Path project = destination_of(file.has_parent_path() ? file.parent_path() : ".");
    const Settings settings = settings_of(session.machine(), *answer.toolchain, format.extra, project);
    if (has_file) {
      write_format(format, settings, file);
      console.say(Console::printable(formatted("Wrote {}", file)));
    } else {
      console.answer(format.render(settings, ""));
    }
  }
  if (invocation.has("json")) console.answer(answer_json(answer));
  return answer.toolchain ? 0 : 1;
}

const Registration k_emit({
    .name = "emit",
    .order = 40,
    .summary = "Print the settings as a file for a build tool, an editor, a module system or CI",
    .operands = joined(format_names(), "|"),
    .fewest_operands = 1,
    .most_operands = 1,
    .operand_suggestions = format_names(),
    .picks = true,
    .options = {{"-o,--output", "FILE", "Write to this file or folder; what else the file holds is kept"},
                json_option()},
    .examples = {{"cudapick emit cmake-preset -o .", "then `cmake --preset cudapick`"},
                 {"cudapick emit clangd -o .", "CUDA in the editor"},
                 {"cudapick emit make --with nccl -o cuda.mk", "for `include cuda.mk`"}},
    .run = emit,
});

}  // namespace
}  // namespace cudapick::cli
