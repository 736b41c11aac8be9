#include <gmock/gmock.h>

#include "machine/cache.hpp"
#include "os/file_lock.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"
#include "request/lock_update.hpp"

namespace cudapick {
namespace {

void write_aged(const Path& file, int days, size_t size = 10) {
  write_file(file, std::string(size, 'x'));
  std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now() - std::chrono::days(days));
}

TEST(Eviction, GoesByLastUseAndTakesLeftovers) {
  const ScratchFolder scratch(process_environment());
  for (const char* name : {"old", "old.lock", "used", "used.lock", "CACHEDIR.TAG"})
    write_aged(scratch.path() / name, 31);
  for (const char* name : {"recent", "failed.lock", ".new-1"}) write_aged(scratch.path() / name, 2);
  for (const char* name : {"busy.lock", "package.downloads/one"}) write_aged(scratch.path() / name, 0);
  note_use(scratch.path() / "used");
  evict_entries(scratch.path());
  EXPECT_THAT(folder_names(scratch.path()),
              testing::ElementsAre("CACHEDIR.TAG", "busy.lock", "package.downloads", "recent", "used", "used.lock"));
}

TEST(Eviction, KeepsTheNewestWithinTheLimits) {
  const ScratchFolder scratch(process_environment());
  for (const int days : {1, 2, 3, 4}) write_aged(scratch.path() / std::to_string(days), days, 100);
  evict_entries(scratch.path(), {.most_bytes = 350});
  EXPECT_THAT(folder_names(scratch.path()), testing::ElementsAre("1", "2", "3"));
  evict_entries(scratch.path(), {.most_entries = 1});
  EXPECT_THAT(folder_names(scratch.path()), testing::ElementsAre("1"));
}

TEST(FileLock, ItsHolderShowsSignsOfLife) {
  const ScratchFolder scratch(process_environment());
  const Path file = scratch.path() / "lock";
  write_aged(file, 1);
  const int64_t before = file_status(file).modified_ns;
  const FileLock holder(file);
  EXPECT_FALSE(FileLock(file, std::chrono::seconds(1)).held());
  EXPECT_GT(file_status(file).modified_ns, before);
}

const std::string k_fresh_lock = "# Written by `cudapick lock`.\ncuda = \"12.9.1\"\nwith = [\"nccl==2.27.3\"]\n";

TEST(LockUpdate, KeepsCommentsAndOtherKeys) {
  const std::string updated =
      updated_lock("# Ours.\nWITH = [ # A\n  \"nccl\", # B\n]\nfor = \"torch\"\ncuda = \"12.4\"", k_fresh_lock);
  EXPECT_EQ(updated,
            "# Written by `cudapick lock`.\n# Ours.\nwith = [\"nccl==2.27.3\"] # A\n # B\nfor = \"torch\"\n"
            "cuda = \"12.9.1\"\n");
  EXPECT_EQ(updated_lock(updated, k_fresh_lock), updated);
}

TEST(LockUpdate, MendsAMergeConflict) {
  EXPECT_EQ(updated_lock("<<<<<<< ours\ncuda = \"1\"\n=======\ncuda = \"2\"\n>>>>>>> theirs\n", k_fresh_lock),
            k_fresh_lock);
}

TEST(LockUpdate, LibrariesAddUpUnlessTheProjectListsThem) {
  const ScratchFolder scratch(process_environment());
  const Path lock = scratch.path() / "cudapick.lock";
  write_file(lock, "with = [\"cudnn==9.1.0\", \"nccl==2.26.5:static\"]\narch = [\"80\"]\n");
  const auto kept = [&](const Request& request) { return mapped(settings_to_keep(lock, request), &Setting::value); };
  EXPECT_THAT(kept(Request{}.set("with", "cudnn>=9")), testing::UnorderedElementsAre("nccl:static", "80"));
  EXPECT_THAT(kept(Request{}.set("with", "cudnn", {Rank::project_file}).set("arch", "90")), testing::IsEmpty());
}

}  // namespace
}  // namespace cudapick
