#pragma once

#include "watch/sightings.hpp"

namespace cudapick {

/// What earlier runs saw, kept in the cache. A record counts only while its file is unchanged.
class Ledger {
 public:
  explicit Ledger(Machine& machine);

  /// What went into an object or archive. Nothing when it is not known.
  std::optional<std::set<Ingredient>> parts_of(const Path& file);
  /// Keeps the outputs that have any of CUDA's parts.
  void record(const std::vector<SeenStep>& steps);

  /// The errors of the last run of this command, while any of the files that they were about is still there.
  std::vector<Finding> standing_errors(const std::string& command);
  void record_errors(const std::string& command, const std::vector<Finding>& errors, const std::vector<Path>& files);

  struct Record {
    std::string stamp;
    std::set<Ingredient> parts;
  };

 private:
  using Page = std::map<std::string, Record>;

  [[nodiscard]] Path file_for(const std::string& key) const;
  Page& page_of(const Path& folder);

  Path m_folder;
  /// One for each folder of outputs.
  std::map<Path, Page> m_pages;
};

}  // namespace cudapick
