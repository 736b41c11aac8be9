#include "doctor/windows/undoable_copy.hpp"

#include "os/files.hpp"
#include "os/interrupts.hpp"
#include "os/windows/file_moves.hpp"

namespace cudapick::windows {
namespace {

namespace fs = std::filesystem;

const char* const k_records = "cudapick-undo";
const char* const k_list = "files.txt";

std::string digest_of(const Path& file) {
  const auto bytes = read_file(file, SIZE_MAX);
  return bytes ? digest(*bytes) : "";
}

/// Whether the file in the target is the one that the copy put there.
bool is_in_place(const CopyRecord& record, const CopiedFile& file) {
  return !is_file(record.folder / "new" / file.name) && digest_of(record.target / file.name) == file.digest;
}

void stage(const std::vector<Path>& files, CopyRecord& record) {
  std::vector<CopiedFile> staged;
  std::string list;
  for (const Path& file : files) {
    const Path name = file.filename();
    copy_file_to(file, record.folder / "new" / name);
    if (is_file(record.target / name)) copy_file_to(record.target / name, record.folder / "old" / name);
    staged.push_back({name.string(), digest_of(record.folder / "new" / name)});
    list += formatted("{}|{}\r\n", staged.back().digest, name);
  }
  write_file(record.folder / k_list, list);
  record.files = std::move(staged);
}

}  // namespace

void copy_undoably(const std::vector<Path>& files, const Path& target) {
  const InterruptDelay delay;
  int number = 0;
  for (const CopyRecord& earlier : copy_records(target)) {
    if (!earlier.is_complete) undo_copy(earlier);
    number = std::max(number, parse_number(earlier.folder.filename().string()).value_or(0));
  }
  CopyRecord record{target, target / k_records / formatted("{:04}", number + 1)};
  try {
    stage(files, record);
    for (const CopiedFile& file : record.files) {
      throw_if_interrupted();
      // One that is right already may be in use.
      const Path staged = record.folder / "new" / file.name;
      if (digest_of(target / file.name) == file.digest) {
        fs::remove(staged);
      } else {
        move_file_to(staged, target / file.name);
      }
    }
  } catch (...) {
    undo_copy(record);
    throw_if_interrupted();
    throw;
  }
}

std::vector<CopyRecord> copy_records(const Path& target) {
  std::vector<CopyRecord> records;
  for (const std::string& name : folder_names(target / k_records)) {
    if (!parse_number(name)) continue;
    CopyRecord record{target, target / k_records / name};
    for (const std::string& line : lines_of(read_file(record.folder / k_list).value_or(""))) {
      const Strings fields = split(line, "|");
      if (fields.size() == 2 && Path(fields[1]).filename() == fields[1]) record.files.push_back({fields[1], fields[0]});
    }
    record.is_complete = !record.files.empty() && folder_names(record.folder / "new").empty();
    records.insert(records.begin(), std::move(record));
  }
  return records;
}

void undo_copy(const CopyRecord& record) {
  const InterruptDelay delay;
  for (auto file = record.files.rbegin(); file != record.files.rend(); ++file) {
    const Path kept = record.folder / "old" / file->name;
    if (!is_in_place(record, *file) || digest_of(kept) == file->digest) continue;
    // Through a copy, so that an undo that is itself cut short can be run again.
    if (is_file(kept)) {
      copy_file_to(kept, record.folder / "restored");
      move_file_to(record.folder / "restored", record.target / file->name);
    } else {
      fs::remove(record.target / file->name);
    }
  }
  if (file_status(record.folder).type == FileType::missing) return;
  fs::remove(record.folder / k_list);
  fs::remove_all(record.folder);
  std::error_code not_empty;
  fs::remove(record.folder.parent_path(), not_empty);
}

Strings describe_undoing(const CopyRecord& record) {
  Strings lines;
  for (const CopiedFile& file : record.files) {
    const std::string kept = digest_of(record.folder / "old" / file.name);
    if (kept == file.digest || is_file(record.folder / "new" / file.name)) continue;
    const char* action = kept.empty() ? "remove" : "restore";
    lines.push_back(formatted("{} {}", is_in_place(record, file) ? action : "leave, as it has changed since,",
                              record.target / file.name));
  }
  return lines;
}

}  // namespace cudapick::windows
