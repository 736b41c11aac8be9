#include "machine/platform.hpp"

#include "os/folders.hpp"

namespace cudapick {

namespace {

class RealPlatform : public Platform {
 public:
  FileStatus status(const Path& path) override { return file_status(path); }
  Path real_path(const Path& path) override { return cudapick::real_path(path); }
  Path link_target(const Path& path) override { return cudapick::link_target(path); }
  Strings names(const Path& folder) override { return folder_names(folder); }
  std::optional<std::string> read(const Path& file, size_t limit) override { return read_file(file, limit); }
  std::optional<ElfFacts> elf(const Path& file) override { return read_elf(file); }
  ProcessResult run(const Command& command) override { return run_captured(command); }
  Path data_folder(const Environment& environment) override { return cudapick::data_folder(environment); }
  void write(const Path& file, std::string_view bytes) override { write_file(file, bytes); }

  std::shared_ptr<const Path> scratch_folder(const Environment& environment) override {
    const auto folder = std::make_shared<ScratchFolder>(environment);
    return {folder, &folder->path()};
  }
};

}  // namespace

Platform& real_platform() {
  static RealPlatform platform;
  return platform;
}

}  // namespace cudapick
