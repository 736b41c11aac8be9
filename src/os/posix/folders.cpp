#include "os/folders.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr uint64_t k_scratch_bytes = 64 << 20;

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

bool can_hold_programs(const Path& folder, uint64_t bytes) {
  struct statvfs facts {};
  return is_plain_word(folder.string()) && can_write(folder) &&
         statvfs(nearest_existing(folder).c_str(), &facts) == 0 && (facts.f_flag & ST_NOEXEC) == 0 &&
         (facts.f_blocks == 0 || facts.f_bavail * facts.f_frsize >= bytes);
}

/// For a home that is missing, read-only or oddly named. Others can write to its parent, so it must be ours alone.
Path private_folder(const char* purpose) {
  for (const char* parent : {"/var/tmp", "/tmp"}) {
    const Path folder = formatted("{}/cudapick-{}", parent, geteuid());
    if (!can_hold_programs(folder, 0)) continue;
    mkdir(folder.c_str(), 0700);
    struct stat facts {};
    const bool is_ours = lstat(folder.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid();
    if (is_ours && (facts.st_mode & 0022) == 0) return folder / purpose;
  }
  return {};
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
  Path folder = standard_folder(environment, "XDG_DATA_HOME", ".local/share");
  if (!can_hold_programs(folder, 0)) folder = private_folder("data");
  if (!folder.empty()) return folder;
  throw Error::cannot_write("there is no writable folder in which programs can be run",
                            "name one in CUDAPICK_DATA_DIR");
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
  std::filesystem::create_directories(data, ignored);
  if (make_in(data)) return;
  throw Error::shortage("no temporary folder has 64 MB free and lets programs run",
                        "free some space, or name another folder in TMPDIR");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(m_path, ignored);
}

}  // namespace cudapick
