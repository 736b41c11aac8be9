#pragma once

#include <memory>

#include "machine/machine.hpp"
#include "sources/wanted.hpp"

namespace cudapick {

class PackageManager;

/// The packages that would supply one part.
struct Offer {
  Wanted part;
  Version version;
  /// `NAME VERSION`, for people.
  Strings packages;
  /// For the package manager.
  Strings requirements;
  uint64_t download_bytes = 0;
  bool size_is_guessed = false;
  PackageManager* manager = nullptr;

  /// `GCC 12.4.0`
  [[nodiscard]] std::string title() const;
};

/// Solving, downloading, checksums, mirrors and proxies are all the package manager's own.
/// Every function throws an Error when the program fails for another reason than that it lacks a package.
class PackageManager {
 public:
  /// It runs in `downloads`, away from a project's own settings and modules, and keeps its files there.
  PackageManager(Strings command, std::string name, Environment environment, Path downloads);
  virtual ~PackageManager() = default;
  PackageManager(const PackageManager&) = delete;
  PackageManager& operator=(const PackageManager&) = delete;

  /// `micromamba`, `pip`
  [[nodiscard]] const std::string& name() const { return m_name; }
  /// `conda-forge`
  [[nodiscard]] virtual std::string source() const = 0;
  /// The versions of nvcc that it has. It may leave out those that are not wanted.
  virtual std::vector<Version> toolkits(const VersionRange& wanted) = 0;
  virtual std::optional<Offer> offer(const Wanted& part) = 0;
  virtual void install(const Offer& offer, const Path& prefix) = 0;

 protected:
  [[nodiscard]] ProcessResult run(const Strings& arguments, bool downloads_packages = false) const;
  [[noreturn]] void fail(const std::string& job, const ProcessResult& result, std::string_view output) const;

 private:
  Strings m_command;
  std::string m_name;
  Environment m_environment;
  Path m_downloads;
};

using PackageManagers = std::vector<std::unique_ptr<PackageManager>>;

/// Those on this machine, best first.
PackageManagers find_package_managers(Machine& machine, const Needs& needs, const Path& downloads);

std::unique_ptr<PackageManager> conda_manager(Machine& machine, const Strings& command, const std::string& name,
                                              const Path& downloads);
/// `command` starts pip or uv. uv takes the wheels that suit `python`, if one is given.
std::unique_ptr<PackageManager> wheel_manager(Machine& machine, const Strings& command, const Path& python,
                                              const Path& downloads);
/// `wheels` fetches the library, and `python` runs it.
std::unique_ptr<PackageManager> rattler_manager(Machine& machine, const Path& python,
                                                std::unique_ptr<PackageManager> wheels, const Path& downloads);

/// The leading numbers of a package's version: 13.5.79 for `13.5.79.post1`. Unknown for a pre-release.
Version package_version(std::string_view text);

}  // namespace cudapick
