#include "builds/named_folders.hpp"

#include <array>

#include "builds/build_system.hpp"
#include "builds/cmake/arguments.hpp"

namespace cudapick {
namespace {

std::string tool_of(const Strings& command) { return lowercase(Path(command.at(0)).stem().string()); }

/// Where Make, Ninja, Meson or MSBuild is to work. Empty for any other program.
Path working_folder(const Strings& words) {
  constexpr std::array k_builders = {"ninja", "ninja-build", "samu", "make", "gmake", "meson", "msbuild"};
  if (!has(k_builders, tool_of(words))) return {};
  Path folder = ".";
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if ((word == "-C" || word == "--directory") && i + 1 < words.size()) {
      folder /= words[++i];
    } else if (word.starts_with("-C") || word.starts_with("--directory=")) {
      folder /= word.substr(word[1] == 'C' ? 2 : word.find('=') + 1);
    } else if (has(std::array{".sln", ".slnx", ".vcxproj"}, lowercase(Path(word).extension().string()))) {
      folder /= Path(word).parent_path();
    }
  }
  return folder;
}

}  // namespace

Path build_folder_of(const Strings& command) {
  Path folder = working_folder(command);
  if (tool_of(command).starts_with("cmake")) {
    const CMakeArguments parsed = parse_cmake_arguments({command.begin() + 1, command.end()});
    if (parsed.job == CMakeArguments::Job::build) folder = parsed.build_folder;
  }
  // Make may be started anywhere inside a CMake folder.
  for (folder = folder.empty() ? folder : real_path(folder); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (build_system_of(folder) != nullptr) return folder;
    if (!is_file(folder / "cmake_install.cmake")) break;
  }
  return {};
}

Path build_folder_above(const Path& file) {
  for (Path folder = real_path(file.parent_path()); folder.has_relative_path(); folder = folder.parent_path()) {
    if (build_system_of(folder) != nullptr) return folder;
  }
  return {};
}

Path project_folder_of(const Strings& command) {
  const std::string tool = tool_of(command);
  if (const Path built = build_folder_of(command); !built.empty())
    return build_system_of(built)->read_folder(built).sources;
  if (tool.starts_with("cmake")) return parse_cmake_arguments({command.begin() + 1, command.end()}).source_folder;
  if (tool != "meson" && !working_folder(command).empty()) return tidy_path(working_folder(command));
  // `../project/configure`
  if (tool == "configure") return tidy_path(command[0]).parent_path();
  if (tool != "meson" && !has(command, "install") && !has(command, "wheel") && !has(command, "build")) return {};
  for (const Path word : command) {
    const auto is_there = [&](const char* name) { return is_file(word / name); };
    if (!word.empty() && std::ranges::any_of(std::array{"meson.build", "pyproject.toml", "setup.py"}, is_there))
      return tidy_path(word);
  }
  return {};
}

}  // namespace cudapick
