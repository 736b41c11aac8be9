#pragma once

#include "logs/report.hpp"

namespace cudapick {

/// A remedy with the package, version and index that the log alone leads to; empty when it leads to none.
std::string remedy_from_log(const Symptom& symptom, const Mentions& mentions);

/// The libraries that a symptom is about, of which one may be enough.
Strings libraries_of(const Symptom& symptom, const Mentions& mentions);

}  // namespace cudapick
