#include "steer/architectures.hpp"

#include "model/architecture_spelling.hpp"
#include "steer/job.hpp"

namespace cudapick {
namespace {

/// One piece of code that a command asks for, such as `sm_86` from `compute_80`.
struct CodeTarget {
  std::string source;
  /// `sm`, `compute` or `lto`.
  std::string form;
  int number = 0;
  std::string variant;

  [[nodiscard]] std::string name() const { return formatted("{}_{}{}", form, number, variant); }
  [[nodiscard]] std::string flag() const { return formatted("-gencode=arch={},code={}", source, name()); }
};

struct OwnTargets {
  std::vector<CodeTarget> targets;
  /// `all`, `all-major` or `native`.
  std::string group;
  std::vector<const Argument*> arguments;
  /// A value was not understood, so nvcc is left to judge it.
  bool is_unreadable = false;
};

void add_target(OwnTargets& own, const std::string& source, const std::string& code) {
  static const Pattern k_code(R"((sm|compute|lto)_(\d{2,3})([af]?))");
  const auto parts = k_code.match(code);
  own.is_unreadable = own.is_unreadable || !parts;
  if (parts) own.targets.push_back({source, (*parts)[0], parse_number((*parts)[1]).value_or(0), (*parts)[2]});
}

OwnTargets own_targets(const CommandLine& command) {
  OwnTargets own;
  Strings codes;
  for (const Argument& argument : command.arguments()) {
    if (argument.option != "-gencode" && argument.option != "-arch" && argument.option != "-code") continue;
    own.arguments.push_back(&argument);
    if (argument.option == "-code") append(codes, nvcc_list(argument.value));
    if (argument.option != "-gencode") continue;
    const Strings pieces = split(argument.value, ",[]\"=\\ ");
    own.is_unreadable = own.is_unreadable || pieces.size() < 4 || pieces[0] != "arch";
    for (size_t index = 3; index < pieces.size(); ++index) add_target(own, pieces[1], pieces[index]);
  }
  const std::string arch = cleaned(command.value("-arch"));
  if (arch.empty()) {
    own.is_unreadable = own.is_unreadable || !codes.empty();
  } else if (!contains(arch, "_")) {
    own.group = arch;
  } else {
    const std::string source = "compute" + arch.substr(arch.find('_'));
    if (codes.empty()) codes = arch == source ? Strings{arch} : Strings{arch, source};
    for (const std::string& code : codes) add_target(own, source, code);
  }
  return own;
}

std::vector<CodeTarget> targets_for(const Architecture& architecture, const Strings& binary_forms) {
  std::vector<CodeTarget> targets;
  const auto add = [&](const std::string& form) {
    targets.push_back({"compute_" + architecture.name(), form, architecture.number, architecture.variant});
  };
  for (const std::string& form : architecture.sass ? binary_forms : Strings()) add(form);
  if (architecture.ptx) add("compute");
  return targets;
}

/// Machine code, or the intermediate form for a device link with LTO, or both, as the command has them.
Strings binary_forms_of(const std::vector<CodeTarget>& targets) {
  Strings forms;
  for (const CodeTarget& target : targets) {
    if (target.form != "compute") add_once(forms, target.form);
  }
  return forms.empty() ? Strings{"sm"} : forms;
}

/// The command's own targets that stay, and those that it lacks. Empty when none of the asked architectures suits it.
std::vector<CodeTarget> governed(const std::vector<CodeTarget>& own, const std::vector<Architecture>& asked) {
  std::vector<CodeTarget> result = filtered(own, [&](const CodeTarget& target) {
    // nvcc refuses `100` beside `100f`, which runs wherever that does.
    return std::ranges::any_of(asked, [&](const Architecture& one) {
      return one.number == target.number && !(one.variant == "f" && target.variant.empty());
    });
  });
  // A file may need the features of its lowest architecture, and one for `90a` alone compiles for nothing else.
  int lowest = 0;
  if (!own.empty()) lowest = std::ranges::min(own, {}, &CodeTarget::number).number;
  const bool is_specific =
      !own.empty() && std::ranges::all_of(own, [](const CodeTarget& one) { return !one.variant.empty(); });
  for (const Architecture& architecture : asked) {
    if (architecture.number < lowest || is_specific) continue;
    for (const CodeTarget& wanted : targets_for(architecture, binary_forms_of(own))) {
      const auto serves = [&](const CodeTarget& one) {
        return one.form == wanted.form && one.number == wanted.number &&
               (wanted.variant.empty() || one.variant == wanted.variant);
      };
      if (std::ranges::none_of(result, serves)) result.push_back(wanted);
    }
  }
  return result;
}

std::set<std::string> architecture_names(const std::vector<CodeTarget>& targets) {
  std::set<std::string> names;
  for (const CodeTarget& target : targets) names.insert(formatted("sm_{}{}", target.number, target.variant));
  return names;
}

void note_changes(const OwnTargets& own, const std::vector<CodeTarget>& result, Notes& notes) {
  const std::set<std::string> before = architecture_names(own.targets);
  const std::set<std::string> after = architecture_names(result);
  if (!own.group.empty()) notes.dropped.insert("-arch=" + own.group);
  std::ranges::set_difference(before, after, std::inserter(notes.dropped, notes.dropped.end()));
  if (!own.arguments.empty()) std::ranges::set_difference(after, before, std::inserter(notes.added, notes.added.end()));
}

/// When it compiles, nvcc refuses `-dlto` beside `-gencode`, and takes `lto_` targets in its place.
void spell_out_lto(CommandLine& command, std::vector<CodeTarget>& targets) {
  for (const Argument& argument : command.arguments()) {
    if (argument.option == "-dlto" || argument.option == "-lto") command.remove(argument);
  }
  for (CodeTarget& target : targets) {
    if (target.form == "sm") target.form = "lto";
  }
}

}  // namespace

void steer_architectures(const Steering& steering, CommandLine& command, Notes& notes) {
  if (steering.architectures.empty()) return;
  const OwnTargets own = own_targets(command);
  if (own.is_unreadable || (!own.arguments.empty() && !steering.architectures_govern)) return;
  const auto is_known = [&](const CodeTarget& one) { return has(steering.known_architectures, one.number); };
  const bool can_stay = !own.targets.empty() && std::ranges::all_of(own.targets, is_known);
  // The driver compiles PTX for whichever GPU it finds.
  if (can_stay && command.has({"-ptx", "-optix-ir"})) return;

  std::vector<CodeTarget> targets = governed(own.targets, steering.architectures);
  if (targets.empty()) {
    notes.left.merge(architecture_names(own.targets));
    return;
  }
  if (mapped(targets, &CodeTarget::flag) == mapped(own.targets, &CodeTarget::flag) && own.group.empty()) return;
  const bool makes_one = command.has({"-ptx", "-cubin", "-optix-ir", "-ltoir", "-E"});
  const bool has_lto = command.has({"-dlto", "-lto"});
  const Job job = job_of(command);
  // Compiled and linked in one command, LTO can have only one architecture.
  const bool needs_shorthand = has_lto && job.has_cuda_sources && (job.links || makes_one);
  if (makes_one || needs_shorthand) targets.resize(1);
  note_changes(own, targets, notes);
  for (const Argument* argument : own.arguments) command.remove(*argument);
  if (needs_shorthand) {
    command.add_first({"-arch=" + targets[0].name()});
    return;
  }
  if (has_lto && job.has_cuda_sources) spell_out_lto(command, targets);
  command.add_first(mapped(targets, &CodeTarget::flag));
}

GpuModule images_made_by(const CommandLine& command) {
  const OwnTargets own = own_targets(command);
  GpuModule images;
  if (own.is_unreadable || !own.group.empty()) return images;
  for (const CodeTarget& target : own.targets) images.insert({target.number, target.variant, target.form == "compute"});
  return images;
}

}  // namespace cudapick
