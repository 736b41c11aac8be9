#include "machine/cache.hpp"

// An entry is a checksum, then each question and reply with a NUL after it, an empty question, and the value.
namespace cudapick {
namespace {

constexpr size_t k_checksum_size = 32;
constexpr size_t k_entry_limit = 256 << 20;

std::string_view take_field(std::string_view& bytes) {
  const std::string_view field = bytes.substr(0, bytes.find('\0'));
  bytes.remove_prefix(std::min(bytes.size(), field.size() + 1));
  return field;
}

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
    const Path tag = file.parent_path() / "CACHEDIR.TAG";
    if (file_status(tag).type == FileType::missing) write_file(tag, "Signature: 8a477f597d28d172789f06886806bc55\n");
    write_file(file, digest(bytes) + bytes);
  } catch (const Error&) {
    return;
  }
}

Path entries_folder(const Path& cache) { return cache / "entries-1"; }

CacheUsage cache_usage(const Path& cache) {
  CacheUsage usage;
  for (const std::string& name : folder_names(entries_folder(cache))) {
    if (contains(name, ".")) continue;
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
