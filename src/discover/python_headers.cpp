#include "discover/python_headers.hpp"

#include "catalog/distributions.hpp"

namespace cudapick {

bool has_python_headers(Machine& machine, const PythonEnvironment& python) {
  return machine.is_file(python.include_dir / "Python.h");
}

std::string python_headers_remedy(const PythonEnvironment& python, const System& system) {
  std::string without_root =
      formatted("make the environment from a Python that has its headers, as `uv venv --managed-python -p {}` does",
                python.version);
  const PackageFamily* family = package_family(system);
  if (family == nullptr || python.base_folder != "/usr") return without_root;
  const SystemPackages packages = {formatted("python{}-dev", python.version),
                                   formatted("'pkgconfig(python-{})'", python.version), "python"};
  const std::string rpm_name = family->libraries == &SystemPackages::rpm ? ", which is python3-devel or its like" : "";
  return formatted("`{} {}`{}; or, without root, {}", family->install, packages.*(family->libraries), rpm_name,
                   without_root);
}

}  // namespace cudapick
