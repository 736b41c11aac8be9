#include "catalog/libraries.hpp"
#include "codec/json.hpp"
#include "os/system.hpp"
#include "sources/package_manager.hpp"
#include "sources/system_library.hpp"

namespace cudapick {
namespace {

const std::string k_nvcc_package = "cuda-nvcc-impl";

Environment conda_environment(Environment environment, const Path& downloads) {
  if (value_of(environment, "CONDA_PKGS_DIRS").empty()) environment["CONDA_PKGS_DIRS"] = downloads.string();
  environment["CUDAPICK_DOWNLOADS"] = downloads.string();
  // The driver must not veto a toolkit: the build may be for another machine.
  environment["CONDA_OVERRIDE_CUDA"] = "";
  // The prefix must outlive the downloads, and is not an environment of the user's.
  for (const char* name : {"ALLOW_SOFTLINKS", "ALWAYS_SOFTLINK", "REGISTER_ENVS"}) {
    for (const char* family : {"CONDA_", "MAMBA_"}) environment[std::string(family) + name] = "false";
  }
  // These are for making environments of another platform.
  for (const char* name : {"CONDA_SUBDIR", "MAMBA_PLATFORM"}) environment.erase(name);
  return environment;
}

std::string specification(const std::string& package, const VersionRange& versions) {
  return std::string(trimmed(package + " " + replaced(solver_constraint(versions), "==", "")));
}

Strings component_specifications(const Wanted& part) {
  return mapped(part.components, [](const LibraryNeed& need) {
    return specification(library_kind(need.name).conda_package, need.versions);
  });
}

/// mamba 1 prints other things before it.
Json document_in(const std::string& output) {
  const Json document = Json::parse(output.substr(std::min(output.find('{'), output.size())), nullptr, false);
  return document.is_object() ? document : Json::object();
}

Json list_at(const Json& document, const std::string& pointer) {
  const Json list = document.value(Json::json_pointer(pointer), Json::array());
  return list.is_array() ? list : Json::array();
}

/// With --json, the complaints are in the document.
std::string complaints_in(const ProcessResult& result) {
  const Json document = document_in(result.output);
  std::string text = document.empty() ? result.output : document.value("message", "");
  for (const Json& entry : list_at(document, "/log_history")) text += "\n" + entry.value("message", "");
  for (const Json& problem : list_at(document, "/solver_problems")) text += "\nCould not solve: " + problem.dump();
  return text + "\n" + result.errors;
}

class Conda : public PackageManager {
 public:
  Conda(Machine& machine, const Strings& command, const std::string& name, const Path& downloads)
      : PackageManager(command, name, conda_environment(machine.environment(), downloads), downloads),
        m_machine(machine) {}

  [[nodiscard]] std::string source() const override { return "conda-forge"; }

  std::vector<Version> toolkits(const VersionRange& /*wanted*/) override {
    const ProcessResult result = run(with_channel({"search", "--json", k_nvcc_package}));
    const Json document = document_in(result.output);
    std::vector<Version> versions;
    for (const std::string& pointer : {std::string("/result/pkgs"), "/" + k_nvcc_package}) {
      for (const Json& package : list_at(document, pointer))
        add_once(versions, package_version(package.value("version", "")));
    }
    std::erase(versions, Version{});
    if (versions.empty()) fail("list conda-forge's toolkits", result, complaints_in(result));
    return versions;
  }

  std::optional<Offer> offer(const Wanted& part) override {
    for (const Strings& specifications : alternatives(part)) {
      if (auto solved = solve(part, specifications)) return solved;
    }
    return std::nullopt;
  }

  void install(const Offer& offer, const Path& prefix) override {
    const ProcessResult result = run(creation(prefix, offer.requirements), true);
    if (!result.succeeded()) fail("install " + offer.title(), result, complaints_in(result));
    if (offer.part.name == "gcc" && offer.part.processor.empty()) adopt_system_library(m_machine, prefix);
  }

