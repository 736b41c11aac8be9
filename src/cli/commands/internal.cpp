#include "catalog/libraries.hpp"
#include "cli/command.hpp"
#include "discover/driver.hpp"
#include "discover/library_probe.hpp"

// Commands that cudapick's own probes call.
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

const Registration k_library(
    {.name = "__ask-library", .operands = "NAME FILE", .fewest_operands = 2, .most_operands = 2, .run = ask_library});
const Registration k_driver(
    {.name = "__ask-driver", .operands = "FILE", .fewest_operands = 1, .most_operands = 1, .run = ask_driver});

}  // namespace
}  // namespace cudapick::cli
