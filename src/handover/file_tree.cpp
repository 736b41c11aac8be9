#include "handover/file_tree.hpp"

#include "os/file_lock.hpp"

namespace cudapick {

void FileTree::link(const Path& path, const Path& target) { m_entries.try_emplace(path, Entry{target}); }

void FileTree::write(const Path& path, std::string text, bool executable) {
  m_entries[path] = {{}, std::move(text), executable};
}

Strings FileTree::names_in(const Path& folder) const {
  Strings names;
  for (auto entry = m_entries.upper_bound(folder); entry != m_entries.end() && lies_under(entry->first, folder);
       ++entry) {
    const std::string name = entry->first.lexically_relative(folder).begin()->string();
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return names;
}

std::string FileTree::fingerprint() const {
  std::string all;
  for (const auto& [path, entry] : m_entries)
    all += formatted("{}\n{}\n{}\n{}\n", path, entry.target, entry.text.size(), entry.text);
  return digest(all);
}

std::set<Path> FileTree::folders() const {
  std::set<Path> folders = {Path()};
  for (const auto& [path, entry] : m_entries) {
    for (Path parent = path.parent_path(); folders.insert(parent).second;) parent = parent.parent_path();
  }
  return folders;
}

void FileTree::realise(const Path& root) const {
  const std::set<Path> folders = this->folders();
  const FileLock lock(Path(root).concat(".lock"));
  // Parents come first, so a link that stands where a folder belongs is gone before anything is written through it.
  for (const Path& folder : folders) {
    for (const std::string& name : folder_names(root / folder)) {
      const Path path = root / folder / name;
      const bool is_real_folder = link_target(path).empty() && file_status(path).type == FileType::folder;
      std::error_code ignored;
      if (is_real_folder ? !folders.contains(folder / name) : !holds(folder / name))
        std::filesystem::remove_all(path, ignored);
    }
  }
  for (const auto& [name, entry] : m_entries) {
    const Path path = root / name;
    if (!entry.target.empty()) {
      if (link_target(path) != path.parent_path() / entry.target) write_link(path, entry.target);
    } else if (!link_target(path).empty() || read_file(path) != entry.text ||
               file_status(path).is_executable != entry.executable) {
      write_file(path, entry.text, entry.executable);
    }
  }
}

void FileTree::watch(Machine& machine, const Path& root) const {
  for (const Path& folder : folders()) machine.watch(root / folder);
  for (const auto& [name, entry] : m_entries) {
    if (entry.target.empty()) machine.watch(root / name);
  }
}

Path generated_file(Machine& machine, const std::string& extension, const std::string& text) {
  return machine.data_folder() / "settings" / (digest(text).substr(0, 16) + extension);
}

void write_generated_file(const Path& file, const std::string& text) {
  const FileLock lock(file.parent_path() / ".lock");
  if (read_file(file) != text) write_file(file, text);
}

Path keep_generated_file(Machine& machine, const std::string& extension, const std::string& text) {
  Path file = generated_file(machine, extension, text);
  write_generated_file(file, text);
  machine.watch(file);
  return file;
}

}  // namespace cudapick
