#include "doctor/windows/vs_integration.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "discover/windows/places.hpp"
#include "discover/windows/visual_studio.hpp"
#include "doctor/windows/undoable_copy.hpp"
#include "os/windows/process.hpp"
#include "resolve/fit.hpp"
#include "resolve/pins.hpp"
#include "resolve/ranking.hpp"

namespace cudapick::windows {
namespace {

/// What one of MSBuild's folders lacks of one toolkit's files.
struct Gap {
  VisualStudio studio;
  const Toolkit* toolkit = nullptr;
  Path folder;
  /// All of the toolkit's, if it has any.
  std::vector<Path> sources;
  Strings missing;
  Strings outdated;
};

std::string props_name(const Toolkit& toolkit) { return formatted("CUDA {}.props", toolkit.version.release()); }

Path folder_for(const Compiler& toolset) { return customizations_folder(toolset.studio, toolset.version); }

/// A toolset for each folder that MSBuild may read, of those that `is_wanted` picks.
std::vector<Compiler> msbuild_toolsets(const Examination& examination,
                                       const std::function<bool(const Compiler&)>& is_wanted = nullptr) {
  std::vector<Compiler> toolsets;
  for (const Compiler& compiler : examination.inventory.compilers) {
    if (compiler.family != Family::msvc || !compiler.defects.empty() || (is_wanted && !is_wanted(compiler))) continue;
    if (has_msbuild_targets(*examination.machine, compiler) && !has(mapped(toolsets, folder_for), folder_for(compiler)))
      toolsets.push_back(compiler);
  }
  return toolsets;
}

/// One for each release. `--cuda` narrows them, and a variable does not.
std::vector<const Toolkit*> toolkits_in(const Examination& examination) {
  auto toolkits = examination.needs.toolkits.empty() ? pointers_to(examination.inventory.toolkits)
                                                     : pinned_toolkits(examination.inventory, examination.needs).parts;
  sort_toolkits(toolkits);
  std::stable_partition(toolkits.begin(), toolkits.end(),
                        [](const Toolkit* toolkit) { return !toolkit->msbuild_dir.empty(); });
  std::vector<Version> releases;
  std::erase_if(toolkits, [&](const Toolkit* toolkit) {
    if (!toolkit->defects.empty() || has(releases, toolkit->version.release())) return true;
    releases.push_back(toolkit->version.release());
    return false;
  });
  return toolkits;
}

/// CMake takes the highest release that it finds, so a toolkit is kept out of a folder whose toolsets cannot compile
/// it.
std::vector<Compiler> toolsets_for(const Toolkit& toolkit, const Examination& examination) {
  auto fitting = msbuild_toolsets(examination, [&](const Compiler& one) { return !host_misfit(toolkit, one); });
  if (!fitting.empty() || examination.inventory.toolkits.size() > 1) return fitting;
  return msbuild_toolsets(examination, [](const Compiler& one) { return one.version == one.studio.default_toolset; });
}

Gap compare(Machine& machine, const Compiler& toolset, const Toolkit& toolkit) {
  Gap gap{toolset.studio, &toolkit, folder_for(toolset), machine.children(toolkit.msbuild_dir)};
  std::erase_if(gap.sources, [&](const Path& file) { return !machine.is_file(file); });
  // CMake and MSBuild go by the props file, so the others must be there before it is.
  std::stable_partition(gap.sources.begin(), gap.sources.end(),
                        [&](const Path& file) { return file.filename() != props_name(toolkit); });
  for (const Path& source : gap.sources) {
    const auto present = machine.read(gap.folder / source.filename());
    if (present != machine.read(source)) (present ? gap.outdated : gap.missing).push_back(source.filename().string());
  }
  if (gap.sources.empty() && !machine.is_file(gap.folder / props_name(toolkit))) gap.missing = {props_name(toolkit)};
  return gap;
}

std::vector<Gap> gaps_in(const Examination& examination) {
  std::vector<Gap> gaps;
  for (const Toolkit* toolkit : toolkits_in(examination)) {
    for (const Compiler& toolset : toolsets_for(*toolkit, examination)) {
      Gap gap = compare(*examination.machine, toolset, *toolkit);
      if (!gap.missing.empty() || !gap.outdated.empty()) gaps.push_back(std::move(gap));
    }
  }
  return gaps;
}

Finding finding_of(const Gap& gap, const Examination& examination) {
  Machine& machine = *examination.machine;
  const Toolkit& toolkit = *gap.toolkit;
  const bool has_none = gap.missing.size() >= gap.sources.size();
  const auto& chosen = examination.answer.toolchain;
  const bool matters =
      !has_none || !chosen || chosen->toolkit.root == toolkit.root || integrated_releases(machine, gap.folder).empty();
  const char* const partly = gap.missing.empty() ? "outdated" : "only some of the";
  Finding finding{code::vs_integration_missing,
                  matters ? Severity::error : Severity::warning,
                  formatted("{} at {} has {} MSBuild files for {}", gap.studio.name, gap.studio.root,
                            has_none ? "no" : partly, title(toolkit)),
                  "`cudapick doctor --fix` copies them; `cudapick run -- cmake ...` needs no copy",
                  {"its folder is " + gap.folder.string()}};
  if (!has_none && !gap.missing.empty()) finding.details.push_back("missing: " + joined(gap.missing, ", "));
  if (!gap.outdated.empty()) finding.details.push_back("unlike the toolkit's: " + joined(gap.outdated, ", "));
  const Path obsolete = system_folder(machine, "PROGRAMFILES(X86)", "Program Files (x86)") /
                        R"(MSBuild\Microsoft.Cpp\v4.0\BuildCustomizations)";
  if (machine.is_file(obsolete / props_name(toolkit)))
    finding.details.push_back(formatted("the copy in {} is read only by Visual Studio 2015 and older", obsolete));
  if (std::ranges::any_of(copy_records(gap.folder), [](const CopyRecord& record) { return !record.is_complete; }))
    finding.details.emplace_back("an earlier repair was cut short");
  if (gap.sources.empty()) {
    finding.severity = toolkit.is_classic ? finding.severity : Severity::note;
    finding.remedy = toolkit.is_classic ? "run NVIDIA's installer again with Visual Studio Integration ticked, or use "
                                          "the Ninja generator"
                                        : "this toolkit ships none, so use the Ninja generator, as `cudapick run` does";
  }
  return finding;
}

/// No copy of files helps a build that takes the default toolset, when the toolkit needs another.
std::optional<Finding> default_toolset_fault(const Examination& examination) {
  if (!examination.answer.toolchain) return std::nullopt;
  const Toolkit& toolkit = examination.answer.toolchain->toolkit;
  const Compiler& host = examination.answer.toolchain->host;
  for (const Compiler& usual : examination.inventory.compilers) {
    if (usual.studio.root != host.studio.root || usual.version != host.studio.default_toolset) continue;
    const auto misfit = host_misfit(toolkit, usual);
    if (!misfit) continue;
    return Finding{misfit->code, Severity::warning,
                   formatted("{} builds with {} unless it is told otherwise, but {}", host.studio.name, title(usual),
                             misfit->message),
                   formatted("build with `cudapick run -- COMMAND`, or give CMake `-T {},version={}`",
                             platform_toolset(host.version), host.version)};
  }
  return std::nullopt;
}

std::vector<Finding> findings(const Examination& examination) {
  if (examination.machine == nullptr) return {};
  auto found = mapped(gaps_in(examination), [&](const Gap& gap) { return finding_of(gap, examination); });
  const auto installed = mapped(examination.inventory.toolkits, [](const Toolkit& toolkit) {
    return toolkit.defects.empty() ? toolkit.version.release() : Version{};
  });
  if (const auto fault = default_toolset_fault(examination)) found.push_back(*fault);
  for (const Compiler& toolset : msbuild_toolsets(examination)) {
    const Path folder = folder_for(toolset);
    const std::vector<Version> releases = integrated_releases(*examination.machine, folder);
    if (releases.empty() || has(installed, releases.back())) continue;
    found.push_back(
        {code::vs_integration_missing, Severity::warning,
         formatted("CMake would take CUDA {} in {}, but that toolkit is gone", releases.back(), toolset.studio.name),
         formatted("delete its files from {}, or build under `cudapick run`", folder)});
  }
  return found;
}

/// An elevated shell may be another account's, with none of this one's variables, so paths are spelled out.
std::function<void()> with_refusals(std::function<void()> change, const Path& program, const Strings& arguments) {
  return [change = std::move(change), program, arguments] {
    try {
      change();
    } catch (const std::system_error& error) {
      Finding finding{code::cannot_write, Severity::error, formatted("cannot change {}", trimmed(error.what())),
                      "close Visual Studio and any running build, and try again"};
      if (error.code() == std::errc::permission_denied) {
        const auto in_quotes = [](const std::string& word) {
          return Path(word).is_absolute() ? "'" + replaced(word, "'", "''") + "'" : word;
        };
        finding.code = code::access_denied;
        finding.remedy = "run one of those in a shell that was started with \"Run as administrator\"";
        finding.details = {
            formatted("PowerShell:  & {} {}", in_quotes(program.string()), joined(mapped(arguments, in_quotes), " ")),
            formatted("cmd:         \"{}\" {}", program, command_line(arguments))};
      }
      throw Error(finding);
    }
  };
}

std::vector<Repair> repairs(const Examination& examination) {
  std::vector<Gap> gaps = gaps_in(examination);
  std::erase_if(gaps, [](const Gap& gap) { return gap.sources.empty(); });
  return mapped(gaps, [&](const Gap& gap) {
    Repair repair{formatted("copy the MSBuild files of {} into {}", title(*gap.toolkit), gap.studio.name),
                  {formatted("from {}", gap.toolkit->msbuild_dir), formatted("to   {}", gap.folder)}};
    for (const std::string& name : gap.missing) repair.plan.push_back("add " + name);
    for (const std::string& name : gap.outdated) repair.plan.push_back("replace, and keep for --undo, " + name);
    Strings again = {"doctor", "--fix", "--yes"};
    if (std::ranges::all_of(gaps, [&](const Gap& other) { return other.toolkit == gap.toolkit; }))
      append(again, {"--cuda", gap.toolkit->root.string()});
    repair.apply = with_refusals([sources = gap.sources, folder = gap.folder] { copy_undoably(sources, folder); },
                                 examination.machine->program(), again);
    return repair;
  });
}

std::vector<Repair> undoings(const Examination& examination) {
  std::vector<Repair> found;
  for (const Compiler& toolset : msbuild_toolsets(examination)) {
    for (const CopyRecord& record : copy_records(folder_for(toolset))) {
      found.push_back({"take back a repair of " + toolset.studio.name, describe_undoing(record),
                       with_refusals([record] { undo_copy(record); }, examination.machine->program(),
                                     {"doctor", "--undo", "--yes"})});
    }
  }
  return found;
}

}  // namespace

Check vs_integration_check() { return {findings, repairs, undoings}; }

}  // namespace cudapick::windows
