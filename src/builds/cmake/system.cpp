#include "builds/cmake/system.hpp"

#include "builds/cmake/folder.hpp"
#include "builds/cmake/own_choices.hpp"
#include "builds/graph/msbuild_graph.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {

bool CMake::owns(const Path& folder) const { return is_file(folder / "CMakeCache.txt"); }

BuildFolder CMake::read_folder(const Path& folder) const {
  BuildFolder build{folder};
  CMakeFolder cmake = read_cmake_folder(build.folder);
  build.cache = std::move(cmake.cache);
  build.sources = value_of(build.cache, "CMAKE_HOME_DIRECTORY");
  build.generated_ns = file_status(build.folder / "CMakeFiles/cmake.check_cache").modified_ns;
  build.fresh_start = formatted("`rm -r {}` and configure again", sh_quoted(build.folder.string()));
  if (cmake.toolchain) {
    build.nvcc = cmake.toolchain->nvcc;
    build.release = cmake.toolchain->version.release();
  }
  build.own = own_cmake_choices(build.folder);
  return build;
}

BuildGraph CMake::read_graph(const Path& folder) const {
  if (is_file(folder / "ALL_BUILD.vcxproj")) return read_msbuild_graph(folder);
  return is_file(folder / "build.ninja") ? read_ninja_graph(folder) : read_makefile_graph(folder);
}

std::string CMake::fresh_configure(const Path& folder) const {
  const CMakeFolder cmake = read_cmake_folder(folder);
  const std::string source = value_of(cmake.cache, "CMAKE_HOME_DIRECTORY");
  if (source.empty()) return {};
  const Version version = Version::parse(formatted("{}.{}", value_of(cmake.cache, "CMAKE_CACHE_MAJOR_VERSION"),
                                                   value_of(cmake.cache, "CMAKE_CACHE_MINOR_VERSION")))
                              .value_or(Version{});
  const bool has_fresh = version >= Version{{3, 24}};
  Strings words = {"cmake", "-S", source, "-B", tidy_path(folder).string() + (has_fresh ? "" : "-fresh")};
  if (has_fresh) words.emplace_back("--fresh");
  if (const std::string generator = value_of(cmake.cache, "CMAKE_GENERATOR"); !generator.empty())
    append(words, {"-G", generator});
  // The cache cannot tell the user's options from the project's defaults.
  return sh_command(words) + "  # and your -D options";
}

}  // namespace cudapick
