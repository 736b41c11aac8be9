#include "builds/meson/folder.hpp"

#include "catalog/processors.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {

std::optional<FolderToolchain> read_meson_toolchain(const Path& folder) {
  // Only newer releases of Meson write a list of compilers. All put the rules first in the build file, and keep a log.
  static const Pattern k_command(R"(\nrule cuda_COMPILER\r?\n command = (.*))");
  static const Pattern k_version(R"(Cuda compiler for the host machine: .*\(nvcc (\d+\.\d+))");
  const auto start_of = [&](const char* file) { return read_file(folder / file, 1 << 18).value_or(""); };
  FolderToolchain toolchain{.folder = folder,
                            .version = Version::parse(k_version.first_group(start_of(k_meson_log))).value_or(Version{}),
                            .fresh_start = formatted("`rm -r {}`", sh_quoted(folder.string()))};
  for (const std::string& word : shell_words(k_command.first_group(start_of("build.ninja")))) {
    if (Path(word).stem() == "nvcc") toolchain.nvcc = word;
  }
  // Of a cross build only.
  static const Pattern k_cross(
      R"((?s)C\+\+ compiler for the host machine: (?:\S*ccache )?(\S+) .*Host machine cpu family: (\w+))");
  if (const auto cross = k_cross.find(start_of(k_meson_log));
      cross && (*cross)[1] != processor_name() && find_cross_processor((*cross)[1]) != nullptr)
    toolchain.host = (*cross)[0];
  return toolchain.nvcc.empty() ? std::nullopt : std::optional(toolchain);
}

}  // namespace cudapick
