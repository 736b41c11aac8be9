#include "catalog/libraries.hpp"
#include "catalog/releases.hpp"
#include "sources/package_manager.hpp"

namespace cudapick {
namespace {

/// Its versions start with CUDA 13. Earlier wheels have other names, and no nvcc.
const std::string k_nvcc_wheel = "nvidia-cuda-nvcc";

/// NVIDIA's list of the wheels of each release.
const std::string k_collection_wheel = "cuda-toolkit";

uint64_t typical_bytes(const std::string& name) {
  constexpr int k_toolkit_megabytes = 100;
  const LibraryKind* library = find_library_kind(name);
  return uint64_t{1'000'000} * (library != nullptr ? library->wheel_megabytes : k_toolkit_megabytes);
}

Environment wheel_environment(Environment environment, const Path& python, const Path& downloads) {
  if (!python.empty()) environment["UV_PYTHON"] = python.string();
  // Settings about the user's own Python environment do not concern a folder of cudapick's.
  for (const char* name : {"PIP_USER", "PIP_REQUIRE_VIRTUALENV"}) environment[name] = "0";
  for (const char* name : {"PIP_PREFIX", "PIP_ROOT", "PIP_TARGET", "PIP_QUIET"}) environment.erase(name);
  for (const char* name : {"PIP_NO_INPUT", "PIP_DISABLE_PIP_VERSION_CHECK", "PIP_NO_CACHE_DIR", "UV_NO_CACHE"})
    environment[name] = "1";
  environment["UV_PYTHON_DOWNLOADS"] = "never";
  // Not a user's `symlink`: the prefix must outlive the downloads. Across file systems uv copies.
  environment["UV_LINK_MODE"] = "hardlink";
  environment["TMPDIR"] = downloads.string();
  return environment;
}

class Wheels : public PackageManager {
 public:
  Wheels(Machine& machine, const Strings& command, const Path& python, const Path& downloads)
      : PackageManager(command, Path(command[0]).stem() == "uv" ? "uv" : "pip",
                       wheel_environment(machine.environment(), python, downloads), downloads) {}

  [[nodiscard]] std::string source() const override { return "NVIDIA's wheels"; }

  std::vector<Version> toolkits(const VersionRange& wanted) override {
    std::vector<Version> versions;
    const Version first = first_release_that(Trait::has_nvcc_wheel);
    const VersionRange with_nvcc = narrowed(wanted, formatted(">={}", first));
    // Each question takes a moment.
    if (!admits_major(with_nvcc, first.major()) && admits_major(wanted, first.major() - 1)) return versions;
    for (Version next = newest(k_nvcc_wheel, with_nvcc); next.known() && !has(versions, next);
         next = newest(k_nvcc_wheel, narrowed(with_nvcc, "<" + next.text()))) {
      versions.push_back(next);
    }
    return versions;
  }

  std::optional<Offer> offer(const Wanted& part) override {
    if (part.is_addition()) return offer_addition(part);
    if (part.kind == Wanted::Kind::cross_runtime) return offer_cross_runtime(part);
    const bool is_toolkit = part.kind == Wanted::Kind::toolkit;
    if (part.kind == Wanted::Kind::host || (is_toolkit && !has_trait(part.release, Trait::has_nvcc_wheel)))
      return std::nullopt;
    const std::string wheel =
        is_toolkit ? k_nvcc_wheel : replaced(library_kind(part.name).wheel, "{}", std::to_string(part.release.major()));
    Offer offer{.part = part, .version = newest(wheel, part.versions), .manager = this};
    if (!offer.version.known()) return std::nullopt;
    offer.requirements = {formatted("{}=={}.*", wheel, offer.version)};
    offer.packages = {formatted("{} {}", wheel, offer.version)};
    offer.download_bytes = typical_bytes(part.name);
    offer.size_is_guessed = true;
    if (!is_toolkit) return offer;

    // nvcc's wheel would take the newest of each of its companions. NVIDIA's list of a release's wheels ties them.
    add_collection(offer, {"nvcc", "cudart", "crt", "nvvm", "cccl"}, part.components);
    return offer;
  }

  void install(const Offer& offer, const Path& prefix) override {
    const ProcessResult result = run(installation(prefix, offer.requirements), true);
    if (!result.succeeded()) fail("install " + offer.title(), result, result.errors);
  }

