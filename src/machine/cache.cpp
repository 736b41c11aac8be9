#include "machine/cache.hpp"

// An entry is a checksum, then each question and reply with a NUL after it, an empty question, and the value.
namespace cudapick {
namespace {

constexpr const char* k_tag_name = "CACHEDIR.TAG";
constexpr size_t k_checksum_size = 32;
constexpr size_t k_entry_limit = 256 << 20;

std::string_view take_field(std::string_view& bytes) {
  const std::string_view field = bytes.substr(0, bytes.find('\0'));
  bytes.remove_prefix(std::min(bytes.size(), field.size() + 1));
  return field;
}

constexpr std::chrono::hours k_day(24);

std::chrono::nanoseconds age_of(const FileStatus& status) {
  return std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(status.modified_ns);
}

/// The downloads' folder is as old as the newest thing in it.
std::chrono::nanoseconds age_of_leftover(const Path& path) {
  std::chrono::nanoseconds age = age_of(file_status(path));
  for (const std::string& name : folder_names(path)) age = std::min(age, age_of(file_status(path / name)));
  return age;
}

bool is_entry_name(const std::string& name) { return !contains(name, "."); }

}  // namespace

std::optional<CacheEntry> load_entry(const Path& file) {
  const auto stored = read_file(file, k_entry_limit);
  if (!stored || stored->size() < k_checksum_size) return std::nullopt;
  std::string_view bytes = std::string_view(*stored).substr(k_checksum_size);
  if (!stored->starts_with(digest(bytes))) return std::nullopt;
  CacheEntry entry;
  for (auto question = take_field(bytes); !question.empty(); question = take_field(bytes)) {
    entry.observations.emplace_hint(entry.observations.end(), question, take_field(bytes));
  }
  entry.value = bytes;
  return entry;
}

void save_entry(const Path& file, const CacheEntry& entry) {
  std::string bytes;
  for (const auto& [question, reply] : entry.observations) {
    bytes.append(question).append(1, '\0').append(reply).append(1, '\0');
  }
  bytes.append(1, '\0').append(entry.value);
  try {
    const Path tag = file.parent_path() / k_tag_name;
    if (file_status(tag).type == FileType::missing) write_file(tag, "Signature: 8a477f597d28d172789f06886806bc55\n");
    write_file(file, digest(bytes) + bytes);
  } catch (const Error&) {
    return;
  }
}

Path entries_folder(const Path& cache) { return cache / "entries-1"; }

void evict_entries(const Path& entries, const CacheLimits& limits) {
  std::multimap<std::chrono::nanoseconds, std::pair<std::string, uint64_t>> newest_first;
  std::error_code ignored;
  const Strings names = folder_names(entries);
  for (const std::string& name : names) {
    if (is_entry_name(name)) {
      const FileStatus status = file_status(entries / name);
      newest_first.insert({age_of(status), {name, status.size}});
      continue;
    }
    const bool is_lock = name.ends_with(".lock");
    if (name == k_tag_name || (is_lock && std::ranges::binary_search(names, Path(name).stem().string()))) continue;
    const bool is_fleeting = is_lock || name.starts_with('.');
    if (age_of_leftover(entries / name) > (is_fleeting ? k_day : limits.longest_unused))
      std::filesystem::remove_all(entries / name, ignored);
  }
  CacheUsage usage;
  for (const auto& [age, entry] : newest_first) {
    const auto& [name, size] = entry;
    ++usage.entries;
    usage.bytes += size;
    if (age <= limits.longest_unused && usage.bytes <= limits.most_bytes && usage.entries <= limits.most_entries)
      continue;
    std::filesystem::remove(entries / name, ignored);
    std::filesystem::remove(entries / (name + ".lock"), ignored);
  }
}

void note_use(const Path& file) {
  // Seldom, since a repeated answer should not write.
  std::error_code ignored;
  if (age_of(file_status(file)) > k_day)
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), ignored);
}

CacheUsage cache_usage(const Path& cache) {
  CacheUsage usage;
  for (const std::string& name : folder_names(entries_folder(cache))) {
    if (!is_entry_name(name)) continue;
    ++usage.entries;
    usage.bytes += file_status(entries_folder(cache) / name).size;
  }
  return usage;
}

void clean_cache(const Path& cache) {
  std::error_code error;
  std::filesystem::remove_all(entries_folder(cache), error);
  if (!error) return;
  throw Error::cannot_write(formatted("cannot clean {}: {}", cache, error.message()), "check who owns the folder");
}

}  // namespace cudapick
