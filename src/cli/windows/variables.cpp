#include "cli/command.hpp"
#include "handover/windows/developer_shell.hpp"

namespace cudapick::cli {
namespace {

int print_variables(Invocation& invocation) {
  invocation.console.answer(windows::variables_report(process_environment()));
  return 0;
}

const Registration k_variables({.name = "__variables", .run = print_variables});

}  // namespace
}  // namespace cudapick::cli
