#include "machine/loader.hpp"

#include "machine/windows/dll_search.hpp"
#include "os/system.hpp"

namespace cudapick {

Loader::Loader(Machine& machine) : m_machine(machine) {
  if (k_on_windows) return;
  const Path ldconfig = machine.first_in({"/sbin", "/usr/sbin", "/usr/bin"}, "ldconfig");
  if (machine.watch("/etc/ld.so.cache").type == FileType::file && !ldconfig.empty()) {
    m_cache_listing = machine.run({ldconfig.string(), "-p"}).output;
  }
}

std::vector<Path> Loader::copies(const std::string& soname, const std::vector<Path>& library_path) const {
  std::vector<Path> files = mapped(library_path, [&](const Path& folder) { return folder / soname; });
  if constexpr (k_on_windows) {
    const Path own = m_machine.first_in(windows::system_dll_folders(m_machine), soname);
    files.insert(files.begin(), own);
    return filtered(files, [&](const Path& file) { return m_machine.is_file(file); });
  }
  // Entries for 32-bit libraries have no comma after `libc6`.
  static const Pattern k_entry(R"(\(libc6,(?:x86-64|AArch64|64bit)[^)]*\) => (.*))");
  const std::string_view listing = m_cache_listing;
  const std::string start = "\t" + soname + " (";
  for (size_t at = listing.find(start); at != std::string::npos; at = listing.find(start, at + 1)) {
    if (const auto found = k_entry.find(listing.substr(at, listing.find('\n', at) - at))) add_once(files, (*found)[0]);
  }
  // Its own folder is the C library's. Debian has a /usr/lib64 too, and does not search it.
  const Path libc = m_machine.first_in({"/usr/lib" / Path(multiarch_name()), "/usr/lib64", "/usr/lib"}, "libc.so.6");
  if (!libc.empty()) add_once(files, libc.parent_path() / soname);
  std::erase_if(files, [&](const Path& file) { return !m_machine.is_file(file); });
  return files;
}

Path Loader::find(const std::string& soname, const std::vector<Path>& library_path) const {
  const std::vector<Path> files = copies(soname, library_path);
  return files.empty() ? Path() : files.front();
}

}  // namespace cudapick
