#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudapick {

/// How strongly a part was asked for, strongest first. Up to `build_folder` it is a pin, after that a preference.
enum class Rank {
  flag,
  command,
  setting,
  project_file,
  framework,
  variable,
  build_folder,
  active_environment,
  preference,
  search_path,
  system_default,
  other,
};

constexpr bool is_pin(Rank rank) { return rank <= Rank::build_folder; }

/// The ways to a part that the rules treat apart.
enum class Via {
  /// A flag, a variable or a packaging system, which `source` names.
  name,
  /// It is the compiler that builds get when nobody names one.
  default_compiler,
  /// It lies where builds look for a toolkit by themselves.
  default_root,
  /// It was come upon in the folder that `source` names.
  folder,
  /// `cudapick install` fetched it.
  install,
  lock_file,
};

/// Who named a part or made a demand.
struct Origin {
  Rank rank = Rank::other;
  /// Orders origins of one rank.
  int order = 0;
  /// As the user knows it: `--cuda`, `CUDA_HOME`, `PATH`.
  std::string source;
  Via via = Via::name;

  auto operator<=>(const Origin&) const = default;
};

/// One part of a request, as it was typed. The keys are the flags' names: `cuda`, `host`, `with`, `arch` and so on.
struct Setting {
  std::string key;
  std::string value;
  Origin origin;
};

struct Request {
  /// Strongest first.
  std::vector<Setting> settings;

  /// Adds a setting as if by its flag: `Request{}.set("cuda", "12.4").set("with", "nccl")`.
  Request& set(std::string key, std::string value);
  Request& set(std::string key, std::string value, Origin origin);

  [[nodiscard]] std::vector<Setting> all(std::string_view key) const;
  [[nodiscard]] const Setting* strongest(std::string_view key) const;
};

}  // namespace cudapick
