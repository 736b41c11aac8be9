#include "builds/meson/system.hpp"

#include "builds/meson/folder.hpp"
#include "codec/json.hpp"
#include "logs/files.hpp"
#include "util/quoting.hpp"

namespace cudapick {

bool Meson::owns(const Path& folder) const { return is_file(folder / k_meson_core_data); }

BuildFolder Meson::read_folder(const Path& folder) const {
  BuildFolder build{folder};
  const Json info = Json::parse(read_file(build.folder / "meson-info/meson-info.json").value_or(""), nullptr, false);
  const Json::json_pointer sources("/directories/source");
  if (info.is_object() && info.contains(sources) && info.at(sources).is_string()) {
    build.sources = info.at(sources).get<std::string>();
  }
  if (const auto toolchain = read_meson_toolchain(build.folder)) {
    build.nvcc = toolchain->nvcc;
    build.release = toolchain->version;
  }
  build.generated_ns = file_status(build.folder / "build.ninja").modified_ns;
  build.fresh_start = formatted("`rm -r {}` and set it up again", sh_quoted(build.folder.string()));
  // Only a machine file gives Meson a path, and cudapick's own passes a choice on without making one.
  const std::string command = read_file(build.folder / "meson-private/cmd_line.txt").value_or("");
  for (const std::string& line : lines_of(command)) {
    if (!line.starts_with("native_file") || !build.nvcc.is_absolute()) continue;
    build.own = OwnChoices::all(contains(line, ",") || !contains(line, "/settings/"));
  }
  return build;
}

BuildGraph Meson::read_graph(const Path& folder) const { return read_ninja_graph(folder); }

bool Meson::has_logs(const Path& folder) const { return is_file(folder / k_meson_log); }

LogReport Meson::read_logs(const Path& folder) const {
  return has_logs(folder) ? as_folder_log(read_log_file(folder / k_meson_log), k_meson_log) : LogReport{};
}

}  // namespace cudapick
