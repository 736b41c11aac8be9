#include "audit/mix.hpp"

#include <array>

#include "audit/identify.hpp"
#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"

namespace cudapick {
namespace {

std::string describe(const Ingredient& ingredient) {
  return formatted("{:9} {}{}", title(ingredient.role) + ":", title(ingredient),
                   ingredient.path.empty() ? "" : ", " + ingredient.path.string());
}

std::string rebuild(const Ingredient& leader) {
  return formatted("build in a new folder with `cudapick run --cuda {} -- COMMAND`", leader.cuda);
}

std::optional<Finding> mix_at_start(const Ingredient& leader, const Ingredient& loaded,
                                    const std::vector<Version>& installed, bool is_program) {
  // A release's libraries serve programs of the same major, so another copy is a fault only beside the right one. A
  // shared object gets whichever copy its program has loaded.
  const bool is_other_major = loaded.cuda.major() != leader.cuda.major();
  const bool is_error = is_program && (is_other_major || has(installed, leader.cuda));
  if (!is_error && !is_other_major && loaded.cuda > leader.cuda) return std::nullopt;
  return Finding{
      code::toolkits_mixed,
      is_error ? Severity::error : Severity::warning,
      formatted("the loader gives {} to code that was built with CUDA {}", title(loaded), leader.cuda),
      formatted("take the other toolkit out of LD_LIBRARY_PATH, or {}, which sets a run path", rebuild(leader)),
      {describe(loaded)}};
}

void note_toolkit_mix(const Ingredient& leader, const Ingredients& ingredients, std::vector<Finding>& findings) {
  std::set<Version> others;
  Strings details = {describe(leader)};
  bool is_certain = false;
  for (const auto& [one, file] : ingredients) {
    if (one.role == Role::loaded || is_separate_library(one.name) || agree(one.cuda, leader.cuda)) continue;
    others.insert(one.cuda);
    details.push_back(describe(one) + (file.empty() ? "" : formatted(", in {}", file)));
    // In a finished binary, code of another minor release may be a static library's.
    is_certain = is_certain || !one.path.empty() || one.cuda.major() != leader.cuda.major();
  }
  if (others.empty()) return;
  findings.push_back({code::toolkits_mixed, is_certain ? Severity::error : Severity::warning,
                      formatted("the build mixes CUDA {} with parts of CUDA {}", leader.cuda,
                                listed(mapped(others, &Version::text), "and")),
                      rebuild(leader) + "; if the mix stays, the project or its flags name the other toolkit",
                      details});
}

void note_library_mix(const Ingredient* leader, const Ingredient& library, const Ingredients& ingredients,
                      std::vector<Finding>& findings) {
  const Code code = library_kind(library.name).mismatch_code();
  const std::string remedy = formatted(
      "build in a new folder with `cudapick run --with {} -- COMMAND`, which chooses the two together", library.name);
  if (leader != nullptr && !agree(library.cuda, leader->cuda)) {
    findings.push_back({code,
                        Severity::error,
                        formatted("the build uses {} with CUDA {}", title(library), leader->cuda),
                        remedy,
                        {describe(library)}});
  }
  for (const auto& [headers, file] : ingredients) {
    if (headers.name != library.name || headers.role != Role::headers || library.version.parts.size() < 2) continue;
    const Version wanted = headers.version.release();
    const Version given = library.version.release();
    const bool is_upgrade = library.role == Role::loaded && given.major() == wanted.major() && given > wanted;
    if (given == wanted || is_upgrade) continue;
    findings.push_back(
        {code,
         Severity::error,
         formatted("the build has the headers of {} but the library of {}", title(headers), library.version),
         remedy,
         {describe(headers), describe(library)}});
  }
}

}  // namespace

bool agree(const Version& one, const Version& other) {
  const auto [left, right] = std::ranges::mismatch(one.parts, other.parts);
  return left == one.parts.end() || right == other.parts.end();
}

const Ingredient* leading_ingredient(const Ingredients& ingredients) {
  const Ingredient* leader = nullptr;
  for (const auto& [one, file] : ingredients) {
    if (!one.cuda.known() || (one.name != "nvcc" && one.name != "cuda")) continue;
    if (leader == nullptr || (one.role == leader->role && one.cuda > leader->cuda)) leader = &one;
  }
  return leader;
}

std::vector<Finding> find_mixes(const Ingredients& ingredients, const std::vector<Version>& installed,
                                bool is_program) {
  std::vector<Finding> findings;
  const Ingredient* leader = leading_ingredient(ingredients);
  if (leader != nullptr) note_toolkit_mix(*leader, ingredients, findings);
  for (const auto& [one, file] : ingredients) {
    // What is loaded as it was linked has been judged already.
    Ingredient linked = one;
    linked.role = Role::linked;
    if (one.role == Role::headers || (one.role == Role::loaded && ingredients.contains(linked))) continue;
    if (is_separate_library(one.name)) {
      note_library_mix(leader, one, ingredients, findings);
    } else if (one.role == Role::loaded && leader != nullptr && !agree(one.cuda, leader->cuda)) {
      if (auto finding = mix_at_start(*leader, one, installed, is_program)) findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

std::string title(Role role) {
  constexpr std::array k_names = {"compiler", "headers", "linked", "loaded"};
  return k_names.at(static_cast<size_t>(role));
}

std::string title(const Ingredient& ingredient) {
  const std::string release = ingredient.cuda.known() ? "CUDA " + ingredient.cuda.text() : "an unknown CUDA release";
  if (ingredient.name == "nvcc") return "nvcc of " + release;
  if (ingredient.name == "cuda") return ingredient.role == Role::headers ? release : "the runtime of " + release;
  const LibraryKind& kind = library_kind(ingredient.name);
  if (!kind.is_separate) return formatted("{} of {}", kind.title, release);
  return kind.title + (ingredient.version.known() ? " " + ingredient.version.text() : "") +
         (ingredient.cuda.known() ? " for " + release : "");
}

}  // namespace cudapick
