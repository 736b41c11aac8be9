#include <set>

#include "catalog/titles.hpp"
#include "cli/command.hpp"
#include "codec/json.hpp"
#include "resolve/fit.hpp"
#include "resolve/ranking.hpp"
#include "session/snapshot.hpp"

namespace cudapick::cli {
namespace {

std::string sources_of(const Part& part) {
  Strings sources;
  for (const Origin& origin : part.origins) {
    if (origin.via == Via::default_root) {
      add_once(sources, "the default");
    } else if (origin.via != Via::folder) {
      add_once(sources, origin.source);
    }
  }
  return joined(sources, ", ");
}

std::string state_of(const Part& part, const std::string& when_sound) {
  const auto defects = combined_defects(part);
  return defects ? "broken: " + defects->message : when_sound;
}

std::vector<const Compiler*> admitted_by(const Toolkit& toolkit, const std::vector<const Compiler*>& compilers) {
  if (!toolkit.defects.empty()) return {};
  return filtered(compilers, [&](const Compiler* compiler) { return !host_misfit(toolkit, *compiler); });
}

std::string describe_admitted(const Toolkit& toolkit, const std::vector<const Compiler*>& compilers) {
  std::map<Family, std::set<int>> majors;
  for (const Compiler* compiler : admitted_by(toolkit, compilers))
    majors[compiler->family].insert(compiler->version.major());
  Strings families;
  for (const auto& [family, numbers] : majors) {
    if (family != Family::other)
      families.push_back(title(family) + " " + joined(mapped(numbers, [](int n) { return std::to_string(n); }), ", "));
  }
  if (!families.empty()) return "admits " + joined(families, "; ");
  return toolkit.gcc.highest ? formatted("admits none of these compilers; GCC up to {}", *toolkit.gcc.highest)
                             : "admits none of these compilers";
}

std::string as_json(const Inventory& inventory, const std::vector<const Toolkit*>& toolkits,
                    const std::vector<const Compiler*>& compilers) {
  // Written a toolkit at a time, since a cluster has many, each with many compilers.
  std::string text = "{\"schema\": 1,\n \"toolkits\": [";
  for (const Toolkit* toolkit : toolkits) {
    Json entry = *toolkit;
    entry["admits"] = mapped(admitted_by(*toolkit, compilers), &Compiler::cxx);
    text += (toolkit == toolkits.front() ? "\n  " : ",\n  ") + json_text(entry, -1);
  }
  const Json rest = {{"compilers", mapped(compilers, [](const Compiler* compiler) { return *compiler; })},
                     {"libraries", inventory.libraries},
                     {"driver", inventory.driver},
                     {"findings", inventory.findings}};
  return text + "]," + json_text(rest, 1).substr(1) + "\n";
}

int list(Invocation& invocation) {
  Console& console = invocation.console;
  const Inventory inventory =
      invocation.has("from") ? read_snapshot(invocation.value("from")) : invocation.session().inventory();
  auto toolkits = pointers_to(inventory.toolkits);
  auto compilers = pointers_to(inventory.compilers);
  sort_toolkits(toolkits);
  sort_hosts(compilers, inventory.project_compiler);
  if (invocation.has("json")) {
    console.answer(as_json(inventory, toolkits, compilers));
    return 0;
  }
  const auto section = [&](const char* heading, const std::vector<Strings>& rows) {
    console.answer(formatted("{}\n  {}\n", console.paint(Stream::output, Style::bold, heading),
                             rows.empty() ? "none" : Console::printable(joined(aligned(rows), "\n  "))));
  };
  section("Toolkits", mapped(toolkits, [&](const Toolkit* toolkit) {
            return Strings{toolkit->version.text(), toolkit->root.string(), sources_of(*toolkit),
                           state_of(*toolkit, describe_admitted(*toolkit, compilers))};
          }));
  section("Host compilers", mapped(compilers, [](const Compiler* compiler) {
            return Strings{
                title(*compiler), compiler->cxx.string(), sources_of(*compiler),
                state_of(*compiler, compiler->wrapper.empty() ? "" : "behind " + compiler->wrapper.string())};
          }));
  section("Libraries", mapped(inventory.libraries, [](const Library& library) {
            return Strings{title(library), (library.file.empty() ? library.prefix : library.file).string(),
                           sources_of(library), state_of(library, formatted("for CUDA {}", library.cuda.major()))};
          }));
  std::vector<Strings> hardware;
  if (inventory.driver) {
    hardware = mapped(inventory.driver->gpus, [](const Gpu& gpu) {
      return Strings{formatted("sm_{}", gpu.architecture), gpu.name};
    });
    hardware.push_back({"driver", formatted("supports CUDA {}", inventory.driver->cuda)});
  }
  section("GPUs", hardware);
  console.report(inventory.findings);
  return 0;
}

const Registration k_list({
    .name = "list",
    .order = 30,
    .summary = "Show every toolkit, compiler, library and GPU, broken installs included",
    .picks = true,
    .options = {json_option(), from_option()},
    .examples = {{"cudapick list", "this machine"},
                 {"cudapick list --from report.json", "the machine in a bug report"}},
    .run = list,
});

}  // namespace
}  // namespace cudapick::cli
