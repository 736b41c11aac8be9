#include "os/user_files.hpp"

#include <cstring>
#include <fstream>
#include <set>

#include "os/files.hpp"
#include "os/interrupts.hpp"
#include "os/user_text.hpp"

namespace cudapick {
namespace {

[[noreturn]] void refuse_writing(const Path& file, int error) {
  throw Error::cannot_write(formatted("cannot write {}: {}", file, std::strerror(error != 0 ? error : EIO)),
                            "check that the file is writable and the disk is not full");
}

bool put_bytes(const Path& file, std::ios::openmode mode, std::string_view bytes) {
  errno = 0;
  std::ofstream stream(file, mode | std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  return !stream.fail();
}

/// A line that was there keeps its own end, and a new one gets that of most lines.
std::string with_line_ends_of(const std::string& existing, const std::string& text) {
  std::set<std::string> with_return;
  std::set<std::string> without;
  Strings lines = split_exactly(existing, '\n');
  if (!lines.empty()) lines.pop_back();
  for (const std::string& line : lines) {
    line.ends_with('\r') ? with_return.insert(line.substr(0, line.size() - 1)) : without.insert(line);
  }
  const bool is_mostly_crlf = with_return.size() > without.size();
  lines = split_exactly(text, '\n');
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const bool is_telling = with_return.contains(lines[i]) != without.contains(lines[i]);
    if (is_telling ? with_return.contains(lines[i]) : is_mostly_crlf) lines[i] += '\r';
  }
  return joined(lines, "\n");
}

}  // namespace

Path destination_of(const Path& typed) {
  constexpr int k_most_links = 40;
  Path path = std::filesystem::absolute(typed);
  for (int links = 0; links < k_most_links; ++links) {
    Path reached = path.root_path();
    for (const Path& step : path.relative_path()) {
      if (const Path real = real_path(reached); !real.empty()) reached = real;
      if (step == "..") reached = reached.parent_path();
      if (step != ".." && step != "." && !step.empty()) reached /= step;
    }
    path = link_target(reached);
    if (path.empty()) return reached;
  }
  refuse_writing(typed, ELOOP);
}

void write_user_file(const Path& typed, std::string_view bytes) {
  // Such as /dev/stdout or a pipe, whose links lead to no name.
  if (file_status(typed).type == FileType::other) {
    if (!put_bytes(typed, std::ios::app, bytes)) refuse_writing(typed, errno);
    return;
  }
  const Path file = destination_of(typed);
  const FileStatus status = file_status(file);
  if (status.type == FileType::missing) return write_file(file, bytes);
  const InterruptDelay delay;
  // The room is taken before anything is overwritten.
  const std::string_view growth = bytes.substr(std::min<uint64_t>(status.size, bytes.size()));
  const bool is_written = put_bytes(file, std::ios::app, growth) && put_bytes(file, std::ios::in, bytes);
  const int cause = errno;
  std::error_code error;
  std::filesystem::resize_file(file, is_written ? bytes.size() : status.size, error);
  if (!is_written || error) refuse_writing(typed, is_written ? error.value() : cause);
}

bool edit_user_file(const Path& typed, size_t limit, const std::function<std::string(const std::string&)>& edit) {
  const std::string bom = "\xEF\xBB\xBF";
  const Path file = destination_of(typed);
  const FileType type = file_status(file).type;
  if (type == FileType::folder || type == FileType::other || file_status(typed).type == FileType::other)
    throw Error::bad_input(formatted("{} is not a regular file", typed), "name a file, or use standard output");
  const std::string existing = type == FileType::file ? read_user_text(file, limit) : "";
  const std::string text = with_line_ends_of(existing, edit(replaced(existing, "\r\n", "\n")));
  if (text == existing) return false;
  write_user_file(file, read_file(file, bom.size()) == bom ? bom + text : text);
  return true;
}

}  // namespace cudapick
