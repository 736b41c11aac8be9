#pragma once

#include <cstdint>

#include "util/text.hpp"

// For reading ELF files, so not on Windows.
namespace cudapick {

enum class Compression { lz4, zstd };

/// Empty when the bytes do not unpack into `size` bytes or fewer.
std::string decompressed(Compression compression, std::string_view bytes, size_t size);

struct ZipVisit {
  /// Only members that start with these bytes are unpacked.
  std::string magic;
  /// Where each is put in its turn. The members' own names are never used as paths.
  Path scratch_file;
  uint64_t most_bytes = 0;
  std::function<void(const std::string& name)> visit;
};

/// Throws an Error when the archive is damaged, or the members hold more than `most_bytes` together.
void visit_zip_members(const Path& archive, const ZipVisit& how);

}  // namespace cudapick
