#include "session/snapshot.hpp"

#include "cli/command.hpp"
#include "discover/c_libraries.hpp"
#include "os/user_files.hpp"

namespace cudapick::cli {
namespace {

int snapshot(Invocation& invocation) {
  Session session = invocation.session();
  Inventory inventory = session.inventory();
  inventory.system = with_c_libraries(session.machine(), inventory.system);
  append(inventory.settings, session.request().settings);
  const std::string text = write_snapshot(inventory, session.machine().environment());
  if (invocation.has("output")) {
    write_user_file(invocation.value("output"), text);
  } else {
    invocation.console.answer(text);
  }
  return 0;
}

const Registration k_snapshot({
    .name = "snapshot",
    .order = 80,
    .summary = "Describe this machine in one JSON file, for a bug report or for --target",
    .picks = true,
    .options = {{"-o,--output", "FILE", "Write it here instead of to standard output"}, json_option()},
    .examples = {{"cudapick snapshot > report.json", "only toolchain facts; no user name"},
                 {"cudapick --from report.json --cuda 12", "what that machine would pick"},
                 {"cudapick run --target server.json -- make", "build here for that machine"}},
    .run = snapshot,
});

}  // namespace
}  // namespace cudapick::cli