 private:
  /// The first specification of each names the part itself.
  std::vector<Strings> alternatives(const Wanted& part) {
    const std::string release = formatted("cuda-version {}.*", part.release);
    if (part.kind == Wanted::Kind::library) {
      const std::string library = specification(library_kind(part.name).conda_package, part.versions);
      Strings of_release = {library, release};
      append(of_release, component_specifications(part));
      if (part.is_addition()) return {of_release};
      return {of_release, {library, formatted("cuda-version {}.*", part.release.major())}};
    }
    if (part.kind == Wanted::Kind::cross_runtime) return {};
    if (part.kind == Wanted::Kind::host && !part.processor.empty()) {
      // What is built with so old a C library starts wherever CUDA does.
      return {{specification("gxx_impl_linux-" + part.processor, part.versions),
               formatted("sysroot_linux-{} <=2.28", part.processor)}};
    }
    if (part.kind == Wanted::Kind::host) {
      const std::string platform = "_linux-" + replaced(processor_name(), "x86_64", "64");
      Strings host = {specification(part.name == "gcc" ? "gxx_impl" + platform : "clangxx", part.versions),
                      formatted("sysroot{} <={}", platform, glibc_version())};
      // Clang finds the library's headers through the libgcc of the same version.
      if (!part.newest_gcc) return {host};
      for (const std::string package : {"libstdcxx-devel", "libgcc-devel"})
        host.push_back(specification(package + platform, narrowed({}, formatted("<={}", part.newest_gcc.value_or(0)))));
      return {host};
    }
    Strings toolkit = {specification(k_nvcc_package, part.versions), "cuda-cudart-dev", release};
    append(toolkit, component_specifications(part));
    // A few kilobytes that many builds expect of any toolkit: the driver's stub and the profiler's header.
    Strings fuller = toolkit;
    Strings with_stub = toolkit;
    with_stub.emplace_back("cuda-driver-dev");
    append(fuller, {"cuda-driver-dev", "cuda-profiler-api"});
    return {fuller, with_stub, toolkit};
  }

  /// A compiler brings a C library to build against. A newer one than the system's would make programs that do not
  /// start.
  std::string glibc_version() {
    const ProcessResult result = m_machine.run({m_machine.find_program("getconf").string(), "GNU_LIBC_VERSION"});
    const std::string version = Pattern(R"((\d+\.\d+))").first_group(result.output);
    return version.empty() ? "2.17" : version;
  }

  std::optional<Offer> solve(const Wanted& part, const Strings& specifications) {
    static const Pattern k_unsolvable(
        "(?i)could not solve|nothing provides|not available from current channels|"
        "problems while solving|found to be incompatible");
    Strings arguments = creation(m_machine.data_folder() / "unsolved", specifications);
    arguments.emplace_back("--dry-run");
    const ProcessResult result = run(arguments);
    const Json document = document_in(result.output);
    const Json packages = list_at(document, "/actions/LINK");
    if (packages.empty()) {
      const std::string complaints = complaints_in(result);
      if (k_unsolvable.found_in(complaints)) return std::nullopt;
      fail("look for " + part.describe(), result, complaints);
    }
    Offer offer{.part = part, .manager = this};
    for (const Json& package : packages) {
      const std::string name = package.value("name", "");
      const std::string version = package.value("version", "");
      if (name == split(specifications[0], " ")[0]) offer.version = package_version(version);
      offer.packages.push_back(formatted("{} {}", name, version));
      offer.requirements.push_back(formatted("{}=={}={}", name, version, package.value("build_string", "*")));
    }
    std::ranges::sort(offer.packages);
    for (const Json& package : list_at(document, "/actions/FETCH"))
      offer.download_bytes += package.value("size", uint64_t{0});
    return offer;
  }

  Strings creation(const Path& prefix, const Strings& specifications) {
    Strings arguments = with_channel({"create", "--json", "--yes", "--prefix", prefix.string()});
    if (name() == "conda") arguments.emplace_back("--no-default-packages");
    append(arguments, specifications);
    return arguments;
  }

  /// Other channels have packages of the same names. A mirror in the user's list of channels stands for conda-forge.
  Strings with_channel(Strings arguments) {
    if (m_channel.empty()) {
      const Json settings =
          document_in(run({"config", name() == "conda" ? "--show" : "list", "channels", "--json"}).output);
      for (const Json& channel : list_at(settings, "/channels")) {
        if (m_channel.empty() && channel.is_string() && Pattern(".*/conda-forge/?").matches(channel.get<std::string>()))
          m_channel = channel.get<std::string>();
      }
      if (m_channel.empty()) m_channel = source();
    }
    append(arguments, {"--override-channels", "--channel", m_channel});
    return arguments;
  }

  Machine& m_machine;
  std::string m_channel;
};

}  // namespace

std::unique_ptr<PackageManager> conda_manager(Machine& machine, const Strings& command, const std::string& name,
                                              const Path& downloads) {
  return std::make_unique<Conda>(machine, command, name, downloads);
}

}  // namespace cudapick
