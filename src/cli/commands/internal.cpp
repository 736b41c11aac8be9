#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "cli/command.hpp"
#include "discover/compilers.hpp"
#include "discover/driver.hpp"
#include "discover/library_probe.hpp"

// Commands that cudapick's own probes and launchers call.
namespace cudapick::cli {
namespace {

int ask_library(Invocation& invocation) {
  invocation.console.answer(ask_loaded_library(library_kind(invocation.operands[0]), invocation.operands[1]));
  return 0;
}

int ask_driver(Invocation& invocation) {
  invocation.console.answer(ask_loaded_driver(invocation.operands[0]));
  return 0;
}

/// Prints the compiler that a build named with -ccbin, and succeeds, if the launcher should use it.
int consider_host(Invocation& invocation) {
  Session session = invocation.session(Inheritance::whole);
  const std::string& asked = invocation.operands[1];
  const Compiler compiler = examine_named_compiler(session.machine(), asked);
  // One that cudapick cannot judge, such as a cross compiler, is the build's own business.
  const bool is_beyond_us =
      !compiler.defects.empty() && has(std::array{code::cross_compiler, code::probe_failed}, compiler.defects[0].code);
  if (!is_beyond_us) {
    const Origin origin{Rank::command, 0, "-ccbin"};
    const Answer answer =
        session.pick(Request{}.set("cuda", invocation.operands[0], origin).set("host", asked, origin));
    if (!answer.toolchain || answer.toolchain->verdict != Verdict::works) return 1;
  }
  invocation.console.answer(compiler.cxx.string() + "\n");
  return 0;
}

const Registration k_library(
    {.name = "__ask-library", .operands = "NAME FILE", .fewest_operands = 2, .most_operands = 2, .run = ask_library});
const Registration k_driver(
    {.name = "__ask-driver", .operands = "FILE", .fewest_operands = 1, .most_operands = 1, .run = ask_driver});
const Registration k_host(
    {.name = "__host", .operands = "NVCC COMPILER", .fewest_operands = 2, .most_operands = 2, .run = consider_host});

}  // namespace
}  // namespace cudapick::cli
