#include "watch/ledger.hpp"

#include "codec/json.hpp"
#include "machine/cache.hpp"
#include "os/folders.hpp"

namespace cudapick {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ingredient, role, name, path, cuda, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ledger::Record, stamp, parts)

namespace {

/// Empty for a file that is gone.
std::string stamp_of(const Path& file) {
  const FileStatus status = file_status(file);
  return status.type == FileType::file ? formatted("{} {}", status.size, status.modified_ns) : "";
}

Json load_record(const Path& file) {
  const auto entry = load_entry(file);
  return entry ? Json::from_msgpack(entry->value) : Json::object();
}

void save_record(const Path& file, const Json& record) {
  CacheEntry entry;
  Json::to_msgpack(record, entry.value);
  save_entry(file, entry);
}

}  // namespace

Ledger::Ledger(Machine& machine) : m_folder(entries_folder(cache_folder(machine.environment()))) {}

Path Ledger::file_for(const std::string& key) const { return m_folder / ("built-" + digest(key)); }

Ledger::Page& Ledger::page_of(const Path& folder) {
  const auto [page, is_new] = m_pages.try_emplace(folder);
  if (is_new) load_record(file_for(real_path(folder).string())).get_to(page->second);
  return page->second;
}

std::optional<std::set<Ingredient>> Ledger::parts_of(const Path& file) {
  const Page& page = page_of(file.parent_path());
  const auto record = page.find(file.filename().string());
  if (record == page.end() || record->second.stamp != stamp_of(file)) return std::nullopt;
  return record->second.parts;
}

void Ledger::record(const std::vector<SeenStep>& steps) {
  // Another build may have written since they were read.
  m_pages.clear();
  for (const SeenStep& step : steps) {
    if (step.parts.empty() || step.is_probe) continue;
    for (const Path output : step.outputs) {
      if (std::string stamp = stamp_of(output); !stamp.empty())
        page_of(output.parent_path())[output.filename().string()] = {std::move(stamp), step.parts};
    }
  }
  for (auto& [folder, page] : m_pages) {
    std::erase_if(page, [&, &place = folder](const auto& entry) { return !is_file(place / entry.first); });
    save_record(file_for(real_path(folder).string()), page);
  }
}

std::vector<Finding> Ledger::standing_errors(const std::string& command) {
  const Json record = load_record(file_for(command));
  const auto stamps = record.value("files", std::map<std::string, std::string>());
  const auto is_unchanged = [](const auto& entry) { return stamp_of(entry.first) == entry.second; };
  return std::ranges::any_of(stamps, is_unchanged) ? record.at("errors").get<std::vector<Finding>>()
                                                   : std::vector<Finding>();
}

void Ledger::record_errors(const std::string& command, const std::vector<Finding>& errors,
                           const std::vector<Path>& files) {
  std::map<std::string, std::string> stamps;
  for (const Path& file : files) {
    if (std::string stamp = stamp_of(file); !stamp.empty()) stamps[file.string()] = std::move(stamp);
  }
  if (!stamps.empty()) save_record(file_for(command), {{"files", stamps}, {"errors", errors}});
}

}  // namespace cudapick
