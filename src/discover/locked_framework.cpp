#include "discover/locked_framework.hpp"

#include "request/python_project.hpp"

namespace cudapick {
namespace {

using UvLock = std::vector<LockedPackage>;

bool is_meant_by(const LockedPackage& package, const LockedName& reference) {
  return package.name == reference.name && (reference.version.empty() || package.version == reference.version);
}

Version locked_release(const UvLock& lock, const LockedPackage& package, const FrameworkKind& kind) {
  static const Pattern k_tag(R"(\+cu(\d\d)(\d))");
  if (const auto tag = k_tag.find(package.version)) return {{std::stoi((*tag)[0]), std::stoi((*tag)[1])}};
  std::optional<int> major;
  if (!kind.cuda_package.empty()) major = parse_number(Pattern(kind.cuda_package).first_group(package.name));
  for (const LockedPackage& other : lock) {
    Version release = release_of_runtime_wheel(other.name, other.version);
    const auto refers = [&](const LockedName& reference) { return is_meant_by(other, reference); };
    if (release.known() && (major == release.major() || std::ranges::any_of(package.dependencies, refers)))
      return release;
  }
  return major ? Version{{*major}} : Version{};
}

bool is_taken_by_extras(const UvLock& lock, const LockedPackage& package, const Strings& extras) {
  for (const LockedPackage& project : filtered(lock, &LockedPackage::is_local)) {
    for (const auto& [extra, references] : project.optional_dependencies) {
      const auto refers = [&](const LockedName& reference) { return is_meant_by(package, reference); };
      if (has(extras, extra) && std::ranges::any_of(references, refers)) return true;
    }
  }
  return false;
}

/// PyPI's torch has no `+cu128` in the lock, and has it in its own files.
bool is_same_build(const Framework& locked, const Framework& installed) {
  const auto release = [](const std::string& version) { return version.substr(0, version.find('+')); };
  return release(locked.version) == release(installed.version) &&
         (locked.cuda == installed.cuda || locked.cuda == Version{{installed.cuda.major()}});
}

}  // namespace

Version release_of_runtime_wheel(const std::string& name, const std::string& version) {
  if (!name.starts_with("nvidia-cuda-runtime") && name != "cuda-toolkit") return {};
  const Strings parts = split(version, ".");
  return parts.size() < 2 ? Version{} : Version::parse(parts[0] + "." + parts[1]).value_or(Version{});
}

std::optional<Framework> locked_framework(Machine& machine, const Needs& needs, const FrameworkKind& kind,
                                          const std::optional<Framework>& installed) {
  const Setting* file = needs.request.strongest(k_python_lock_key);
  if (file == nullptr) return std::nullopt;
  const UvLock lock = parse_uv_lock(machine.read(file->value).value_or(""));
  const Strings extras = mapped(needs.request.all(k_python_extra_key), &Setting::value);
  const Pattern name(kind.cuda_package.empty() ? kind.name : kind.cuda_package);

  std::vector<Framework> builds;
  std::vector<Framework> asked;
  for (const LockedPackage& package : lock) {
    if (!name.matches(package.name)) continue;
    builds.push_back({.name = kind.name,
                      .version = package.version,
                      .place = file->value,
                      .cuda = locked_release(lock, package, kind)});
    if (is_taken_by_extras(lock, package, extras)) asked.push_back(builds.back());
  }
  if (!asked.empty()) builds = asked;
  const auto is_installed = [&](const Framework& build) { return installed && is_same_build(build, *installed); };
  if (builds.empty() || std::ranges::any_of(builds, is_installed)) return std::nullopt;

  // Those without CUDA are as a rule for other systems.
  const auto with_cuda = filtered(builds, [](const Framework& build) { return build.cuda.known(); });
  if (with_cuda.empty()) return builds.front();
  if (std::ranges::count(with_cuda, with_cuda.front().cuda, &Framework::cuda) == std::ssize(with_cuda))
    return with_cuda.front();
  throw Error::bad_input(
      formatted("{} holds {} {}, which differ in their CUDA", file->value, kind.name,
                listed(mapped(with_cuda, &Framework::version), "and")),
      formatted("give uv the `--extra` or `--group` that takes one, or install {} first", kind.name));
}

}  // namespace cudapick
