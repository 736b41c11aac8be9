#pragma once

#include "request/settings_file.hpp"

// Locking again renews the versions, and loses nothing else that the lock held.
namespace cudapick {

/// The libraries, architectures and standard of an earlier lock on which the request is silent, without versions. A
/// lock that cannot be read has none.
std::vector<Setting> settings_to_keep(const Path& lock, const Request& request);

/// `fresh`, with the comments and the other keys of the earlier text.
std::string updated_lock(const std::string& earlier, const std::string& fresh);

}  // namespace cudapick
