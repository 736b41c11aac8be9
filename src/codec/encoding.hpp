#pragma once

#include <string>
#include <string_view>

namespace cudapick {

/// A compact form for the cache and its keys. codec/json.cpp lists the types that have one.
template <class Value>
std::string encode(const Value& value);

template <class Value>
Value decode(std::string_view bytes);

}  // namespace cudapick
