#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <random>

#include "codec/encoding.hpp"
#include "fake_machine.hpp"
#include "handover/activation.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "resolve/architectures.hpp"
#include "session/snapshot.hpp"

namespace cudapick {
namespace {

template <class Property>
void check(int cases, Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 20270102;
  parameters.maxSuccess = cases;
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, silent);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

int below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }

/// A random machine and request, with trials whose outcome depends on the pair alone.
struct Scenario {
  FakeMachine machine;
  Request request;
  std::string cuda;
  int arch = 0;
  bool with_nccl = false;
  int salt = below(1000);

  Scenario() {
    int order = 0;
    const auto origin = [&](const char* pin) {
      const int kind = below(8);
      ++order;
      return kind == 0 ? variable(pin + std::to_string(order), order)
                       : (kind < 3 ? Origin{Rank::search_path, order, "PATH"} : k_elsewhere);
    };
    for (const char* version : {"11.8", "12.2", "12.4", "12.9", "13.1"}) {
      if (below(3) != 0) machine.cuda(version, origin("CUDA_"));
    }
    machine.gcc(std::to_string(10 + below(6)) + ".9", k_default_compiler);
    for (const char* version : {"11.3", "12.2", "13.3", "14.2"}) {
      const bool is_new = version_of(version).major() != machine.inventory.compilers[0].version.major();
      if (is_new && below(2) == 0)
        machine.gcc(version, below(12) == 0 ? variable("CUDAHOSTCXX", ++order) : k_elsewhere);
    }
    for (const int major : {11, 12, 13}) {
      if (below(2) == 0) machine.library("nccl", "2.27.3", major, origin("NCCL_"));
    }
    if (below(3) == 0) machine.gpu(below(2) == 0 ? 61 : 90, below(2) == 0 ? "12.4" : "13.0");
    if (below(3) == 0) request.set("cuda", cuda = Strings{"12", ">=12.4", "<13"}.at(below(3)));
    if (below(3) == 0) request.set("arch", std::to_string(arch = below(2) == 0 ? 61 : 120));
    with_nccl = below(2) == 0;
    if (with_nccl) request.set("with", "nccl");
  }

  [[nodiscard]] Verdict verdict(const Toolkit& toolkit, const Compiler& host) const {
    const char digit = digest(formatted("{} {} {}", salt, toolkit.version, host.version))[0];
    return digit < '3' ? Verdict::fails : (digit < '5' ? Verdict::limited : Verdict::works);
  }

  [[nodiscard]] Prover prover() const {
    return [this](Toolchain& toolchain) {
      return TrialResult{.verdict = verdict(toolchain.toolkit, toolchain.host), .code = code::trial_failed};
    };
  }

  /// The strongest variable pins, among the parts that the flags leave.
  template <class Kind, class Allowed>
  static bool keeps_pins(const Kind& part, const std::vector<Kind>& all, Allowed allowed) {
    return allowed(part) && std::ranges::none_of(all, [&](const Kind& other) {
             return allowed(other) && other.origin().rank == Rank::variable && other.origin() < part.origin();
           });
  }

  /// Every rule that a working set must meet, stated apart from the resolver.
  [[nodiscard]] bool is_valid(const Toolkit& toolkit, const Compiler& host, const Library* nccl) const {
    const Inventory& all = machine.inventory;
    const auto in_range = [&](const Toolkit& one) {
      return cuda.empty() || VersionRange::parse(cuda)->contains(one.version);
    };
    const auto any = [](const Part&) { return true; };
    return keeps_pins(toolkit, all.toolkits, in_range) && keeps_pins(host, all.compilers, any) &&
           host.version.major() <= toolkit.gcc.highest && (arch == 0 || has(toolkit.architectures, arch)) &&
           verdict(toolkit, host) != Verdict::fails &&
           (!with_nccl || (nccl != nullptr && keeps_pins(*nccl, all.libraries, any) &&
                           nccl->cuda.major() == toolkit.version.major()));
  }

