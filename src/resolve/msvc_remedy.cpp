#include "resolve/msvc_remedy.hpp"

namespace cudapick {
namespace {

constexpr int k_studio_2022 = 17;
const std::string k_latest_tools = "Component.VC.Tools.x86.x64";

/// A toolset in one Visual Studio's installer.
struct ToolsetOffer {
  int studio;
  int minor;
  /// The oldest CUDA that its standard library admits.
  Version lowest_cuda;
  /// For an earlier platform toolset it is a group, which also has what MSBuild needs.
  std::string component;
};

/// Best first.
const std::vector<ToolsetOffer> k_toolset_offers = {
    {18, 44, {{12, 4}}, "ComponentGroup.VC.Tools.143.x86.x64"},
    {17, 44, {{12, 4}}, "Component.VC.14.44.17.14.x86.x64"},
    {17, 39, {{11, 6}}, "Component.VC.14.39.17.9.x86.x64"},
    {18, 29, {{10, 1, 243}}, "ComponentGroup.VC.Tools.142.x86.x64"},
    {17, 29, {{10, 1, 243}}, "ComponentGroup.VC.Tools.142.x86.x64"},
    {16, 29, {{10, 1, 243}}, k_latest_tools},
    {18, 16, {}, "Component.VC.v141.x86.x64"},
    {17, 16, {}, "Component.VC.v141.x86.x64"},
    {16, 16, {}, "Component.VC.v141.x86.x64"},
};

std::string add_flags(const Strings& components) {
  return joined(mapped(components, [](const std::string& id) { return "--add Microsoft.VisualStudio." + id; }), " ");
}

std::string modify_command(const ToolsetOffer& offer, const VisualStudio& studio) {
  Strings components = {offer.component};
  if (!studio.default_toolset.known()) {
    add_once(components, k_latest_tools);
    components.emplace_back(offer.studio < k_studio_2022 ? "Component.Windows10SDK.19041"
                                                         : "Component.Windows11SDK.22621");
  }
  return formatted(
      R"(& "${{env:ProgramFiles(x86)}}\Microsoft Visual Studio\Installer\setup.exe" modify --installPath '{}' {})",
      replaced(studio.root.string(), "'", "''"), add_flags(components));
}

std::string winget_command(const ToolsetOffer& offer) {
  return formatted(
      R"(winget install --id Microsoft.VisualStudio.2022.BuildTools --override "--passive --wait {} --includeRecommended")",
      add_flags({"Workload.VCTools", offer.component}));
}

}  // namespace

std::string msvc_remedy(const Toolkit& toolkit, const std::vector<Compiler>& installed) {
  const auto offers = filtered(k_toolset_offers, [&](const ToolsetOffer& offer) {
    const bool was_tried = std::ranges::any_of(
        installed, [&](const Compiler& one) { return one.version.minor() == offer.minor && one.defects.empty(); });
    return toolkit.msvc.admits(1900 + offer.minor) && toolkit.version >= offer.lowest_cuda && !was_tried;
  });
  for (const ToolsetOffer& offer : offers) {
    for (const VisualStudio& studio : mapped(installed, &Compiler::studio)) {
      if (studio.is_registered && studio.version.major() == offer.studio)
        return formatted("add MSVC 14.{} to {}, in PowerShell: `{}`", offer.minor, studio.name,
                         modify_command(offer, studio));
    }
  }
  const auto offer = std::ranges::find(offers, k_studio_2022, &ToolsetOffer::studio);
  if (offer == offers.end()) return "install a Visual Studio that this toolkit supports, with the C++ workload";
  return formatted("install the Build Tools with MSVC 14.{}: `{}`", offer->minor, winget_command(*offer));
}

}  // namespace cudapick
