#pragma once

#include <functional>

#include "request/needs.hpp"

namespace cudapick {

/// One demand on a kind of part.
template <class Kind>
struct Pin {
  Origin origin;
  /// As the user gave it: `--cuda 12.4`, `CUDA_HOME`.
  std::string text;
  std::function<bool(const Kind&)> admits;
  /// Whether it names a place, rather than a version.
  bool is_path = false;
};

/// The parts that the pins leave, in no particular order.
template <class Kind>
struct Pinned {
  std::vector<const Kind*> parts;
  /// The pins that were followed, strongest first. If the first admits nothing, there are no parts.
  std::vector<Pin<Kind>> followed;
  /// Those that a stronger pin contradicts.
  std::vector<Pin<Kind>> overruled;
};

Pinned<Toolkit> pinned_toolkits(const Inventory& inventory, const Needs& needs);
Pinned<Compiler> pinned_compilers(const Inventory& inventory, const Needs& needs);
Pinned<Library> pinned_libraries(const Inventory& inventory, const Needs& needs, const std::string& name);

/// How the user takes a pin back: "`unset CUDA_HOME`", "leave `--cuda 12.4` out".
std::string how_to_drop(const Origin& origin, const std::string& text);

}  // namespace cudapick
