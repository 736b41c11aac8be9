#pragma once

#include <mutex>

#include "machine/machine.hpp"

namespace cudapick {

/// A machine that exists only in memory.
class MemoryPlatform : public Platform {
 public:
  using Program = std::function<ProcessResult(const Command&)>;

  void add_file(const Path& path, std::string text = "") {
    add(path, {.type = FileType::file, .text = std::move(text)});
  }
  void add_program(const Path& path, Program program = {}) {
    add(path, {.type = FileType::file, .is_program = true, .program = std::move(program)});
  }
  void add_link(const Path& path, const Path& target) { add(path, {.target = target}); }

  FileStatus status(const Path& path) override;
  Path real_path(const Path& path) override;
  Path link_target(const Path& path) override;
  Strings names(const Path& folder) override;
  std::optional<std::string> read(const Path& file, size_t limit) override;
  std::optional<ElfFacts> elf(const Path& /*file*/) override { return std::nullopt; }
  ProcessResult run(const Command& command) override;
  Path data_folder(const Environment& /*environment*/) override { return "/data"; }
  std::shared_ptr<const Path> scratch_folder(const Environment& /*environment*/) override {
    return std::make_shared<Path>("/scratch");
  }
  void write(const Path& file, std::string_view bytes) override { add_file(file, std::string(bytes)); }

 private:
  struct Node {
    FileType type = FileType::missing;
    std::string text;
    bool is_program = false;
    Program program;
    Path target;
  };

  void add(const Path& path, Node node);
  /// Without following a link.
  Node node_at(const Path& path);

  std::mutex m_mutex;
  std::map<Path, Node> m_nodes;
};

}  // namespace cudapick
