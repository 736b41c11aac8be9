#include "os/unpacking.hpp"

#include <lz4.h>
#include <minizip/unzip.h>
#include <zstd.h>

#include <fstream>
#include <memory>

#include "os/interrupts.hpp"

namespace cudapick {
namespace {

Error damaged(const Path& archive) {
  return Error::bad_input(formatted("{} is not a whole zip archive", archive), "download or build it again");
}

/// Writes the rest of the open member after its first bytes.
void unpack_rest(unzFile zip, const Path& archive, const ZipVisit& how) {
  std::ofstream file(how.scratch_file, std::ios::binary);
  file << how.magic;
  std::string piece(1 << 18, '\0');
  int count = 0;
  while (file && (count = unzReadCurrentFile(zip, piece.data(), static_cast<unsigned>(piece.size()))) > 0) {
    throw_if_interrupted();
    file.write(piece.data(), count);
  }
  file.close();
  if (!file) {
    throw Error::cannot_write(formatted("cannot unpack {} into {}", archive, how.scratch_file),
                              "free some space, or set TMPDIR to a larger disk");
  }
  // Closing compares the checksum.
  if (count < 0 || unzCloseCurrentFile(zip) != UNZ_OK) throw damaged(archive);
}

}  // namespace

std::string decompressed(Compression compression, std::string_view bytes, size_t size) {
  std::string result(size, '\0');
  if (compression == Compression::zstd) {
    const size_t count = ZSTD_decompress(result.data(), size, bytes.data(), bytes.size());
    result.resize(ZSTD_isError(count) != 0 ? 0 : count);
  } else {
    const int count =
        LZ4_decompress_safe(bytes.data(), result.data(), static_cast<int>(bytes.size()), static_cast<int>(size));
    result.resize(static_cast<size_t>(std::max(count, 0)));
  }
  return result;
}

void visit_zip_members(const Path& archive, const ZipVisit& how) {
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen64(archive.c_str()), unzClose);
  if (!zip) throw damaged(archive);
  uint64_t room = how.most_bytes;
  int status = unzGoToFirstFile(zip.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    unz_file_info64 facts{};
    std::string name(4096, '\0');
    std::string start(how.magic.size(), '\0');
    if (unzGetCurrentFileInfo64(zip.get(), &facts, name.data(), name.size(), nullptr, 0, nullptr, 0) != UNZ_OK ||
        unzOpenCurrentFile(zip.get()) != UNZ_OK ||
        unzReadCurrentFile(zip.get(), start.data(), static_cast<unsigned>(start.size())) < 0) {
      throw damaged(archive);
    }
    if (start != how.magic) continue;
    if (facts.uncompressed_size > room) {
      throw Error::bad_input(formatted("{} holds more than {} GB of binaries", archive, how.most_bytes >> 30),
                             "unpack it, and audit the files one by one");
    }
    room -= facts.uncompressed_size;
    unpack_rest(zip.get(), archive, how);
    how.visit(name.substr(0, facts.size_filename));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) throw damaged(archive);
}

}  // namespace cudapick
