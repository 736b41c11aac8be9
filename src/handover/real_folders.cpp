#include "handover/real_folders.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "discover/additions.hpp"
#include "discover/nvcc_location.hpp"
#include "handover/view.hpp"
#include "os/system.hpp"
#include "os/user_files.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

/// What the view joins to the toolkit's own files, and puts ahead of them.
std::vector<Library> joined_libraries(const Toolchain& toolchain) {
  std::vector<Library> libraries =
      filtered(toolchain.libraries, [](const Library& library) { return is_separate_library(library.name); });
  append(libraries, added_components(toolchain.toolkit));
  return libraries;
}

std::vector<Path> real_header_folders(const Toolchain& toolchain) {
  if (!toolchain.repaired_functions.empty()) return {};
  std::vector<Path> folders;
  for (const Library& library : joined_libraries(toolchain)) add_once(folders, library.include_dir);
  for (const Path& folder : toolchain.toolkit.include_dirs) add_once(folders, folder);
  return folders;
}

/// Empty where `-l` would miss a library there, as in a wheel.
std::vector<Path> real_library_folders(Machine& machine, const Toolchain& toolchain) {
  std::vector<Path> folders;
  for (const Library& library : joined_libraries(toolchain)) {
    if (library.file.empty()) continue;
    const Path folder = library.file.parent_path();
    if (!machine.same_file(folder / ("lib" + library_kind(library.name).link_name + ".so"), library.file)) return {};
    add_once(folders, folder);
  }
  if (machine.first_in(toolchain.toolkit.library_dirs, "libcudart.so").empty()) return {};
  for (const Path& folder : toolchain.toolkit.library_dirs) add_once(folders, folder);
  return folders;
}

std::vector<Path> real_places(Machine& machine, const Toolchain& toolchain, const Path& path) {
  const Path& view = toolchain.handover.view;
  const Toolkit& toolkit = toolchain.toolkit;
  const auto is = [&](const Path& entry) { return machine.same_file(path, view / entry); };
  if (is("include") || is(k_view_first_headers)) return real_header_folders(toolchain);
  if (is("lib")) return real_library_folders(machine, toolchain);
  if (is("lib/stubs") && !toolkit.stubs_dir.empty()) return {toolkit.stubs_dir};
  if (is("bin/nvcc")) return {toolkit.nvcc};
  if (is("bin")) return {toolkit.nvcc.parent_path()};
  if (is(".") && toolkit.is_classic && joined_libraries(toolchain).empty()) return {toolkit.root};
  const Path real = machine.real(path);
  if (real.empty() || lies_under(real, machine.real(view))) return {};
  // A name without a version outlasts an upgrade.
  const Path as_named = real.parent_path() / path.filename();
  return {machine.same_file(as_named, real) ? as_named : real};
}

void add_installed_files(const Path& folder, const Path& index, std::vector<Path>& files) {
  static const Pattern k_file(R"re("(/[^"$\n]+\.(?:cmake|pc))")re");
  for (const Strings& quoted : k_file.find_all(read_file(index).value_or(""))) {
    const Path file = quoted[0];
    if (has(files, file) || !lies_under(real_path(file), folder)) continue;
    files.push_back(file);
    if (file.filename() == index.filename()) add_installed_files(folder, file, files);
  }
}

}  // namespace

std::string with_real_folders(Machine& machine, const Toolchain& toolchain, const std::string& text, bool has_lists) {
  const Pattern mention(formatted(R"re((?s)(.*?)(-I|-L|-isystem ?|)({}[^\s;:,"'<>)\\]*))re",
                                  Pattern::escaped(toolchain.handover.view.string())));
  const auto is_plain = [](const Path& place) { return is_plain_word(place.string()); };
  std::string result;
  size_t read = 0;
  for (const Strings& pieces : mention.find_all(text)) {
    const std::string& flag = pieces[1];
    std::vector<Path> places = real_places(machine, toolchain, pieces[2]);
    const bool fits = places.size() == 1 || (!places.empty() && (has_lists || !flag.empty()));
    if (!fits || !std::ranges::all_of(places, is_plain)) places = {pieces[2]};
    result += pieces[0] + flag + joined(texts_of(places), (has_lists ? ";" : " ") + flag);
    read += joined(pieces, "").size();
  }
  return result + text.substr(read);
}

std::vector<Finding> name_real_folders(Machine& machine, const Toolchain& toolchain, const Path& folder,
                                       const Path& index) {
  const std::string view = toolchain.handover.view.string();
  if (k_on_windows || view.empty()) return {};
  std::vector<Path> files;
  add_installed_files(real_path(folder), folder / index, files);
  Strings unmended;
  for (const Path& file : files) {
    const std::string before = read_file(file).value_or("");
    // The install scripts look for the run paths that they are to take out.
    if (file.filename() == index.filename() || !contains(before, view)) continue;
    const std::string after =
        with_real_folders(machine, toolchain, before, contains(file.string(), "/CMakeFiles/Export/"));
    if (after != before) write_user_file(file, after);
    if (contains(after, view)) unmended.push_back(file.filename().string());
  }
  if (unmended.empty()) return {};
  return {{code::private_dependency, Severity::warning,
           formatted("once installed, {} would name cudapick's view {}, since no real folder holds the same files",
                     listed(unmended, "and"), view),
           "to ship it, build with a toolkit in NVIDIA's own layout that holds the libraries, or keep views where all "
           "can read them, with `CUDAPICK_DATA_DIR=/opt/cudapick`"}};
}

}  // namespace cudapick
