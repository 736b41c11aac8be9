#include "doctor/checks/checks.hpp"

#include "doctor/windows/vs_integration.hpp"
#include "os/system.hpp"

namespace cudapick {

const std::vector<Check>& doctor_checks() {
  static const std::vector<Check> k_checks = [] {
    std::vector<Check> checks;
    checks.push_back({.findings = check_driver});
    checks.push_back({.findings = check_python, .repairs = python_repairs});
    checks.push_back({.findings = check_toolchain, .is_about_building = true});
    checks.push_back({.findings = check_toolkits, .is_about_building = true});
    checks.push_back({.findings = check_packages, .is_about_building = true});
    checks.push_back({.findings = check_search_paths, .is_about_building = true});
    checks.push_back({.findings = check_libraries, .is_about_building = true});
    checks.push_back({.findings = check_torch, .is_about_building = true});
    if constexpr (k_on_windows) {
      checks.push_back(windows::vs_integration_check());
    } else {
      checks.push_back({.findings = check_driver_stub});
    }
    return checks;
  }();
  return k_checks;
}

}  // namespace cudapick
