#include "builds/cmake/own_choices.hpp"

#include "builds/cmake/arguments.hpp"
#include "builds/cmake/request.hpp"

namespace cudapick {

OwnChoices own_cmake_choices(const Path& folder) {
  // An entry from -D has no type, except that CMake turns a compiler that it was given into a STRING. It does that to
  // the one in cudapick's own script too, so there only the flags that cudapick noted count.
  static const Pattern k_from_flag(R"((?m)^(\w+):(UNINITIALIZED|STRING)=(.*))");
  const std::string cache = read_file(folder / "CMakeCache.txt").value_or("");
  const bool was_handed_over = contains(cache, "//Chosen by cudapick");
  CMakeValues flags =
      parse_cmake_arguments(shell_words(read_file(folder / "CMakeFiles/cudapick-pins").value_or(""))).definitions;
  for (const Strings& entry : k_from_flag.find_all(cache)) {
    const bool is_given_compiler = entry[0] == "CMAKE_CUDA_COMPILER" && !was_handed_over;
    if (entry[1] == "UNINITIALIZED" || is_given_compiler) flags.emplace(entry[0], entry[2]);
  }
  const Strings keys = mapped(request_from_cmake({}, flags).settings, &Setting::key);
  return {.toolkit = has(keys, "cuda"),
          .host = has(keys, "host"),
          .libraries = std::ranges::any_of(keys, [](const std::string& key) { return key.ends_with("-root"); }),
          .architectures = has(keys, "project-arch")};
}

}  // namespace cudapick
