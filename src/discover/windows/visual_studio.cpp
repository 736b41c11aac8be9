#include "discover/windows/visual_studio.hpp"

#include "codec/json.hpp"
#include "discover/windows/places.hpp"
#include "os/system.hpp"

namespace cudapick::windows {
namespace {

constexpr int k_studio_2017 = 15;

struct Sighting {
  VisualStudio studio;
  bool is_preview = false;
  /// The installer also keeps products such as SQL Server Management Studio.
  bool offers_cxx = false;
};

std::string year_of(int major) {
  return value_of({{"15", "2017"}, {"16", "2019"}, {"17", "2022"}, {"18", "2026"}}, std::to_string(major));
}

std::string text_at(const Json& object, const char* key) {
  return object.is_object() && object.contains(key) && object.at(key).is_string() ? object.at(key).get<std::string>()
                                                                                  : "";
}

/// vswhere's records and the installer's own have these fields in common.
Sighting from_record(const Json& record) {
  static const Pattern k_with_cxx(
      R"(Microsoft\.VisualStudio\.Product\.(Community|Professional|Enterprise|BuildTools))");
  const std::string product =
      record.contains("product") ? text_at(record.at("product"), "id") : text_at(record, "productId");
  return {{.root = text_at(record, "installationPath"),
           .version = Version::parse(text_at(record, "installationVersion")).value_or(Version{}),
           .name = text_at(record, "displayName"),
           .is_registered = true},
          contains(lowercase(text_at(record, "channelId")), "preview"),
          k_with_cxx.matches(product)};
}

Path programs_x86(Machine& machine) { return system_folder(machine, "PROGRAMFILES(X86)", "Program Files (x86)"); }

std::vector<Sighting> registered(Machine& machine) {
  const Path records =
      system_folder(machine, "PROGRAMDATA", "ProgramData") / R"(Microsoft\VisualStudio\Packages\_Instances)";
  const std::vector<Path> instances = machine.children(records);
  for (const Path& instance : instances) machine.watch(instance / "state.json");

  const Path vswhere = programs_x86(machine) / R"(Microsoft Visual Studio\Installer\vswhere.exe)";
  if (machine.watch(vswhere).is_executable) {
    // Without `-products *` Build Tools are left out.
    const Strings command = {vswhere.string(), "-products", "*", "-prerelease", "-all", "-format", "json", "-utf8"};
    // The records can be moved elsewhere, and then only vswhere can tell of a change.
    const ProcessResult result = instances.empty() ? machine.ask(command) : machine.run(command);
    const Json list = Json::parse(result.output, nullptr, false);
    if (list.is_array() && !list.empty()) return mapped(list, from_record);
  }
  return mapped(instances, [&](const Path& instance) {
    return from_record(Json::parse(machine.read(instance / "state.json").value_or(""), nullptr, false));
  });
}

/// For a copied or damaged installation, and for the Enterprise WDK.
Version version_in_files(Machine& machine, const Path& root) {
  static const Pattern k_setting(R"((?m)^InstallationVersion=([\d.]+))");
  static const Pattern k_targets(R"(v\d\d0)");
  const std::string settings = machine.read(root / "Common7/IDE/devenv.isolation.ini").value_or("");
  if (const auto version = Version::parse(k_setting.first_group(settings))) return *version;
  const std::vector<Path> targets = machine.children(root / "MSBuild/Microsoft/VC", k_targets);
  return {{targets.empty() ? k_studio_2017 : std::stoi(targets.back().filename().string().substr(1, 2)), 0, 0, 0}};
}

/// vcvarsall and MSBuild prefer the file of the Visual Studio's own platform toolset, which updates can leave behind.
Version default_toolset(Machine& machine, const Path& root) {
  const auto named_in = [&](const std::string& kind) {
    const Path file = root / formatted("VC/Auxiliary/Build/Microsoft.VCToolsVersion.{}.txt", kind);
    return Version::parse(cleaned(machine.read(file, 256).value_or(""))).value_or(Version{});
  };
  const Version general = named_in("default");
  const Version own = named_in(platform_toolset(general) + ".default");
  return own.known() && machine.is_folder(root / "VC/Tools/MSVC" / own.text()) ? own : general;
}

VisualStudio completed(Machine& machine, VisualStudio studio) {
  studio.root = machine.real(studio.root);
  if (!studio.version.known()) studio.version = version_in_files(machine, studio.root);
  if (studio.name.empty()) studio.name = trimmed("Visual Studio " + year_of(studio.version.major()));
  studio.default_toolset = default_toolset(machine, studio.root);
  return studio;
}

bool has_toolsets(Machine& machine, const Path& root) { return !toolset_folders(machine, {root}).empty(); }

}  // namespace

std::vector<VisualStudio> find_studios(Machine& machine) {
  std::vector<Sighting> sightings = registered(machine);
  sightings.push_back({{cleaned(machine.variable("VSINSTALLDIR"))}});
  static const Pattern k_number(R"(\d+)");
  for (const Path& programs : {system_folder(machine, "PROGRAMFILES", "Program Files"), programs_x86(machine)}) {
    for (const Path& release : machine.children(programs / "Microsoft Visual Studio", k_number)) {
      for (const Path& edition : machine.children(release)) sightings.push_back({{edition}});
    }
  }
  std::vector<Sighting> distinct;
  for (const Sighting& sighting : sightings) {
    const Path& root = sighting.studio.root;
    const auto is_same = [&](const Sighting& known) { return machine.same_file(known.studio.root, root); };
    if (!root.is_absolute() || !has_toolsets(machine, root) || std::ranges::any_of(distinct, is_same)) continue;
    distinct.push_back({completed(machine, sighting.studio), sighting.is_preview});
  }
  std::ranges::stable_sort(distinct, std::greater(), [](const Sighting& sighting) {
    return std::tuple(sighting.studio.is_registered, !sighting.is_preview, sighting.studio.version);
  });
  return mapped(distinct, &Sighting::studio);
}

std::vector<VisualStudio> studios_without_toolsets(Machine& machine) {
  std::vector<VisualStudio> studios;
  for (const Sighting& sighting : registered(machine)) {
    const Path& root = sighting.studio.root;
    if (sighting.offers_cxx && machine.is_folder(root) && !has_toolsets(machine, root))
      studios.push_back(completed(machine, sighting.studio));
  }
  return studios;
}

std::optional<VisualStudio> studio_around(Machine& machine, const Path& path) {
  for (Path root = machine.real(path); root.has_relative_path(); root = root.parent_path()) {
    if (has_toolsets(machine, root)) return completed(machine, {root});
  }
  return std::nullopt;
}

std::vector<Path> toolset_folders(Machine& machine, const VisualStudio& studio) {
  static const Pattern k_version(R"(\d+\.\d+\.\d+)");
  return machine.children(studio.root / R"(VC\Tools\MSVC)", k_version);
}

Path customizations_folder(const VisualStudio& studio, const Version& toolset) {
  if (studio.version.major() <= k_studio_2017) return studio.root / R"(Common7\IDE\VC\VCTargets\BuildCustomizations)";
  // The folder is named after the Visual Studio that brought the platform toolset.
  const std::string first_studio =
      value_of({{"v141", "15"}, {"v142", "16"}, {"v143", "17"}, {"v145", "18"}}, platform_toolset(toolset));
  return studio.root / formatted(R"(MSBuild\Microsoft\VC\v{}0\BuildCustomizations)",
                                 first_studio.empty() ? std::to_string(studio.version.major()) : first_studio);
}

bool has_msbuild_targets(Machine& machine, const Compiler& toolset) {
  return machine.is_folder(customizations_folder(toolset.studio, toolset.version).parent_path());
}

std::vector<Version> integrated_releases(Machine& machine, const Path& folder) {
  static const Pattern k_props(R"((?i)^CUDA (\d+\.\d+)\.props$)");
  std::vector<Version> releases;
  for (const std::string& name : machine.names(folder)) {
    if (const auto release = Version::parse(k_props.first_group(name))) releases.push_back(*release);
  }
  std::ranges::sort(releases);
  return releases;
}

std::string generator_name(const VisualStudio& studio) {
  const std::string year = year_of(studio.version.major());
  return year.empty() ? "" : formatted("Visual Studio {} {}", studio.version.major(), year);
}

std::string platform_toolset(const Version& toolset) {
  const int tens = toolset.minor() / 10;
  return formatted("v{}{}", toolset.major(), tens == 4 ? 3 : tens);
}

}  // namespace cudapick::windows
