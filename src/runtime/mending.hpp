#pragma once

#include "runtime/loading.hpp"

namespace cudapick {

/// Looks for a library path under which things load, trying each change on paper.
class PathMender {
 public:
  using Faults = std::function<std::vector<LoadFault>()>;

  /// It changes the loader's library path. `installation` may be null.
  PathMender(Machine& machine, LoaderModel& loader, const Installation* installation)
      : m_machine(machine), m_loader(loader), m_installation(installation) {}

  /// Puts the wheels' folders ahead of older copies on the path.
  void put_wheels_before_older_copies();
  /// Adds the wheels of a CUDA major, or all for 0. Newer copies on the path stay ahead.
  void add_wheels(int cuda_major, const std::string& reason);
  /// Adds folders of the environment, and then of the machine, as far as that removes faults.
  void mend(const Faults& faults, int cuda_major);

  /// What was changed, and why.
  [[nodiscard]] const std::vector<Mechanism>& changes() const { return m_changes; }

 private:
  bool try_copies(const LoadFault& fault, const Faults& faults, int cuda_major);
  void place(const Path& folder, bool goes_first);

  Machine& m_machine;
  LoaderModel& m_loader;
  const Installation* m_installation;
  std::optional<std::vector<Path>> m_machine_folders;
  std::vector<Mechanism> m_changes;
};

/// The folders in which toolkits, conda environments and separately installed libraries keep what programs load.
std::vector<Path> machine_library_folders(Machine& machine);

}  // namespace cudapick
