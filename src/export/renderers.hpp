#pragma once

#include "export/format.hpp"

namespace cudapick {

/// Shows that a file is cudapick's own, to be written again.
inline constexpr const char* k_signature = "# Written by cudapick.";

// Whole files.
std::string cmake_text(const Settings& settings);
std::string meson_text(const Settings& settings);
std::string make_text(const Settings& settings);
std::string pkg_config_text(const Settings& settings);
std::string modulefile_text(const Settings& settings);

// Parts of a file that others write too.
std::string with_cmake_preset(const Settings& settings, const std::string& existing);
std::string with_clangd_fragments(const Settings& settings, const std::string& existing);
std::string with_bazel_options(const Settings& settings, const std::string& existing);
std::string with_github_variables(const Settings& settings, const std::string& existing);
std::string with_github_path(const Settings& settings, const std::string& existing);

}  // namespace cudapick
