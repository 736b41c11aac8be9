#pragma once

#include "util/text.hpp"

namespace cudapick {

/// The development packages, in each family of distributions. Empty where there are none.
struct SystemPackages {
  std::string deb;
  std::string rpm;
  std::string pacman;
};

/// From one version on, a library has no code for architectures below one.
struct DroppedGpus {
  Version since;
  int below = 0;
};

/// All that cudapick knows about one library that `--with` takes.
struct LibraryKind {
  std::string name;
  std::string title;
  /// Shipped apart from the toolkit, with versions of its own. The others are the toolkit's components.
  bool is_separate = false;
  /// What programs include. The first shows that the library is installed.
  Strings headers;
  /// Where the version's macros may be, and those macros from major to patch.
  Strings version_headers;
  Strings version_macros;
  /// `nccl` for libnccl.so; empty for a library that is only headers.
  std::string link_name;
  /// Its other libraries that a program may need to link, where they are installed.
  Strings companions;
  /// A library of the driver's that it is the header of. It is linked, if at all, through the toolkit's stub.
  std::string driver_library;
  /// The archive that `NAME:static` links, where one archive is enough.
  std::string archive;
  /// A pattern for the names of all its headers and libraries, `lib` left out.
  std::string files;
  /// Folders of its headers whose names are too common to go into that pattern.
  Strings header_folders;
  /// A function that the trial refers to, so that the library is linked and loaded. Empty for the driver's.
  std::string function;
  /// A pattern whose groups are the library's version and, if it is there, its CUDA release, as the file spells them.
  std::string version_text;
  /// Otherwise, functions that return the two, and need no GPU. With neither, the headers give the version and the
  /// GPU code gives the release.
  std::string version_function;
  std::string cuda_version_function;
  /// The libraries beside it that hold its GPU code, if it has none itself.
  Strings gpu_code_libraries;
  /// Oldest first. Only for a copy that has yet to be fetched: an installed one is looked into.
  std::vector<DroppedGpus> dropped_gpus;
  /// Variables that projects read for its prefix, besides those that every library has.
  Strings own_variables;
  /// Headers that programs seldom include themselves, and that a partial copy lacks.
  Strings inner_headers;
  /// The components whose headers its own include, or that it loads and its wheel does not bring.
  Strings required_components;
  /// Its soname has the toolkit's major.
  bool shares_toolkit_major = false;
  /// Its headers use what they deprecate, so they are quiet only as system headers.
  bool has_noisy_headers = false;
  /// Shown before it is fetched. Components have the toolkit's.
  std::string licence;
  /// This and the next are empty where no such package has the headers.
  std::string conda_package;
  /// In this and the next, `{}` stands for the CUDA major.
  std::string wheel;
  SystemPackages system_packages;
  /// Below site-packages, for a wheel that is not under `nvidia`.
  std::string wheel_folder;
  /// Neither pip nor uv tells a wheel's size before fetching it. This is rough, and includes what it depends on.
  int wheel_megabytes = 0;

  /// Variables that name its prefix. The first is a pin, the others are preferences.
  [[nodiscard]] Strings root_variables() const;
  /// The headers from which a build's copy can be told.
  [[nodiscard]] const Strings& telling_headers() const { return version_headers.empty() ? headers : version_headers; }
  /// `<9.11`: the versions that have code for a GPU. Empty when none is known to lack it.
  [[nodiscard]] std::string versions_for_gpu(int architecture) const;
  /// Whether `cudapick install` can fetch it.
  [[nodiscard]] bool is_fetchable() const { return !conda_package.empty() || !wheel.empty(); }
  [[nodiscard]] Code not_found_code() const;
  [[nodiscard]] Code mismatch_code() const;
};

const std::vector<LibraryKind>& library_kinds();
/// Those that are shipped apart from the toolkit.
const std::vector<const LibraryKind*>& separate_libraries();
/// Their names as alternatives in a pattern: `cudnn|nccl`.
std::string separate_library_pattern();
bool is_separate_library(std::string_view name);
/// The separate library whose own code this is, if any.
const LibraryKind* library_of_code(Code code);
const LibraryKind* find_library_kind(std::string_view name);
/// For a name that is known to be valid.
const LibraryKind& library_kind(std::string_view name);

}  // namespace cudapick
