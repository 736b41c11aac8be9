#pragma once

#include <memory>
#include <mutex>

#include "codec/encoding.hpp"
#include "cudapick/toolchain.hpp"
#include "machine/observation.hpp"
#include "machine/platform.hpp"
#include "util/pattern.hpp"

namespace cudapick {

enum class CacheUse { read_and_write, refresh, none };

/// The way in which discovery, hand-over and trials read the machine. It notes every question and reply, so that a
/// remembered result is used only while all that it rests on is unchanged. Safe to share between threads.
class Machine {
 public:
  /// `program` is the cudapick executable, which shims call and which loads libraries in a child process.
  Machine(Environment environment, Path program, CacheUse cache_use = CacheUse::read_and_write,
          Platform& platform = real_platform());

  /// What is asked of it directly is not noted.
  [[nodiscard]] Platform& platform() const;

  [[nodiscard]] const Path& program() const;
  /// For child processes. What they read from it must be noted with `variable` or be part of a key.
  [[nodiscard]] const Environment& environment() const;
  std::string variable(const std::string& name);
  bool is_set(const std::string& name);
  /// The absolute entries of a list such as PATH.
  std::vector<Path> path_list(const std::string& name);
  Path home();
  Path data_folder();

  bool exists(const Path& path);
  bool is_file(const Path& path);
  bool is_folder(const Path& path);
  bool is_program(const Path& path);
  bool everyone_writes(const Path& path);
  /// Notes that the result depends on a file's contents.
  FileStatus watch(const Path& path);
  Path real(const Path& path);
  Path link_target(const Path& path);
  bool same_file(const Path& one, const Path& other);
  std::optional<std::string> read(const Path& file, size_t limit = k_text_file_limit);
  std::optional<ElfFacts> elf(const Path& file);
  std::string read_kernel_file(const Path& file);
  /// Only on Windows. A key's values by their names in capitals, and its subkeys as names that end in a backslash.
  std::map<std::string, std::string> registry(const std::string& key);
  Strings names(const Path& folder);
  std::vector<Path> children(const Path& folder);
  std::vector<Path> children(const Path& folder, const Pattern& name);
  /// The same for a folder such as the home, whose other entries come and go without making a result stale.
  std::vector<Path> children_of_busy(const Path& folder, std::string_view expression);
  /// The first `folder/name` that exists, or an empty path.
  Path first_in(const std::vector<Path>& folders, const Path& name);

  /// The folders of PATH that are searched: absolute ones, and under WSL not those of Windows.
  std::vector<Path> search_path();
  /// Every program of that name on PATH, in order.
  std::vector<Path> programs(const std::string& name);
  /// A path as it is, or the first program of that name on PATH; empty when there is none.
  Path find_program(const std::string& name_or_path);

  /// Runs a program whose output follows from files that the caller watches.
  ProcessResult run(Strings arguments);
  ProcessResult run(const Command& command);
  /// Runs a program that may answer differently at any time. It is run again whenever the result is to be reused.
  ProcessResult ask(const Strings& arguments);

  /// The result in hand, and any that is built on it, must not be remembered.
  void forget();
  /// The result in hand is not remembered, though one that is built on it may be.
  void forget_here();
  /// Whether a result that the one in hand is built on was not remembered.
  [[nodiscard]] bool has_unremembered_part() const { return m_has_unremembered_part; }

  /// The remembered result for `key`, if nothing that `compute` looked at has changed. Otherwise computes it, once
  /// among all the processes that ask at the same time.
  template <class Value, class Compute>
  Value remember(std::string_view kind, std::string_view key, Compute compute) {
    return decode<Value>(remember_bytes(kind, key, [&](Machine& inner) { return encode<Value>(compute(inner)); }));
  }

 private:
  struct Shared;
  explicit Machine(std::shared_ptr<Shared> shared) : m_shared(std::move(shared)) {}

  std::string remember_bytes(std::string_view kind, std::string_view key,
                             const std::function<std::string(Machine&)>& compute);
  std::optional<std::string> reuse(const Path& entry_file);
  void note(Question question, const std::string& subject, std::string reply);
  FileStatus kind_of(const Path& path);

  std::shared_ptr<Shared> m_shared;
  std::mutex m_mutex;
  Observations m_observations;
  bool m_forgotten = false;
  bool m_forgotten_here = false;
  bool m_has_unremembered_part = false;
};

}  // namespace cudapick
