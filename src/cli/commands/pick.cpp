#include "cli/answer_json.hpp"
#include "cli/answer_text.hpp"
#include "cli/command.hpp"
#include "resolve/choose.hpp"
#include "session/snapshot.hpp"
#include "session/targets.hpp"
#include "session/whole_request.hpp"

namespace cudapick::cli {
namespace {

int pick(Invocation& invocation) {
  Console& console = invocation.console;
  if (invocation.has("version")) {
    console.answer("cudapick " CUDAPICK_VERSION "\n");
    return 0;
  }
  Answer answer;
  if (invocation.has("from")) {
    if (invocation.has("install"))
      throw Error::bad_input("nothing can be installed on a snapshot's machine", "leave out --install or --from");
    const SessionOptions options = invocation.session_options(Inheritance::none);
    const Request request = with_described_targets(whole_request(invocation.request(), {}, Inheritance::none),
                                                   {options.environment}, options);
    answer = choose(read_snapshot(invocation.value("from")), parse_needs(request), leave_unproved);
  } else {
    Session session = invocation.session();
    answer = invocation.has("verbose") ? session.pick_among_all() : session.pick();
  }
  if (invocation.has("json")) {
    console.answer(answer_json(answer));
    return answer.toolchain ? 0 : 1;
  }
  if (answer.toolchain) console.answer(describe_toolchain(*answer.toolchain, console));
  if (invocation.has("verbose") && !answer.rejections.empty()) {
    const auto rows = mapped(answer.rejections, [](const Rejection& r) {
      return Strings{r.path.string(), r.title, r.reason};
    });
    console.answer(formatted("{}\n  {}\n", console.paint(Stream::output, Style::bold, "Not taken"),
                             Console::printable(joined(aligned(rows), "\n  "))));
  }
  console.report(answer.findings);
  return answer.toolchain ? 0 : 1;
}

const Registration k_pick({
    .summary = "Picks a CUDA toolkit, host compiler and libraries that work together, and proves it by compiling",
    .picks = true,
    .options = {json_option(),
                from_option(),
                {"-v,--verbose", "", "Also show every part that was not taken, and why"},
                {"-V,--version", "", "Print cudapick's version"}},
    .examples = {{"cudapick", "what would a build get here?"},
                 {"cudapick --install", "the same, fetching what is missing without root"},
                 {"cudapick run -- cmake -B build", "build with it"},
                 {"cudapick run --cuda 12.4 --with nccl -- make", "ask for an older toolkit, and an NCCL that fits"},
                 {"eval \"$(cudapick env)\"", "use it in this shell"}},
    .run = pick,
});

}  // namespace
}  // namespace cudapick::cli
