#pragma once

#include "builds/build_system.hpp"

namespace cudapick {

class CMake : public BuildSystem {
 public:
  [[nodiscard]] std::string name() const override { return "cmake"; }
  [[nodiscard]] bool is_named(const std::string& program) const override {
    return program == "cmake" || program == "cmake3";
  }
  std::optional<ProcessResult> stand_in(Session& session, const BuildTool& tool) const override;
  Answer pick_for(Session& session, const Path& folder) const override;
  [[nodiscard]] bool owns(const Path& folder) const override;
  [[nodiscard]] BuildFolder read_folder(const Path& folder) const override;
  [[nodiscard]] BuildGraph read_graph(const Path& folder) const override;
  [[nodiscard]] bool has_logs(const Path& folder) const override;
  [[nodiscard]] LogReport read_logs(const Path& folder) const override;
  [[nodiscard]] std::string fresh_configure(const Path& folder) const override;
};

BuildGraph read_makefile_graph(const Path& folder);

}  // namespace cudapick
