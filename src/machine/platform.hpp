#pragma once

#include <memory>

#include "os/elf.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace cudapick {

/// What `Machine` asks of the operating system. The functions are those of `os`, and tests put a double in their place.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual FileStatus status(const Path& path) = 0;
  virtual Path real_path(const Path& path) = 0;
  virtual Path link_target(const Path& path) = 0;
  virtual Strings names(const Path& folder) = 0;
  virtual std::optional<std::string> read(const Path& file, size_t limit) = 0;
  virtual std::optional<ElfFacts> elf(const Path& file) = 0;
  virtual ProcessResult run(const Command& command) = 0;

  virtual Path data_folder(const Environment& environment) = 0;
  /// A new private folder, which is removed when the last pointer to it goes.
  virtual std::shared_ptr<const Path> scratch_folder(const Environment& environment) = 0;
  virtual void write(const Path& file, std::string_view bytes) = 0;
};

Platform& real_platform();

}  // namespace cudapick
