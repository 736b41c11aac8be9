#pragma once

#include "explain/diagnosis.hpp"

namespace cudapick {

/// A symptom on this machine.
struct SymptomContext {
  Machine& machine;
  const Inventory& inventory;
  const Symptom& symptom;
  const Mentions& mentions;
  const Needs& needs;
  /// The toolkit that the log names, or else the one that a build most likely gets. May be null.
  const Toolkit* toolkit = nullptr;

  /// Newest first.
  [[nodiscard]] std::vector<const Toolkit*> sound_toolkits() const;
  /// A path from the log; empty when it has none, or one whose mere reading would reach the network.
  [[nodiscard]] Path path_in_log(const std::string& fact) const;
};

/// What a look at the machine gave.
struct Advice {
  /// Sentences about this machine.
  Strings observations;
  /// Replaces the log's code, where the machine shows another cause.
  Code code;
  /// Replaces the catalogue's remedy.
  std::string remedy;
  /// The flags with which `cudapick run` might cure it, best first. Empty where a rebuild does not help.
  std::vector<Request> attempts = {Request{}};
  /// Also demanded of the proof, but not of the user's command.
  Request proof_only;
  /// A header that the C++ compiler must find by itself.
  std::string header;
  bool links_driver = false;
  /// A cure that needs no rebuild.
  std::optional<Cure> cure;
};

using Inspection = void (*)(const SymptomContext&, Advice&);
using Inspections = std::map<Code, Inspection>;

/// By code: for a toolchain that stops any build, one that lacks what this build demands, and a program that cannot
/// start.
const Inspections& build_inspections();
const Inspections& demand_inspections();
const Inspections& start_inspections();

/// Looks for an installed toolkit that has what the build missed.
void inspect_release(const SymptomContext& context, Advice& advice);

/// Finds the toolkit that the build used, and says which others that one hides.
SymptomContext with_toolkit(SymptomContext context, Strings& observations);

/// `CUDA 12.4 at /usr/local/cuda-12.4`
std::string located(const Toolkit& toolkit);

}  // namespace cudapick
