#pragma once

#include "util/text.hpp"

// What the data folder holds, and what of it can go. Build folders name its files, so nothing goes for its age alone.
namespace cudapick {

/// One of its folders, such as `views`.
struct DataUsage {
  std::string name;
  size_t entries = 0;
  uint64_t bytes = 0;
};

std::vector<DataUsage> data_usage(const Path& data);

/// The views whose toolkit or library is gone from this machine.
std::vector<Path> broken_views(const Path& data);

/// Those views, the settings files that lead to them, and the copies of cudapick that nothing else names.
std::vector<Path> unusable_data(const Path& data);

/// Throws an Error when it cannot.
void remove_data(const Path& entry);

}  // namespace cudapick
