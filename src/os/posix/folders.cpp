#include "os/folders.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>

#include "os/files.hpp"
#include "os/ownership.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr uint64_t k_scratch_bytes = 64 << 20;
constexpr std::array k_temporary_folders = {"/var/tmp", "/tmp"};

Path standard_folder(const Environment& environment, const char* xdg_variable, const char* below_home) {
  if (const Path base = cleaned(value_of(environment, xdg_variable)); base.is_absolute()) return base / "cudapick";
  const Path home = value_of(environment, "HOME");
  return file_status(home).type == FileType::folder ? tidy_path(home / below_home / "cudapick") : Path();
}

Path nearest_existing(Path path) {
  while (path.has_relative_path() && file_status(path).type == FileType::missing) path = path.parent_path();
  return path;
}

bool can_write(const Path& folder) {
  const Path existing = nearest_existing(folder);
  return file_status(existing).type == FileType::folder && access(existing.c_str(), W_OK | X_OK) == 0;
}

bool can_run_programs(const Path& folder, uint64_t bytes = 0) {
  struct statvfs facts {};
  return can_write(folder) && statvfs(nearest_existing(folder).c_str(), &facts) == 0 &&
         (facts.f_flag & ST_NOEXEC) == 0 && (facts.f_blocks == 0 || facts.f_bavail * facts.f_frsize >= bytes);
}

bool can_hold_programs(const Path& folder, uint64_t bytes) {
  return is_plain_word(folder.string()) && can_run_programs(folder, bytes);
}

bool is_ours_alone(const Path& folder) {
  struct stat facts {};
  return lstat(folder.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
         (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Whether no other account can rename or remove what lies in it.
bool guards_its_entries(const Path& folder) {
  struct stat facts {};
  if (stat(folder.c_str(), &facts) != 0 || (facts.st_uid != 0 && facts.st_uid != geteuid())) return false;
  return (facts.st_mode & S_ISVTX) != 0 || (facts.st_mode & S_IWOTH) == 0;
}

Path private_folder_in(const Path& parent) {
  const std::string name = formatted("cudapick-{}", geteuid());
  mkdir((parent / name).c_str(), 0700);
  if (is_ours_alone(parent / name)) return parent / name;
  // Another account has taken that name, and could take any other that it can foresee.
  for (const std::string& other : folder_names(parent)) {
    if (other.starts_with(name + "-") && is_ours_alone(parent / other)) return parent / other;
  }
  std::string fresh = (parent / (name + "-XXXXXX")).string();
  return mkdtemp(fresh.data()) != nullptr ? Path(fresh) : Path();
}

/// For a home that is missing, read-only or oddly named.
Path private_folder(const char* purpose) {
  for (const char* parent : k_temporary_folders) {
    if (!can_hold_programs(parent, 0) || !guards_its_entries(parent)) continue;
    if (const Path folder = private_folder_in(parent); !folder.empty()) return folder / purpose;
  }
  return {};
}

/// Programs' run paths lead to installed parts, so those stay in an oddly named home, and are reached by a link.
void link_store_into_home(const Path& data, const Path& standard) {
  const Path link = data / k_store_name;
  if (file_status(link).type != FileType::missing || !can_run_programs(standard)) return;
  std::error_code error;
  make_folders(standard / k_store_name, error);
  if (!error) write_link(link, standard / k_store_name);
}

}  // namespace

Path cache_folder(const Environment& environment) {
  if (const Path named = cleaned(value_of(environment, "CUDAPICK_CACHE_DIR")); !named.empty()) return tidy_path(named);
  const Path standard = standard_folder(environment, "XDG_CACHE_HOME", ".cache");
  return can_write(standard) ? standard : private_folder("cache");
}

Path data_folder(const Environment& environment) {
  if (Path named = tidy_path(cleaned(value_of(environment, "CUDAPICK_DATA_DIR"))); !named.empty()) {
    const std::string text = named.string();
    const auto odd = std::ranges::find_if(text, [](char letter) { return !is_plain_word({&letter, 1}); });
    if (odd == text.end()) return named;
    throw Error::bad_input(formatted("CUDAPICK_DATA_DIR holds '{}', which Makefiles and LDFLAGS cannot carry", *odd),
                           "name a folder of letters, digits and ._+-");
  }
  Path standard = standard_folder(environment, "XDG_DATA_HOME", ".local/share");
  if (can_hold_programs(standard, 0)) return standard;
  Path folder = private_folder("data");
  if (folder.empty()) {
    throw Error::cannot_write("there is no writable folder in which programs can be run",
                              "name one in CUDAPICK_DATA_DIR");
  }
  link_store_into_home(folder, standard);
  return folder;
}

bool lies_in_temporary_home(const Path& path) {
  const Path existing = real_path(nearest_existing(path));
  return std::ranges::any_of(k_temporary_folders, [&](const char* parent) {
    const std::string start = formatted("{}/cudapick-{}", real_path(parent), geteuid());
    const std::string text = existing.string() + "/";
    return text.starts_with(start + "/") || text.starts_with(start + "-");
  });
}

ScratchFolder::ScratchFolder(const Environment& environment) {
  const auto make_in = [&](const Path& parent) {
    if (!parent.is_absolute() || !can_hold_programs(parent, k_scratch_bytes)) return false;
    std::string name = (parent / "cudapick-XXXXXX").string();
    if (mkdtemp(name.data()) != nullptr) m_path = name;
    return !m_path.empty();
  };
  if (make_in(value_of(environment, "TMPDIR")) || make_in("/tmp") || make_in("/var/tmp")) return;
  const Path data = data_folder(environment);
  std::error_code ignored;
  make_folders(data, ignored);
  if (make_in(data)) return;
  throw Error::shortage("no temporary folder has 64 MB free and lets programs run",
                        "free some space, or name another folder in TMPDIR");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(m_path, ignored);
}

}  // namespace cudapick
