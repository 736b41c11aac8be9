#include "cudapick/request.hpp"

#include <algorithm>

namespace cudapick {

Request& Request::set(std::string key, std::string value) {
  Origin origin{Rank::flag, 0, "--" + key};
  return set(std::move(key), std::move(value), std::move(origin));
}

Request& Request::set(std::string key, std::string value, Origin origin) {
  const auto weaker = std::ranges::upper_bound(settings, origin, {}, &Setting::origin);
  settings.insert(weaker, {std::move(key), std::move(value), std::move(origin)});
  return *this;
}

std::vector<Setting> Request::all(std::string_view key) const {
  std::vector<Setting> found;
  for (const Setting& setting : settings) {
    if (setting.key == key) found.push_back(setting);
  }
  return found;
}

const Setting* Request::strongest(std::string_view key) const {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

}  // namespace cudapick
