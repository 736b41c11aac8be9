#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cudapick {

using Path = std::filesystem::path;
using Environment = std::map<std::string, std::string>;

}  // namespace cudapick
