#include "resolve/refusal.hpp"

#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "request/targets.hpp"
#include "resolve/compiler_rules.hpp"
#include "resolve/fit.hpp"
#include "resolve/mending.hpp"
#include "resolve/msvc_remedy.hpp"
#include "resolve/ranking.hpp"
#include "resolve/remedies.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

constexpr size_t k_most_rows = 12;

std::string wanted(const LibraryNeed& need) {
  const std::string versions = need.versions.text();
  return formatted("{}{}{}{}", need.is_static && !need.or_shared ? "static " : "", library_kind(need.name).title,
                   versions.empty() ? "" : " ", versions);
}

Strings as_lines(std::vector<Strings> rows) {
  const size_t count = rows.size();
  rows.resize(std::min(count, k_most_rows));
  Strings lines = aligned(rows);
  if (count > k_most_rows) lines.push_back(formatted("and {} more; `cudapick list` shows all", count - k_most_rows));
  return lines;
}

/// The request again, for `cudapick install`.
std::string install_flags(const Request& request, const std::string& cuda, const Strings& keys) {
  Strings words = cuda.empty() ? Strings() : Strings{"--cuda", cuda};
  for (const Setting& setting : request.settings) {
    // Without these, `install` would fetch for another framework, or for none.
    if (request.strongest("for") != nullptr && (setting.key == "for" || setting.key == "python") &&
        setting.origin.rank <= Rank::command && !has(words, "--" + setting.key))
      append(words, {"--" + setting.key, cleaned(setting.value)});
    const bool is_typed = setting.origin.rank == Rank::flag && !contains(setting.value, "/");
    if (setting.key == "target" && setting.origin.rank == Rank::flag) {
      for (const std::string& target : targets_as_typed(setting)) append(words, {"--target", target});
    } else if (is_typed && has(keys, setting.key))
      append(words, {"--" + setting.key, cleaned(setting.value)});
  }
  return sh_command(words);
}

class Refusal {
 public:
  Refusal(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist, const Prover& suggest)
      : m_inventory(inventory), m_needs(needs), m_shortlist(shortlist), m_suggest(suggest) {}

  [[nodiscard]] Finding of_missing_toolkit() const {
    Finding finding{code::nvcc_not_found, Severity::error, "no CUDA toolkit was found"};
    const auto& pins = m_shortlist.toolkits.followed;
    const bool by_version = !pins.empty() && !pins[0].is_path;
    if (!pins.empty()) {
      finding.code = by_version ? code::nvcc_not_found : code::nvcc_path_dangling;
      finding.message =
          by_version ? "no installed toolkit meets " + pins[0].text : pins[0].text + " names no CUDA toolkit";
    }
    std::vector<const Toolkit*> toolkits = pointers_to(m_inventory.toolkits);
    sort_toolkits(toolkits);
    finding.details = as_lines(mapped(toolkits, [](const Toolkit* toolkit) {
      return Strings{toolkit->root.string(), title(*toolkit), combined_defects(*toolkit).value_or(Finding{}).message};
    }));
    if (toolkits.empty())
      finding.details = {
          is_windows() ? "looked in the CUDA variables, PATH, the registry, Program Files, conda and pip"
                       : "looked in the CUDA variables, PATH, /usr/local, /opt, conda, pip, Spack, Nix and modules"};
    const std::string install =
        is_windows() ? "install one with NVIDIA's installer"
                     : install_remedy("one", pins.empty() ? toolkit_install_command(m_inventory, m_needs) : "",
                                      install_flags(m_needs.request, "", {"cuda", "with", "arch", "std"}));
    set_remedy(finding, install + (by_version ? "" : "; if it lies elsewhere, name its folder with `--cuda`"), true);
    return finding;
  }

