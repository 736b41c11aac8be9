#include <set>

#include "catalog/runtime_libraries.hpp"
#include "catalog/titles.hpp"
#include "cli/command.hpp"
#include "codec/json.hpp"
#include "resolve/fit.hpp"
#include "resolve/ranking.hpp"
#include "runtime/cuda_packages.hpp"
#include "runtime/runtime_only.hpp"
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

/// The version, place and contents of what was installed only for running programs.
std::vector<Strings> runtime_rows(Session* session, const Inventory& inventory) {
  Machine* machine = session != nullptr ? &session->machine() : nullptr;
  std::map<std::pair<Path, int>, Strings> places;
  const auto python = session != nullptr ? find_python(*machine, session->needs()) : std::nullopt;
  std::vector<Path> files;
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (is_runtime_only(machine, toolkit) && toolkit.layout != Layout::wheels)
      append(files, machine->children(toolkit.root / "lib64"));
  }
  if (python && python->installer == PythonInstaller::conda) append(files, machine->children(python->folder / "lib"));
  const int major = cuda_major_of_names(mapped(files, [](const Path& file) { return file.filename().string(); }));
  for (const Path& file : files) {
    if (const auto name = parse_library_name(file.filename().string()))
      add_once(places[{file.parent_path(), major}], name->library->stem);
  }
  for (const WheelLibrary& library :
       python ? read_installation(*machine, *python).libraries : std::vector<WheelLibrary>()) {
    add_once(places[{library.file.parent_path().parent_path().parent_path(), library.cuda_major}],
             parse_library_name(library.file.filename().string()).value().library->stem);
  }
  return mapped(places, [](const auto& place) {
    const auto& [folder, cuda] = place.first;
    return Strings{cuda == 0 ? "unknown" : std::to_string(cuda), folder.string(), joined(place.second, ", ")};
  });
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
  std::optional<Session> session;
  if (!invocation.has("from")) session.emplace(invocation.session());
  const Inventory inventory = session ? session->inventory() : read_snapshot(invocation.value("from"));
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
                           is_runtime_only(session ? &session->machine() : nullptr, *toolkit)
                               ? "only for running: it has no nvcc"
                               : state_of(*toolkit, describe_admitted(*toolkit, compilers))};
          }));
  section("Host compilers", mapped(compilers, [](const Compiler* compiler) {
            return Strings{
                title(*compiler), compiler->cxx.string(), sources_of(*compiler),
                state_of(*compiler, compiler->wrapper.empty() ? "" : "behind " + compiler->wrapper.string())};
          }));
  section("Libraries", mapped(inventory.libraries, [](const Library& library) {
            const std::string fit = formatted("for CUDA {}", library.cuda.major());
            return Strings{title(library), (library.file.empty() ? library.prefix : library.file).string(),
                           sources_of(library),
                           is_runtime_only(library) ? fit + ", only for running" : state_of(library, fit)};
          }));
  if (const auto rows = runtime_rows(session ? &*session : nullptr, inventory); !rows.empty())
    section("Run-time libraries", rows);
  std::vector<Strings> hardware;
  if (inventory.driver) {
    hardware = mapped(inventory.driver->gpus, [](const Gpu& gpu) {
      return Strings{formatted("sm_{}", gpu.architecture), gpu.name};
    });
    const int status = inventory.driver->status;
    hardware.push_back({"driver", formatted("supports CUDA {}{}", inventory.driver->cuda,
                                            status == 0 ? "" : formatted("; cuInit gives {}", status))});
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
