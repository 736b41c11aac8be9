#include "audit/unmet_pins.hpp"

#include "audit/gpu_support.hpp"
#include "audit/mix.hpp"
#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "catalog/titles.hpp"
#include "resolve/architectures.hpp"
#include "resolve/pins.hpp"
#include "resolve/search.hpp"

namespace cudapick {
namespace {

Finding unmet(const Origin& origin, bool is_own_choice, std::string message) {
  const bool is_outranked = is_own_choice && origin.rank > Rank::command;
  if (is_outranked) return {code::pin_overruled, Severity::warning, message + "; the build's own flags outrank it"};
  return {code::pin_not_followed, Severity::error, std::move(message),
          "build in a new folder with `cudapick run -- COMMAND`, with the same flags and variables"};
}

template <class Kind>
std::string describe_pin(const Pinned<Kind>& pinned) {
  const Pin<Kind>& pin = pinned.followed[0];
  return pin.is_path && !pinned.parts.empty() ? formatted("{} names {}", pin.text, title(*pinned.parts[0]))
                                              : pin.text + " was asked for";
}

void note_toolkit(const AuditContext& context, const Ingredient& leader, bool is_own_choice,
                  std::vector<Finding>& findings) {
  const Pinned<Toolkit> pinned = pinned_toolkits(context.installed, context.needs);
  if (pinned.followed.empty()) return;
  Toolkit used;
  used.version = leader.cuda;
  const auto is_used = [&](const Toolkit* toolkit) { return agree(toolkit->version, leader.cuda); };
  const Pin<Toolkit>& pin = pinned.followed[0];
  if (std::ranges::any_of(pinned.parts, is_used) ||
      (!pin.is_path && (pin.admits(used) || leader.cuda.parts.size() < 2)))
    return;
  findings.push_back(
      unmet(pin.origin, is_own_choice, formatted("the build used CUDA {}, but {}", leader.cuda, describe_pin(pinned))));
}

void note_library(const AuditContext& context, const LibraryNeed& need, const Ingredient& library, bool is_own_choice,
                  std::vector<Finding>& findings) {
  if (!need.versions.contains(library.version)) {
    findings.push_back(
        unmet({Rank::flag}, is_own_choice,
              formatted("the build used {}, but version {} was asked for", title(library), need.versions.text())));
  }
  const Pinned<Library> pinned = pinned_libraries(context.installed, context.needs, need.name);
  const auto is_used = [&](const Library* copy) {
    return agree(copy->version, library.version) && agree(copy->cuda, library.cuda);
  };
  if (pinned.followed.empty() || std::ranges::any_of(pinned.parts, is_used)) return;
  findings.push_back(unmet(pinned.followed[0].origin, is_own_choice,
                           formatted("the build used {}, but {}", title(library), describe_pin(pinned))));
}

void note_host(const AuditContext& context, const BinaryReport& binary, bool is_own_choice,
               std::vector<Finding>& findings) {
  const Pinned<Compiler> pinned = pinned_compilers(context.installed, context.needs);
  if (pinned.followed.empty() || pinned.parts.empty() || binary.compilers.empty()) return;
  for (const Compiler* compiler : pinned.parts) {
    const std::string start = formatted("{} {}.", title(compiler->family), compiler->version.major());
    const auto is_used = [&](const std::string& name) { return name.starts_with(start); };
    if (compiler->family == Family::other || std::ranges::any_of(binary.compilers, is_used)) return;
  }
  findings.push_back(
      unmet(pinned.followed[0].origin, is_own_choice,
            formatted("the build used {}, but {}", listed(binary.compilers, "and"), describe_pin(pinned))));
}

}  // namespace

std::vector<Finding> unmet_pins(const AuditContext& context, const Ingredients& ingredients, bool is_own_choice) {
  return unmet_pins(context, ingredients, OwnChoices::all(is_own_choice));
}

std::vector<Finding> unmet_pins(const AuditContext& context, const Ingredients& ingredients, OwnChoices own) {
  std::vector<Finding> findings;
  const Ingredient* leader = leading_ingredient(ingredients);
  if (leader != nullptr && leader->role != Role::loaded) note_toolkit(context, *leader, own.toolkit, findings);
  for (const LibraryNeed& need : context.needs.libraries) {
    for (const auto& [one, file] : ingredients) {
      if (one.name == need.name && one.role != Role::headers && one.version.parts.size() > 1)
        note_library(context, need, one, own.libraries, findings);
    }
  }
  return findings;
}

std::vector<Finding> unmet_pins(const AuditContext& context, const BinaryReport& binary, OwnChoices own) {
  std::vector<Finding> findings;
  if (!binary.code.toolkits.empty()) note_host(context, binary, own.host, findings);
  const auto list = context.needs.architectures;
  if (!list || binary.code.modules.empty() || !context.target) return findings;
  const GpuModule images = binary.code.images();
  for (const Architecture& wanted : wanted_architectures(list, context.target->driver)) {
    const auto has_form = [&](bool ptx) {
      return std::ranges::any_of(images, [&](const GpuImage& image) {
        return image.is_ptx == ptx && image.number == wanted.number &&
               (wanted.variant.empty() || image.variant == wanted.variant);
      });
    };
    if ((!wanted.sass || has_form(false)) && (!wanted.ptx || has_form(true))) continue;
    findings.push_back(
        unmet(list->origin, own.architectures,
              formatted("the build lacks {}, which {} asks for", describe({wanted}), list->origin.source)));
  }
  return findings;
}

}  // namespace cudapick
