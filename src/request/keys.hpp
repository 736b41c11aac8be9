#pragma once

#include "cudapick/request.hpp"
#include "util/text.hpp"

namespace cudapick {

/// One of the request's flags. Each has a variable too: `--cuda` has CUDAPICK_CUDA.
struct RequestKey {
  std::string name;
  std::string value_name;
  std::string help;
  /// Values that the shell may offer.
  Strings suggestions;
};

const std::vector<RequestKey>& request_keys();

/// Whether a key's values add up, as `--with cudnn --with nccl` do.
bool is_list_key(std::string_view name);

}  // namespace cudapick
