#include "request/lock_file.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "model/architecture_spelling.hpp"
#include "os/files.hpp"
#include "request/needs.hpp"

namespace cudapick {
namespace {

/// Ahead of every flag.
constexpr int k_lock_order = -1;

std::string toml_list(const Strings& items) { return items.empty() ? "[]" : "[\"" + joined(items, "\", \"") + "\"]"; }

/// A lock may have been loosened by hand, from 12.4.131 to 12.4. Then the pins sort it out.
bool rules_out(const VersionRange& asked, const VersionRange& locked) {
  const auto exact = Version::parse(locked.text());
  return exact && exact->parts.size() >= 3 && !asked.contains(*exact);
}

bool contradicts(const Setting& asked, const Request& lock) {
  const Setting* locked = lock.strongest(asked.key);
  if (asked.key == "cuda" && locked != nullptr) {
    const auto range = parse_toolkit_demand(asked);
    return range && rules_out(*range, parse_toolkit_demand(*locked).value_or(VersionRange{}));
  }
  if (asked.key == "host" && locked != nullptr) {
    const auto demand = parse_host_demand(asked);
    const HostDemand held = parse_host_demand(*locked).value_or(HostDemand{});
    return demand && (demand->family != held.family || rules_out(demand->versions, held.versions));
  }
  if (asked.key == "compiler" && locked != nullptr)
    return parse_needs({{asked}}).compiler.value().kind == CudaCompiler::nvcc;
  if (asked.key != "with") return false;
  const std::vector<LibraryNeed> held = parse_needs(lock).libraries;
  return std::ranges::any_of(parse_needs({{asked}}).libraries, [&](const LibraryNeed& need) {
    const auto copy = std::ranges::find(held, need.name, &LibraryNeed::name);
    return copy == held.end() || rules_out(need.versions, copy->versions) ||
           (need.is_static && !need.or_shared && !copy->is_static);
  });
}

}  // namespace

std::string lock_text(const Toolchain& toolchain, const Needs& needs) {
  const Compiler& host = toolchain.host;
  if (host.family == Family::other) {
    throw Error({code::lock_mismatch, Severity::error,
                 formatted("the host compiler {} is not GCC, Clang or MSVC, so a lock cannot name it", host.cxx),
                 "lock with `--host gcc` or `--host clang`"});
  }
  Strings libraries = mapped(toolchain.libraries, [](const Library& library) {
    return formatted("{}=={}{}", library.name, library.version, library.is_static ? ":static" : "");
  });
  std::ranges::sort(libraries);
  std::string text = formatted(
      "# Written by `cudapick lock`. `--locked` uses exactly these; `cudapick install --locked` fetches them.\n"
      "cuda = \"{}\"\nhost = \"{}-{}\"\nwith = {}\n",
      toolchain.toolkit.version, lowercase(title(host.family)), host.version, toml_list(libraries));

  if (toolchain.cuda_compiler == CudaCompiler::clang) text += formatted("compiler = \"clang-{}\"\n", host.version);
  // `native` describes this machine, not the project.
  if (needs.architectures && !needs.architectures->named.empty())
    text += formatted("arch = {}\n", toml_list(mapped(needs.architectures->named, flag_spelling)));
  if (needs.standard) text += formatted("std = {}\n", *needs.standard);
  return text;
}

Path lock_destination(const Path& folder) {
  const auto project = find_project_file(folder);
  return (project ? project->path.parent_path() : folder) / k_lock_file_name;
}

Path find_lock_file(const Path& folder, const std::optional<SettingsFile>& project) {
  std::vector<Path> places = folders_upwards(folder);
  if (project) places = {project->path.parent_path()};
  for (const Path& place : places) {
    if (file_status(place / k_lock_file_name).type == FileType::file) return place / k_lock_file_name;
  }
  return {};
}

std::vector<Setting> read_lock_file(const Path& file) {
  Request lock{read_settings_file(file).settings};
  for (const char* key : {"cuda", "host"}) {
    if (lock.strongest(key) == nullptr)
      throw Error::bad_input(formatted("{} lacks `{}`", file, key), "write it again with `cudapick lock`");
  }
  for (Setting& setting : lock.settings) {
    const bool is_version =
        setting.key == "cuda" || setting.key == "host" || setting.key == "with" || setting.key == "compiler";
    setting.origin.via = Via::lock_file;
    setting.origin.rank = is_version ? Rank::flag : Rank::project_file;
    setting.origin.order = is_version ? k_lock_order : 1;
  }
  return lock.settings;
}

void check_against_lock(const Request& request) {
  Request lock;
  std::ranges::copy_if(request.settings, std::back_inserter(lock.settings), is_from_lock);
  std::vector<Strings> rows;
  for (const Setting& asked : request.settings) {
    if (is_from_lock(asked) || !contradicts(asked, lock)) continue;
    const Setting* locked = lock.strongest(asked.key);
    rows.push_back({as_typed(asked), "the lock has " + (locked == nullptr ? "no library" : locked->value)});
  }
  if (rows.empty()) return;
  throw Error({code::lock_mismatch, Severity::error, formatted("{} does not meet the request", k_lock_file_name),
               "run `cudapick lock` with the same request to update it, or leave `--locked` out", aligned(rows)});
}

}  // namespace cudapick
