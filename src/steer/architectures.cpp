#include "steer/architectures.hpp"

#include "catalog/build_tools.hpp"
#include "handover/clang.hpp"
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
  /// The flag that names `all`, `all-major` or `native`.
  std::string group;
  std::vector<const Argument*> arguments;
  /// A value was not understood, so the compiler is left to judge it.
  bool is_unreadable = false;
};

void add_target(OwnTargets& own, const std::string& source, const std::string& code) {
  static const Pattern k_code(R"((sm|compute|lto)_(\d{2,3})([af]?))");
  const auto parts = k_code.match(code);
  own.is_unreadable = own.is_unreadable || !parts;
  if (parts) own.targets.push_back({source, (*parts)[0], parse_number((*parts)[1]).value_or(0), (*parts)[2]});
}

OwnTargets nvcc_targets(const CommandLine& command) {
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
    own.group = "-arch=" + arch;
  } else {
    const std::string source = "compute" + arch.substr(arch.find('_'));
    if (codes.empty()) codes = arch == source ? Strings{arch} : Strings{arch, source};
    for (const std::string& code : codes) add_target(own, source, code);
  }
  return own;
}

OwnTargets clang_targets(const CommandLine& command) {
  static const Pattern k_flag(R"(--(no-)?(?:offload|cuda-gpu)-arch=(.*))");
  OwnTargets own;
  Strings names;
  for (const Argument& argument : command.arguments()) {
    const auto flag = k_flag.match(argument.option);
    if (!flag) continue;
    own.arguments.push_back(&argument);
    for (const std::string& name : split((*flag)[1], ",")) {
      if (!(*flag)[0].empty())
        std::erase_if(names, [&](const std::string& earlier) { return name == earlier || name == "all"; });
      else if (name == "native")
        own.group = argument.option;
      else
        add_once(names, name);
    }
  }
  for (const std::string& name : names) add_target(own, replaced(name, "sm_", "compute_"), name);
  for (const std::string& name : names) {
    const std::string source = replaced(name, "sm_", "compute_");
    if (command.has({"--cuda-include-ptx=" + name, "--cuda-include-ptx=all"})) add_target(own, source, source);
  }
  return own;
}

OwnTargets own_targets(const CommandLine& command) {
  return command.dialect() == Dialect::nvcc ? nvcc_targets(command) : clang_targets(command);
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
  if (!own.group.empty()) notes.dropped.insert(own.group);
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

bool stops_at_device_code(const CommandLine& clang) {
  return clang.has({"--cuda-device-only", "--offload-device-only"});
}

bool makes_only_ptx(const CommandLine& command) {
  return command.has({"-ptx", "-optix-ir"}) || (stops_at_device_code(command) && command.has({"-S"}));
}

/// Leaves in `targets` those that the command now has.
void give_to_nvcc(CommandLine& command, std::vector<CodeTarget>& targets) {
  const bool makes_one = command.has({"-ptx", "-cubin", "-optix-ir", "-ltoir", "-E"});
  const bool has_lto = command.has({"-dlto", "-lto"});
  const Job job = job_of(command);
  // Compiled and linked in one command, LTO can have only one architecture.
  const bool needs_shorthand = has_lto && job.has_cuda_sources && (job.links || makes_one);
  if (makes_one || needs_shorthand) targets.resize(1);
  if (needs_shorthand) {
    command.add_first({"-arch=" + targets[0].name()});
    return;
  }
  if (has_lto && job.has_cuda_sources) spell_out_lto(command, targets);
  command.add_first(mapped(targets, &CodeTarget::flag));
}

void give_to_clang(CommandLine& command, std::vector<CodeTarget>& targets) {
  // Each architecture would be a file of its own.
  if (stops_at_device_code(command) && command.has({"-o"})) targets.resize(1);
  Strings flags;
  for (const CodeTarget& target : targets) {
    const Architecture architecture{target.number, target.variant, true, target.form == "compute"};
    for (const std::string& flag : clang_architecture_flags({architecture})) add_once(flags, flag);
    const Strings against = {"--no-cuda-include-ptx=all", "--no-cuda-include-ptx=sm_" + architecture.name()};
    for (const Argument& argument : command.arguments()) {
      if (architecture.ptx && has(against, argument.option)) command.remove(argument);
    }
  }
  command.add_first(flags);
}

}  // namespace

void steer_architectures(const Steering& steering, CommandLine& command, Notes& notes) {
  if (steering.architectures.empty()) return;
  const OwnTargets own = own_targets(command);
  if (own.is_unreadable || (!own.arguments.empty() && !steering.architectures_govern)) return;
  const auto is_known = [&](const CodeTarget& one) { return has(steering.known_architectures, one.number); };
  const bool can_stay = !own.targets.empty() && std::ranges::all_of(own.targets, is_known);
  // The driver compiles PTX for whichever GPU it finds.
  if (can_stay && makes_only_ptx(command)) return;

  std::vector<CodeTarget> targets = governed(own.targets, steering.architectures);
  const bool is_same = mapped(targets, &CodeTarget::flag) == mapped(own.targets, &CodeTarget::flag);
  if (!targets.empty() && is_same && own.group.empty()) return;
  // The build links Clang's relocatable device code by itself, once for each architecture of its own list.
  const bool is_tied = !own.targets.empty() && command.has({"-fgpu-rdc", "-fcuda-rdc"}) &&
                       architecture_names(targets) != architecture_names(own.targets);
  if (targets.empty() || is_tied) {
    notes.left.merge(architecture_names(own.targets));
    return;
  }
  for (const Argument* argument : own.arguments) command.remove(*argument);
  if (command.dialect() == Dialect::nvcc)
    give_to_nvcc(command, targets);
  else
    give_to_clang(command, targets);
  // CMake tries old architectures on Clang, which are not the project's.
  const std::vector<Path> outputs = job_of(command).outputs;
  if (outputs.empty() || !is_probe_output(outputs[0].generic_string())) note_changes(own, targets, notes);
}

GpuModule images_made_by(const CommandLine& command) {
  const OwnTargets own = own_targets(command);
  GpuModule images;
  if (own.is_unreadable || !own.group.empty()) return images;
  for (const CodeTarget& target : own.targets) {
    images.insert({target.number, target.variant, target.form == "compute"});
    // Clang before 19 adds PTX unasked.
    if (command.dialect() == Dialect::compiler) images.insert({target.number, target.variant, true});
  }
  return images;
}

}  // namespace cudapick
