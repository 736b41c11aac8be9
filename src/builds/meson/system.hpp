#pragma once

#include "builds/build_system.hpp"

namespace cudapick {

class Meson : public BuildSystem {
 public:
  [[nodiscard]] std::string name() const override { return "meson"; }
  std::optional<ProcessResult> stand_in(Session& session, const BuildTool& tool) const override;
  Answer pick_for(Session& session, const Path& folder) const override;
  [[nodiscard]] bool owns(const Path& folder) const override;
  [[nodiscard]] BuildFolder read_folder(const Path& folder) const override;
  [[nodiscard]] BuildGraph read_graph(const Path& folder) const override;
  [[nodiscard]] bool has_logs(const Path& folder) const override;
  [[nodiscard]] LogReport read_logs(const Path& folder) const override;
};

/// Meson starts afresh in a folder without it.
inline constexpr const char* k_meson_core_data = "meson-private/coredata.dat";

}  // namespace cudapick