  [[nodiscard]] Finding of_setbacks(const std::vector<Setback>& setbacks) const {
    // A broken toolkit that nobody named is not what the user needs to hear about first.
    const auto sound =
        std::ranges::find_if(setbacks, [](const Setback& setback) { return setback.toolkit->defects.empty(); });
    const Setback& main = sound == setbacks.end() ? setbacks.front() : *sound;
    Finding finding{main.code, Severity::error, headline(main)};
    set_remedy(finding, remedy(main), is_mended_by_install(main));
    std::vector<Strings> rows = mapped(main.rejections, [](const Rejection& r) {
      return Strings{r.path.string(), r.title, r.reason};
    });
    if (main.culprit == Culprit::host && m_shortlist.compilers.parts.empty() && !is_for_clang()) {
      rows = mapped(m_inventory.compilers, [](const Compiler& c) {
        return Strings{c.cxx.string(), title(c), "was not asked for"};
      });
    }
    if (main.culprit == Culprit::toolkit) rows.clear();
    for (const Setback& setback : setbacks) {
      if (&setback != &main)
        rows.push_back({setback.toolkit->root.string(), title(*setback.toolkit), summary_of(setback)});
    }
    finding.details = as_lines(rows);
    return finding;
  }

 private:
  [[nodiscard]] bool is_windows() const { return m_inventory.system.id == "windows"; }

  [[nodiscard]] bool is_for_clang() const { return cuda_compiler_of(m_inventory, m_needs) == CudaCompiler::clang; }

  [[nodiscard]] static std::string clang_remedy(const Setback& setback) {
    if (setback.code == code::math_libs_not_found) {
      return install_remedy("a toolkit with cuRAND", "",
                            formatted("--cuda {} --with curand", setback.toolkit->version.release()));
    }
    if (setback.code == code::host_library_too_new)
      return "install an older GCC, whose standard library Clang is then given";
    if (setback.code != code::clang_rejects_toolkit) return "repair that Clang, or name another with `--compiler`";
    return "use a newer Clang, or " +
           install_remedy("an older toolkit", "",
                          formatted("--cuda \"<{}\" --with curand", setback.toolkit->version.major()));
  }

  [[nodiscard]] bool is_clangs(const Setback& setback) const {
    return is_for_clang() && (setback.culprit == Culprit::host ||
                              (setback.culprit == Culprit::toolkit && setback.code == code::math_libs_not_found));
  }

  [[nodiscard]] bool is_mended_by_install(const Setback& setback) const {
    if (is_clangs(setback)) return false;
    if (setback.culprit == Culprit::toolkit) return setback.toolkit->defects.empty();
    if (setback.culprit == Culprit::library && !library_kind(setback.library.name).is_fetchable()) return false;
    return setback.code != code::path_unusable && borrowed_headers_hint(setback).empty();
  }

  void set_remedy(Finding& finding, const std::string& remedy, bool is_install) const {
    const std::string other = alternative();
    finding.remedy = other.empty() ? remedy : other + "; or " + remedy;
    finding.asks_for_install = is_install && other.empty();
  }

  [[nodiscard]] const Pinned<Library>& pins_of(const LibraryNeed& need) const {
    const auto found = std::ranges::find(m_needs.libraries, need.name, &LibraryNeed::name);
    return m_shortlist.libraries.at(static_cast<size_t>(found - m_needs.libraries.begin()));
  }

  [[nodiscard]] std::string headline(const Setback& setback) const {
    const Toolkit& toolkit = *setback.toolkit;
    const auto& toolkit_pins = m_shortlist.toolkits.followed;
    const bool by_variable = !toolkit_pins.empty() && toolkit_pins[0].origin.rank != Rank::flag;
    const std::string named =
        title(toolkit) + (by_variable ? formatted(" (from {})", toolkit_pins[0].origin.source) : "");
    if (setback.culprit == Culprit::toolkit)
      return formatted("{} at {} cannot be used: {}", named, toolkit.root, setback.reason);
    if (setback.culprit == Culprit::host && is_for_clang())
      return formatted("the Clang of {} does not work with {}", as_typed(m_needs.compiler.value().setting), named);
    if (setback.culprit == Culprit::host) {
      if (m_shortlist.compilers.followed.empty()) return "no installed host compiler works with " + named;
      const std::string& pin = m_shortlist.compilers.followed[0].text;
      if (m_shortlist.compilers.parts.empty()) return "no installed compiler meets " + pin;
      return formatted("the host compiler that {} names does not work with {}", pin, named);
    }
    if (!library_kind(setback.library.name).is_separate)
      return formatted("{} at {} has no {}", named, toolkit.root, wanted(setback.library));
    const auto& pins = pins_of(setback.library).followed;
    if (!pins.empty())
      return formatted("{} names no {} that works with {}", pins[0].text, wanted(setback.library), named);
    return formatted("no installed {} works with {}", wanted(setback.library), named);
  }

