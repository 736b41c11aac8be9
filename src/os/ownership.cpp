#include "os/ownership.hpp"

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "os/files.hpp"
#include "util/debug.hpp"

namespace cudapick {

#ifdef _WIN32
// A new file inherits its folder's access list.
void give_to_folder_owner(const Path& /*path*/) {}
void give_contents_to_owner(const Path& /*folder*/) {}
#else
namespace {

std::optional<struct stat> folder_of_another_account(const Path& folder) {
  struct stat facts {};
  if (geteuid() != 0 || stat(folder.empty() ? "." : folder.c_str(), &facts) != 0) return std::nullopt;
  if (facts.st_uid == 0 || (facts.st_mode & S_IWOTH) != 0) return std::nullopt;
  return facts;
}

}  // namespace

void give_to_folder_owner(const Path& path) {
  const auto folder = folder_of_another_account(path.parent_path());
  struct stat facts {};
  if (!folder || lstat(path.c_str(), &facts) != 0 || facts.st_uid != 0) return;
  // A file with another name may be root's own elsewhere.
  if (!S_ISDIR(facts.st_mode) && facts.st_nlink > 1) return;
  if (lchown(path.c_str(), folder->st_uid, folder->st_gid) != 0) debug("{} stays root's", path);
}

void give_contents_to_owner(const Path& folder) {
  if (!folder_of_another_account(folder)) return;
  for (const std::string& name : folder_names(folder)) {
    give_to_folder_owner(folder / name);
    if (link_target(folder / name).empty()) give_contents_to_owner(folder / name);
  }
}
#endif

void make_folders(const Path& folder, std::error_code& error) {
  error.clear();
  if (!folder.has_relative_path() || file_status(folder).type == FileType::folder) return;
  make_folders(folder.parent_path(), error);
  if (!error && std::filesystem::create_directory(folder, error)) give_to_folder_owner(folder);
}

}  // namespace cudapick
