#pragma once

#include "machine/machine.hpp"

namespace cudapick::windows {

/// Every IDE and Build Tools from 2017 on. Releases come before previews, and the newest first.
std::vector<VisualStudio> find_studios(Machine& machine);

/// Those that the installer knows, and to which it could add the C++ tools that they lack.
std::vector<VisualStudio> studios_without_toolsets(Machine& machine);

/// The one that holds a path, whether or not the installer knows it.
std::optional<VisualStudio> studio_around(Machine& machine, const Path& path);

/// The folders of its side-by-side toolsets, such as `VC\Tools\MSVC\14.39.33519`.
std::vector<Path> toolset_folders(Machine& machine, const VisualStudio& studio);

/// Where MSBuild looks for CUDA's files in a project that uses this toolset. Each platform toolset has its own.
Path customizations_folder(const VisualStudio& studio, const Version& toolset);
/// A toolset can be installed without what MSBuild needs for it.
bool has_msbuild_targets(Machine& machine, const Compiler& toolset);

/// The CUDA releases whose props file lies in a folder, oldest first.
std::vector<Version> integrated_releases(Machine& machine, const Path& folder);

/// CMake's generator for it: `Visual Studio 17 2022`. Empty for a release whose year is not known.
std::string generator_name(const VisualStudio& studio);
/// `v143` for 14.39.
std::string platform_toolset(const Version& toolset);

}  // namespace cudapick::windows