 private:
  std::optional<Offer> offer_addition(const Wanted& part) {
    Offer offer{.part = part,
                .version = newest(k_collection_wheel, narrowed({}, part.release.text())),
                .size_is_guessed = true,
                .manager = this};
    if (!offer.version.known()) return std::nullopt;
    std::vector<LibraryNeed> components = {{part.name, part.versions}};
    append(components, part.components);
    add_collection(offer, {}, components);
    return offer;
  }

  std::optional<Offer> offer_cross_runtime(const Wanted& part) {
    constexpr uint64_t k_runtime_bytes = 3'000'000;
    if (!has_trait(part.release, Trait::has_whole_runtime_wheel)) return std::nullopt;
    const std::string wheel = "nvidia-cuda-runtime" + wheel_ending(part.release);
    const Version version = newest(wheel, narrowed({}, part.release.text()));
    if (!version.known()) return std::nullopt;
    Strings requirements = {formatted("{}=={}.*", wheel, version), "--no-deps"};
    if (name() == "uv") {
      requirements.push_back(formatted("--python-platform={}-manylinux_2_28", part.processor));
    } else {
      for (const char* tag : {"manylinux2014", "manylinux_2_27", "manylinux_2_28"})
        requirements.push_back(formatted("--platform={}_{}", tag, part.processor));
    }
    return Offer{part, version, {formatted("{} {}", wheel, version)}, requirements, k_runtime_bytes, true, this};
  }

  static std::string wheel_ending(const Version& release) {
    return has_trait(release, Trait::has_nvcc_wheel) ? "" : formatted("-cu{}", release.major());
  }

  static void add_collection(Offer& offer, Strings extras, const std::vector<LibraryNeed>& components) {
    const Version& release = offer.part.release;
    const std::string ending = wheel_ending(release);
    for (const LibraryNeed& need : components) {
      extras.push_back(need.name);
      offer.download_bytes += typical_bytes(need.name);
      if (!need.versions.text().empty())
        offer.requirements.push_back(library_kind(need.name).wheel + ending + solver_constraint(need.versions));
    }
    const std::string collection = formatted("{}[{}]", k_collection_wheel, joined(extras, ","));
    offer.requirements.push_back(formatted("{}=={}.*", collection, release));
    offer.packages.push_back(formatted("{} {}", collection, release));
  }

  /// Only wheels, so that no setup.py is run.
  static Strings installation(const Path& prefix, const Strings& requirements) {
    Strings arguments = {"install", "--only-binary", ":all:", "--target", prefix.string()};
    append(arguments, requirements);
    return arguments;
  }

  /// Unknown when there is none in the range.
  Version newest(const std::string& wheel, const VersionRange& range) {
    if (name() == "uv") return newest_by_solving(wheel, range);
    if (!m_listings.contains(wheel)) m_listings[wheel] = listing(wheel);
    Version best;
    for (const Version& version : m_listings[wheel]) {
      if (range.contains(version)) best = std::max(best, version);
    }
    return best;
  }

  /// pip's own dry run would download the wheels.
  std::vector<Version> listing(const std::string& wheel) {
    static const Pattern k_versions("Available versions: (.*)");
    const ProcessResult result = run({"index", "versions", "--only-binary", ":all:", wheel});
    const bool is_absent = contains(result.errors, "No matching distribution") && !contains(result.errors, "Retrying");
    if (!result.succeeded() && !is_absent) fail("look for " + wheel, result, result.errors);
    return mapped(split(k_versions.first_group(result.output), ", \r"), package_version);
  }

  /// uv cannot list versions.
  Version newest_by_solving(const std::string& wheel, const VersionRange& range) {
    static const Pattern k_chosen(R"(\+ [\w-]+==(\S+))");
    Strings arguments = installation("unsolved", {wheel + solver_constraint(range)});
    append(arguments, {"--dry-run", "--no-deps"});
    const ProcessResult result = run(arguments);
    if (!result.succeeded() && !contains(result.errors, "No solution found"))
      fail("look for " + wheel, result, result.errors);
    return package_version(k_chosen.first_group(result.errors));
  }

  std::map<std::string, std::vector<Version>> m_listings;
};

}  // namespace

std::unique_ptr<PackageManager> wheel_manager(Machine& machine, const Strings& command, const Path& python,
                                              const Path& downloads) {
  return std::make_unique<Wheels>(machine, command, python, downloads);
}

}  // namespace cudapick
