#include "logs/files.hpp"

#include <cstring>
#include <fstream>
#include <iostream>

#include "logs/reader.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

constexpr size_t k_piece_size = 192 << 10;

void refuse_if_compressed(const Path& file, std::string_view start) {
  for (const std::string_view magic : {"\x1F\x8B", "PK\x03\x04", "\x28\xB5\x2F\xFD", "\xFD\x37zXZ", "BZh9"}) {
    if (start.starts_with(magic))
      throw Error::bad_input(formatted("{} is compressed", file == "-" ? "the input" : file.string()),
                             "unpack it first, as in `zcat LOG | cudapick explain -`");
  }
}

}  // namespace

LogReport read_log_file(const Path& file) {
  std::ifstream named;
  if (file != "-") named.open(file, std::ios::binary);
  std::istream& stream = file == "-" ? std::cin : named;
  LogReader reader;
  std::string piece(k_piece_size, '\0');
  for (bool is_first = true; stream.read(piece.data(), k_piece_size).gcount() > 0; is_first = false) {
    const std::string_view bytes(piece.data(), static_cast<size_t>(stream.gcount()));
    if (is_first) refuse_if_compressed(file, bytes);
    reader.feed(bytes);
  }
  if (!stream.eof())
    throw Error::bad_input(formatted("cannot read {}: {}", file, std::strerror(errno)), "check the path");
  return reader.finish();
}

}  // namespace cudapick