  [[nodiscard]] std::string remedy(const Setback& setback) const {
    const Toolkit& toolkit = *setback.toolkit;
    const std::string release = toolkit.version.known() ? toolkit.version.release().text() : "";
    if (is_clangs(setback)) return clang_remedy(setback);
    if (setback.code == code::path_unusable)
      return "link to it from a folder with a plain name, and give that to `--host`";
    if (setback.code == code::nvcc_cannot_start_tools)
      return "keep PATH short, and TMP and the toolkit in folders with plain names";
    if (setback.culprit == Culprit::host && is_windows()) {
      const bool may_lack_sdk = setback.code == code::vcvars_failed || setback.code == code::trial_failed;
      return (may_lack_sdk ? "see that Visual Studio has a Windows SDK; or " : "") +
             msvc_remedy(toolkit, m_inventory.compilers);
    }
    if (setback.culprit == Culprit::library && is_windows())
      return formatted("install NVIDIA's {} for CUDA {}", wanted(setback.library), toolkit.version.major());
    if (is_windows()) return toolkit.defects.empty() ? "install a toolkit that can" : "run NVIDIA's installer again";
    if (setback.culprit == Culprit::host) {
      const bool is_asked = !m_shortlist.compilers.followed.empty() && m_shortlist.compilers.parts.empty();
      const std::string command =
          is_asked ? "" : gcc_install_command(m_inventory.system, toolkit, m_inventory.compilers);
      // Fetching a GCC that is past the bounds would not help.
      const Strings keys =
          setback.code == code::gcc_too_new || setback.code == code::gcc_too_old ? Strings{} : Strings{"host"};
      return borrowed_headers_hint(setback) +
             install_remedy("one", command, install_flags(m_needs.request, release, keys));
    }
    if (setback.culprit == Culprit::library) {
      if (const LibraryKind& kind = library_kind(setback.library.name); !kind.is_fetchable()) {
        return formatted("install NVIDIA's {} for CUDA {} with its headers, or unpack its archive and set {}",
                         kind.title, toolkit.version.major(), kind.root_variables()[0]);
      }
      if (setback.library.is_static && !setback.library.or_shared) {
        return formatted("install NVIDIA's {} package for CUDA {}, which has the archive, or leave `:static` out",
                         library_kind(setback.library.name).title, toolkit.version.major());
      }
      return install_remedy(formatted("one for CUDA {}", toolkit.version.major()), "",
                            install_flags(m_needs.request, release, {"with"}));
    }
    if (setback.code == code::ptxas_too_old) return how_to_mend(m_inventory.system, toolkit);
    if (!toolkit.defects.empty())
      return "reinstall it, or " + install_remedy("another", "", install_flags(m_needs.request, release, {"with"}));
    return install_remedy("a toolkit that can", "", install_flags(m_needs.request, "", {"with", "arch", "std"}));
  }

  /// Clang borrows the newest GCC's library, which may be too new for nvcc though Clang itself is not.
  [[nodiscard]] std::string borrowed_headers_hint(const Setback& setback) const {
    const bool borrows = std::ranges::any_of(setback.rejections, [&](const Rejection& rejection) {
      const auto host = std::ranges::find(m_inventory.compilers, rejection.path, &Compiler::cxx);
      return rejection.code == code::host_library_too_new && host != m_inventory.compilers.end() &&
             host->family == Family::clang;
    });
    return borrows
               ? "give Clang an older GCC's library with NVCC_APPEND_FLAGS=\"-Xcompiler --gcc-install-dir=DIR\", or "
               : "";
  }