  [[nodiscard]] bool brute_force_finds_a_set() const {
    for (const Toolkit& toolkit : machine.inventory.toolkits) {
      for (const Compiler& host : machine.inventory.compilers) {
        const auto fits = [&](const Library& nccl) { return is_valid(toolkit, host, &nccl); };
        if (is_valid(toolkit, host, nullptr) || std::ranges::any_of(machine.inventory.libraries, fits)) return true;
      }
    }
    return false;
  }
};

std::string essence(const Answer& answer) { return answer.toolchain ? encode(*answer.toolchain) : outcome(answer); }

TEST(ChooseProperty, TheAnswerMeetsEveryConstraintAndExistsWheneverOneDoes) {
  check(600, [] {
    const Scenario scenario;
    const Answer answer = scenario.machine.pick(scenario.request, scenario.prover());
    RC_ASSERT(answer.toolchain.has_value() == scenario.brute_force_finds_a_set());
    if (!answer.toolchain) return;
    const Toolchain& chosen = *answer.toolchain;
    RC_ASSERT(
        scenario.is_valid(chosen.toolkit, chosen.host, chosen.libraries.empty() ? nullptr : chosen.libraries.data()));
  });
}

TEST(ChooseProperty, TheOrderOfDiscoveryDoesNotMatter) {
  check(300, [] {
    const Scenario scenario;
    FakeMachine shuffled = scenario.machine;
    std::mt19937 random(scenario.salt);
    std::ranges::shuffle(shuffled.inventory.toolkits, random);
    std::ranges::shuffle(shuffled.inventory.compilers, random);
    std::ranges::shuffle(shuffled.inventory.libraries, random);
    RC_ASSERT(essence(shuffled.pick(scenario.request, scenario.prover())) ==
              essence(scenario.machine.pick(scenario.request, scenario.prover())));
  });
}

TEST(ChooseProperty, TheNarrowSearchAgreesWithTheWideOne) {
  check(600, [] {
    const Scenario scenario;
    Inventory likely = scenario.machine.inventory;
    const auto is_stray = [](const Part& part) { return part.origin().rank == Rank::other; };
    std::erase_if(likely.toolkits, is_stray);
    std::erase_if(likely.compilers, is_stray);
    std::erase_if(likely.libraries, is_stray);
    const auto first = choose_first(likely, parse_needs(scenario.request), scenario.prover());
    if (first) RC_ASSERT(essence(*first) == essence(scenario.machine.pick(scenario.request, scenario.prover())));
  });
}

TEST(ChooseProperty, AReplayedSnapshotGivesTheSameAnswer) {
  const ScratchFolder scratch({});
  check(100, [&] {
    const Scenario scenario;
    write_file(scratch.path() / "snapshot.json", write_snapshot(scenario.machine.inventory, {}));
    const Answer replayed =
        choose(read_snapshot(scratch.path() / "snapshot.json"), parse_needs(scenario.request), leave_unproved);
    RC_ASSERT(encode(replayed) == encode(scenario.machine.pick(scenario.request)));
  });
}

TEST(ActivationProperty, UndoingGivesTheEnvironmentBack) {
  const auto list = [] {
    Strings entries(1 + below(5));
    for (std::string& entry : entries) entry = Strings{"/a", "/b", "/c d", "", "/e"}.at(below(5));
    return joined(entries, ":");
  };
  check(500, [&] {
    Environment own;
    Handover handover;
    for (const char* name : {"PATH", "CPATH", "CUDA_HOME"}) {
      if (below(3) != 0) own[name] = list();
      if (below(4) != 0)
        handover.variables.push_back(
            {name, below(5) == 0 ? std::nullopt : std::optional(list()), name[1] == 'U' ? '\0' : ':'});
    }
    RC_ASSERT(deactivated(activated(own, handover, {})).environment == own);
  });
}

}  // namespace
}  // namespace cudapick
