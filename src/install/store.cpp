#include "install/store.hpp"

#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/ownership.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

namespace fs = std::filesystem;

const std::string k_finished(k_receipt_ending);
const std::string k_unfinished = ".partial";

Path beside(const Path& prefix, const std::string& ending) { return prefix.string() + ending; }

void refuse_if(const std::error_code& error, const char* action, const Path& path) {
  if (!error) return;
  throw Error::cannot_write(formatted("cannot {} {}: {}", action, path, error.message()),
                            "check who owns the folder, or name another in CUDAPICK_DATA_DIR");
}

}  // namespace

std::vector<Path> finished_prefixes(const Path& store) {
  return prefixes_marked(store, folder_names(store), k_finished);
}

std::string receipt_title(const Path& prefix) {
  const std::string receipt = read_file(beside(prefix, k_finished), 256).value_or("");
  return receipt.substr(0, receipt.find('\n'));
}

uint64_t bytes_under(const Path& folder) {
  uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code is_gone;
    if (entry->is_symlink(is_gone) || !entry->is_regular_file(is_gone)) continue;
    if (const uint64_t size = entry->file_size(is_gone); !is_gone) bytes += size;
  }
  return bytes;
}

StoreChange::StoreChange(Path store, const std::function<void()>& on_wait) : m_store(std::move(store)) {
  std::error_code error;
  make_folders(m_store, error);
  refuse_if(error, "make", m_store);
  const Path lock_file = m_store / ".lock";
  m_lock = std::make_unique<FileLock>(lock_file, std::chrono::seconds(1));
  if (!m_lock->held()) {
    on_wait();
    m_lock = std::make_unique<FileLock>(lock_file, std::chrono::hours(6));
  }
  if (!m_lock->held()) {
    throw Error::cannot_write(formatted("cannot lock {}", lock_file),
                              "name a writable folder on a file system with locks in CUDAPICK_DATA_DIR");
  }
  m_delay.emplace();
  m_names_at_start = folder_names(m_store);
  sweep();
}

StoreChange::~StoreChange() {
  std::error_code ignored;
  for (const Path& prefix : m_on_trial) fs::rename(beside(prefix, k_finished), beside(prefix, k_unfinished), ignored);
  sweep();
  give_contents_to_owner(m_store);
}

Path StoreChange::begin(const std::string& name, const std::string& receipt) {
  if constexpr (!k_on_windows) {
    if (lies_in_temporary_home(m_store)) {
      throw Error::cannot_write(
          formatted("the home folder cannot be used, and programs must not depend on parts in {}, which any account "
                    "could make again once it is cleared",
                    m_store),
          "name a lasting folder in CUDAPICK_DATA_DIR");
    }
  }
  // The package manager of a killed process may still be writing under a name that has just been swept.
  const auto is_taken = [&](const std::string& candidate) {
    return has(m_names_at_start, candidate) || has(m_names_at_start, candidate + k_finished) ||
           has(m_names_at_start, candidate + k_unfinished) || has(m_on_trial, m_store / candidate);
  };
  std::string free_name = name;
  for (int number = 2; is_taken(free_name); ++number) free_name = formatted("{}_{}", name, number);
  Path prefix = m_store / free_name;
  write_file(beside(prefix, k_unfinished), receipt);
  m_on_trial.push_back(prefix);
  return prefix;
}

void StoreChange::finish(const Path& prefix) {
  std::error_code error;
  fs::rename(beside(prefix, k_unfinished), beside(prefix, k_finished), error);
  refuse_if(error, "finish", m_store / prefix.filename());
}

void StoreChange::keep(const Path& prefix) { std::erase(m_on_trial, prefix); }

void StoreChange::remove(const Path& prefix) {
  std::error_code error;
  if (!has(finished_prefixes(m_store), prefix)) return;
  fs::rename(beside(prefix, k_finished), beside(prefix, k_unfinished), error);
  if (!error) fs::remove_all(prefix, error);
  refuse_if(error, "remove", prefix);
}

void StoreChange::sweep() const {
  for (const Path& prefix : prefixes_marked(m_store, folder_names(m_store), k_unfinished)) {
    std::error_code error;
    fs::remove_all(prefix, error);
    if (!error) fs::remove(beside(prefix, k_unfinished), error);
  }
}

}  // namespace cudapick
