#pragma once

#include "util/text.hpp"

namespace cudapick {

// What cudapick has installed. A prefix is found only once a receipt lies beside it.

inline constexpr std::string_view k_receipt_ending = ".receipt";

Path store_folder(const Path& data_folder);
/// The prefixes for which the store's `names` hold a file with this ending.
std::vector<Path> prefixes_marked(const Path& store, const Strings& names, std::string_view ending);

}  // namespace cudapick
