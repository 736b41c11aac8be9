#include "builds/python/installed_code.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "discover/fat_binary.hpp"
#include "model/architecture_spelling.hpp"
#include "runtime/wheel_records.hpp"

namespace cudapick {
namespace {

std::vector<PythonPackage> packages_in(Machine& machine, const Path& folder) {
  return installed_packages(machine, {.package_folders = {folder}});
}

std::string stamp_of_package(Machine& machine, const PythonPackage& package) {
  const FileStatus record = machine.watch(package.info / "RECORD");
  return formatted("{} {}", record.inode, record.modified_ns);
}

/// Indexes take only `manylinux` wheels, except frameworks' own, whose versions tell their CUDA.
bool is_built_from_source(Machine& machine, const PythonPackage& package) {
  return contains(machine.read(package.info / "WHEEL").value_or(""), "-linux_") && !contains(package.version, "+cu") &&
         !contains(machine.read(package.info / "direct_url.json").value_or(""), ".whl\"");
}

Strings requested_packages(Machine& machine, const PythonCommand& command) {
  Strings requirements = command.operands;
  Strings files = command.values("requirement");
  append(files, command.values("requirements"));
  // Those of `uv pip sync` are files.
  append(files, filtered(command.operands, [](const std::string& word) { return word.ends_with(".txt"); }));
  for (const std::string& file : files) {
    for (const std::string& line : lines_of(machine.read(working_folder(machine, command) / file).value_or("")))
      requirements.push_back(cleaned(line.substr(0, line.find('#'))));
  }
  return mapped(requirements, required_package);
}

GpuCode code_of_package(Machine& machine, const PythonPackage& package) {
  GpuCode all;
  for (const RecordedFile& binary : parse_record(machine.read(package.info / "RECORD").value_or("")).binaries) {
    const Path file = package.info.parent_path() / binary.path;
    const auto elf = machine.elf(file);
    if (!elf) continue;
    GpuCode code = read_gpu_code(file, *elf);
    all.modules.merge(code.modules);
    all.toolkits.merge(code.toolkits);
  }
  return all;
}

std::string reinstall_remedy(const PythonCommand& command, const std::string& name, bool is_new) {
  if (is_new) {
    return "its build reused older objects or fetched a prebuilt binary: delete the project's `build` folder, or set "
           "the package's own variable that forces a build";
  }
  return command.tool == PythonTool::uv ? formatted("add `--reinstall-package {}`", name)
                                        : formatted("install {} alone, with `--force-reinstall --no-deps`", name);
}

std::optional<Finding> judge_package(const PythonCommand& command, const Toolchain& toolchain,
                                     const PythonPackage& package, const GpuCode& code, bool is_new) {
  const Version release = toolchain.toolkit.version.release();
  const std::string subject =
      formatted("{} {} {}", package.name, package.version, is_new ? "was installed" : "was installed already");
  Finding finding{code::package_built_otherwise, Severity::error, "", reinstall_remedy(command, package.name, is_new)};
  // It may hold NVIDIA's static libraries too, whose code is of any release up to the toolkit's.
  if (!code.toolkits.empty() && *code.toolkits.rbegin() != release) {
    const Version other = *code.toolkits.rbegin();
    const bool breaks_request = toolchain.toolkit_pin < Rank::framework ||
                                (toolchain.toolkit_pin == Rank::framework && other.major() != release.major());
    finding.severity = breaks_request ? Severity::error : Severity::warning;
    finding.message = formatted("{}, built with CUDA {} and not with {}", subject, other, title(toolchain.toolkit));
    return finding;
  }
  // The watcher has seen to those of a new one.
  if (is_new || !toolchain.architectures_are_pinned || code.modules.empty()) return std::nullopt;
  const std::vector<int> present = mapped(code.images(), &GpuImage::number);
  const auto lacking = filtered(toolchain.architectures, [&](const auto& one) { return !has(present, one.number); });
  if (lacking.empty()) return std::nullopt;
  finding.message = formatted("{}, without code for {}", subject, describe(lacking));
  return finding;
}

}  // namespace

PackageStamps stamp_packages(Machine& machine, const Path& folder) {
  PackageStamps stamps;
  for (const PythonPackage& package : packages_in(machine, folder))
    stamps[package.info] = stamp_of_package(machine, package);
  return stamps;
}

std::vector<Finding> check_installed_code(Machine& machine, const PythonCommand& command, const Toolchain& toolchain,
                                          const Path& folder, const PackageStamps& before) {
  const Strings requested = requested_packages(machine, command);
  std::vector<Finding> findings;
  for (const PythonPackage& package : packages_in(machine, folder)) {
    const bool is_new = !before.contains(package.info) || before.at(package.info) != stamp_of_package(machine, package);
    const bool is_asked = command.job == PythonJob::sync || has(requested, package.name);
    if ((!is_new && !is_asked) || !is_built_from_source(machine, package)) continue;
    if (auto finding = judge_package(command, toolchain, package, code_of_package(machine, package), is_new))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace cudapick
