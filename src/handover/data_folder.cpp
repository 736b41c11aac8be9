#include "handover/data_folder.hpp"

#include <set>

#include "catalog/libraries.hpp"
#include "discover/nvcc_location.hpp"
#include "os/folders.hpp"

namespace cudapick {
namespace {

/// Without their locks and receipts.
std::vector<Path> data_entries(const Path& folder) {
  std::vector<Path> entries;
  for (const std::string& name : folder_names(folder)) {
    const bool is_mark =
        name.starts_with('.') || name.ends_with(".lock") || name.ends_with(".receipt") || name.ends_with(".partial");
    if (!is_mark) entries.push_back(folder / name);
  }
  return entries;
}

/// Links are shown, and not followed.
void visit_data_files(const Path& path, const std::function<void(const Path& file, const Path& target)>& visit) {
  const Path target = link_target(path);
  if (!target.empty() || file_status(path).type != FileType::folder) return visit(path, target);
  for (const std::string& name : folder_names(path)) visit_data_files(path / name, visit);
}

bool is_dangling(const Path& link) { return !link_target(link).empty() && file_status(link).type == FileType::missing; }

/// The entries that this one's links and files lead to, as `views/NAME`.
std::set<std::string> entries_named_by(const Path& entry) {
  static const Pattern k_name(
      R"(/(views/cuda-[\d.]+-[0-9a-f]{12}|programs/[0-9a-f]{12}|settings/[0-9a-f]{16}\.[a-z]+))");
  std::set<std::string> names;
  visit_data_files(entry, [&](const Path& file, const Path& target) {
    for (const Strings& found : k_name.find_all(target.empty() ? read_file(file).value_or("") : target.string()))
      names.insert(found[0]);
  });
  return names;
}

std::string short_name(const Path& entry) {
  return (entry.parent_path().filename() / entry.filename()).generic_string();
}

}  // namespace

std::vector<DataUsage> data_usage(const Path& data) {
  std::vector<DataUsage> all;
  for (const Path& folder : data_entries(data)) {
    if (file_status(folder).type != FileType::folder) continue;
    DataUsage usage{folder.filename().string()};
    for (const Path& entry : data_entries(folder)) {
      ++usage.entries;
      visit_data_files(entry, [&](const Path& file, const Path& target) {
        usage.bytes += target.empty() ? file_status(file).size : target.native().size();
      });
    }
    all.push_back(std::move(usage));
  }
  return all;
}

std::vector<Path> broken_views(const Path& data) {
  // An upgrade in place leaves other links dangling, in a view that still builds.
  std::vector<Path> vital = {k_view_nvcc};
  for (const LibraryKind* kind : separate_libraries()) vital.push_back(Path("include") / kind->headers[0]);
  return filtered(data_entries(data / "views"), [&](const Path& view) {
    return std::ranges::any_of(vital, [&](const Path& link) { return is_dangling(view / link); });
  });
}

std::vector<Path> unusable_data(const Path& data) {
  std::vector<Path> unusable = broken_views(data);
  std::map<Path, std::set<std::string>> remaining;
  for (const Path& folder : data_entries(data)) {
    if (has(Strings{k_store_name, "programs", "watchers"}, folder.filename().string())) continue;
    for (const Path& entry : data_entries(folder)) {
      if (!has(unusable, entry)) remaining[entry] = entries_named_by(entry);
    }
  }
  for (size_t next = 0; next < unusable.size(); ++next) {
    const std::string name = short_name(unusable[next]);
    std::erase_if(remaining, [&](const auto& entry) {
      const bool goes = entry.first.parent_path().filename() == "settings" && entry.second.contains(name);
      if (goes) unusable.push_back(entry.first);
      return goes;
    });
  }
  for (const Path& program : data_entries(data / "programs")) {
    const auto names_it = [&](const auto& entry) { return entry.second.contains(short_name(program)); };
    // A pick may be writing the view for a new one at this moment.
    const auto written = std::chrono::nanoseconds(file_status(program).modified_ns);
    const bool is_new = std::chrono::system_clock::now().time_since_epoch() - written < std::chrono::hours(1);
    if (!is_new && std::ranges::none_of(remaining, names_it)) unusable.push_back(program);
  }
  return unusable;
}

void remove_data(const Path& entry) {
  std::error_code error;
  std::filesystem::remove_all(entry, error);
  if (!error) std::filesystem::remove(Path(entry).concat(".lock"), error);
  if (error) throw Error::cannot_write(formatted("cannot remove {}: {}", entry, error.message()), "check who owns it");
}

}  // namespace cudapick
