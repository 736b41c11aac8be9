#include "os/user_text.hpp"

#ifndef _WIN32
#include <iconv.h>
#endif

#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>

#include "os/windows/program.hpp"

namespace cudapick {
namespace {

// PowerShell's `>` writes UTF-16.
#ifdef _WIN32
using windows::from_utf16;
#else
std::string from_utf16(std::string bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return text;
}
#endif

}  // namespace

std::string read_user_text(const Path& file, size_t limit) {
  std::ifstream named;
  if (file != "-") named.open(file, std::ios::binary);
  std::istream& stream = file == "-" ? std::cin : named;
  std::string bytes;
  std::array<char, 65536> piece{};
  while (stream.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), static_cast<size_t>(stream.gcount()));
    if (bytes.size() > limit)
      throw Error::bad_input(formatted("{} is larger than the limit of {} MB", file, limit >> 20),
                             "check that it is the right file");
  }
  if (!stream.eof())
    throw Error::bad_input(formatted("cannot read {}: {}", file, std::strerror(errno)), "check the path");
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return from_utf16(std::move(bytes));
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

}  // namespace cudapick
