#pragma once

#include <memory>

#include "discover/places/installed.hpp"
#include "os/file_lock.hpp"
#include "os/interrupts.hpp"
#include "util/text.hpp"

// What cudapick has installed. conda's prefixes cannot be moved, so each is filled in its final place. A receipt beside
// it, NAME.partial, is renamed to NAME.receipt when it is whole; only then is it found. A folder with neither is never
// touched.
namespace cudapick {

std::vector<Path> finished_prefixes(const Path& store);
/// `GCC 12.4.0, by micromamba`
std::string receipt_title(const Path& prefix);
uint64_t bytes_under(const Path& folder);

/// The sole right to change the store. Whatever it began and did not keep is removed at its end, as is anything that a
/// killed process left.
class StoreChange {
 public:
  /// Calls `on_wait` if another process is changing the store, and waits for it.
  StoreChange(Path store, const std::function<void()>& on_wait);
  ~StoreChange();
  StoreChange(const StoreChange&) = delete;
  StoreChange& operator=(const StoreChange&) = delete;

  /// A prefix that does not exist yet. The receipt's first line is its title.
  Path begin(const std::string& name, const std::string& receipt);
  /// Lets it be found.
  void finish(const Path& prefix);
  void keep(const Path& prefix);
  void remove(const Path& prefix);

 private:
  void sweep() const;

  Path m_store;
  std::unique_ptr<FileLock> m_lock;
  std::optional<InterruptDelay> m_delay;
  Strings m_names_at_start;
  std::vector<Path> m_on_trial;
};

}  // namespace cudapick
