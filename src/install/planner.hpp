#pragma once

#include "install/shortfall.hpp"
#include "sources/package_manager.hpp"
#include "trial/prove.hpp"

namespace cudapick {

struct Plan {
  std::vector<Offer> offers;
  /// The distribution's own command for the first of them, if it has one.
  std::string system_command;
};

/// Finds the first way to a working toolchain for which the package managers have every part.
class Planner {
 public:
  Planner(PackageManagers managers, Progress progress);

  std::optional<Plan> plan(const Shortfalls& shortfalls);
  std::optional<Plan> first_available(const std::vector<Shortfall>& ways);
  /// Keeps a part that has been fetched from being planned again.
  void spend(const Offer& offer);

  /// Whether a way was closed by a lack of packages, rather than by the request.
  [[nodiscard]] bool lacked_packages() const { return !m_unavailable.empty() || !m_failures.empty(); }
  /// Why no plan was found. Nothing when no package could have helped.
  [[nodiscard]] std::optional<Finding> obstacle() const;
  /// Package managers that failed and were passed over.
  [[nodiscard]] std::vector<Finding> warnings() const;

 private:
  std::optional<Plan> with_toolkit_of(PackageManager& manager, const Shortfalls& shortfalls);
  std::optional<Offer> offer(const Wanted& part);
  void ask(PackageManager& manager, const std::function<void()>& question);

  PackageManagers m_managers;
  Progress m_progress;
  std::map<std::string, std::optional<Offer>> m_offers;
  std::map<const PackageManager*, Finding> m_failures;
  /// The one whose list of toolkits is being gone through.
  PackageManager* m_toolkit_manager = nullptr;
  std::vector<Strings> m_spent;
  std::vector<Wanted> m_unavailable;
  std::optional<std::vector<Version>> m_toolkits_seen;
  std::string m_system_command;
};

}  // namespace cudapick
