#pragma once

#include <map>

#include "util/text.hpp"

// What a Python project's own files say. They belong to other tools, so one that cannot be read says nothing.
namespace cudapick {

/// From pyproject.toml or uv.toml.
struct PythonProject {
  std::string name;
  /// `build-system.requires`
  Strings build_requirements;
  /// uv's settings.
  std::string cache_dir;
  bool has_no_cache = false;
  bool has_no_isolation = false;
  /// The packages that uv builds without isolation, or with the environment's own torch.
  Strings builds_with_own_torch;
};

PythonProject parse_pyproject(std::string_view text);
PythonProject parse_uv_settings(std::string_view text);

/// A package in uv.lock, or another's reference to it. That has a version only where the name is not enough.
struct LockedName {
  std::string name;
  std::string version;
};

struct LockedPackage : LockedName {
  /// It is installed from a wheel, not built.
  bool has_wheels = false;
  /// It is the project, or another folder.
  bool is_local = false;
  std::vector<LockedName> dependencies;
  /// By extra and by group.
  std::map<std::string, std::vector<LockedName>> optional_dependencies;
};

std::vector<LockedPackage> parse_uv_lock(std::string_view text);

/// In small letters, with dashes: `nvidia-cudnn-cu12`.
std::string normal_package_name(std::string_view name);
/// The normal name in `Flash_Attn[extra]>=2`; empty for a path or an address.
std::string required_package(std::string_view requirement);

}  // namespace cudapick