  /// What would work if one kind of pin were taken back, if anything.
  [[nodiscard]] std::string alternative() const {
    const Inventory& all = m_inventory;
    const auto offer = [&](const Shortlist& shortlist, const auto& pin, const auto& describe) -> std::string {
      const auto other = search(all, m_needs, shortlist, m_suggest, SearchDepth::exhaustive).toolchain;
      return other ? formatted("{} would fit: {}", describe(*other), how_to_drop(pin.origin, pin.text)) : "";
    };
    const auto without_pins = [](auto& pinned, const auto& parts) { pinned = {pointers_to(parts)}; };
    if (!m_shortlist.compilers.followed.empty()) {
      Shortlist shortlist = m_shortlist;
      without_pins(shortlist.compilers, all.compilers);
      const auto describe = [](const Toolchain& other) {
        return formatted("{} ({})", other.host.cxx, title(other.host));
      };
      if (auto text = offer(shortlist, m_shortlist.compilers.followed[0], describe); !text.empty()) return text;
    }
    for (size_t index = 0; index < m_shortlist.libraries.size(); ++index) {
      if (m_shortlist.libraries[index].followed.empty()) continue;
      Shortlist shortlist = m_shortlist;
      without_pins(shortlist.libraries[index], all.libraries);
      std::erase_if(shortlist.libraries[index].parts,
                    [&](const Library* copy) { return copy->name != m_needs.libraries[index].name; });
      const auto describe = [&](const Toolchain& other) {
        return formatted("{} ({})", other.libraries[index].prefix, title(other.libraries[index]));
      };
      if (auto text = offer(shortlist, m_shortlist.libraries[index].followed[0], describe); !text.empty()) return text;
    }
    if (!m_shortlist.toolkits.followed.empty() && m_shortlist.toolkits.followed[0].origin.rank != Rank::framework) {
      Shortlist shortlist = m_shortlist;
      without_pins(shortlist.toolkits, all.toolkits);
      // A framework's extensions cannot be built with another major.
      for (const auto& need : m_needs.toolkits) {
        const int major = Version::parse(need.setting.value).value_or(Version{}).major();
        if (need.setting.origin.rank != Rank::framework) continue;
        std::erase_if(shortlist.toolkits.parts, [&](const Toolkit* other) { return other->version.major() != major; });
      }
      const auto describe = [](const Toolchain& other) {
        return formatted("{} ({})", other.toolkit.root, title(other.toolkit));
      };
      if (auto text = offer(shortlist, m_shortlist.toolkits.followed[0], describe); !text.empty()) return text;
    }
    return "";
  }

  const Inventory& m_inventory;

  const Needs& m_needs;
  const Shortlist& m_shortlist;
  const Prover& m_suggest;
};

}  // namespace

std::string summary_of(const Setback& setback) {
  if (setback.culprit == Culprit::toolkit) return setback.reason;
  if (setback.code == code::clang_rejects_toolkit && !setback.rejections.empty())
    return formatted("{} {}", setback.rejections[0].title, setback.rejections[0].reason);
  if (setback.culprit == Culprit::host) return "no host compiler works with it";
  if (!library_kind(setback.library.name).is_separate) return "it has no " + wanted(setback.library);
  return formatted("no {} for CUDA {} can be used", wanted(setback.library), setback.toolkit->version.major());
}

Finding explain_refusal(const Inventory& inventory, const Needs& needs, const Shortlist& shortlist,
                        const SearchResult& result, const Prover& suggest) {
  const Refusal refusal(inventory, needs, shortlist, suggest);
  return result.setbacks.empty() ? refusal.of_missing_toolkit() : refusal.of_setbacks(result.setbacks);
}

}  // namespace cudapick
