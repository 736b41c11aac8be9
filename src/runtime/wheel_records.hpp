#pragma once

#include <cstdint>

#include "util/text.hpp"

// The files in which installers record a distribution.
namespace cudapick {

struct RecordedFile {
  /// From the folder that holds the record.
  std::string path;
  /// Empty and 0 where the record does not say.
  std::string hash;
  uint64_t size = 0;
};

struct Record {
  std::vector<RecordedFile> binaries;
  /// The Python files nearest the top, which are where a package loads libraries if it does.
  Strings first_modules;
};

Record parse_record(std::string_view text);

struct Requirement {
  std::string name;
  /// `>=9.8,<10`
  std::string versions;
  /// It holds only with an extra.
  bool is_optional = false;

  /// The oldest version that it admits; unknown when it sets none.
  [[nodiscard]] Version lowest() const;
  /// The one release that it admits, as in `==2.9.1` and `==2.9.*`; else unknown.
  [[nodiscard]] Version pinned() const;
};

/// From METADATA, without those for other systems.
std::vector<Requirement> parse_requirements(std::string_view metadata);

/// Compares as far as both are written, so that 12.4 is not older than 12.4.127.
bool is_older(const Version& one, const Version& other);

}  // namespace cudapick
