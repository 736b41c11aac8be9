#include "audit/unrecorded_headers.hpp"

#include "audit/cuda_sources.hpp"
#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"

namespace cudapick {
namespace {

std::vector<Path> sources_beside(Machine& machine, const BinaryReport& binary) {
  const Path folder = binary.file.parent_path();
  const std::vector<Path> places = {folder, folder / "src", folder.parent_path(), folder.parent_path() / "src"};
  std::vector<Path> sources;
  for (const std::string& name : cuda_source_names(binary)) {
    const Path source = machine.first_in(places, name);
    if (!source.empty() && file_status(source).modified_ns <= file_status(binary.file).modified_ns)
      sources.push_back(source);
  }
  return sources;
}

Strings unconditional_includes(const Path& source) {
  static const Pattern k_directive(R"((?m)^[ \t]*#[ \t]*(if|endif|include)(?:[ \t]*[<"]([\w.]+)[>"])?)");
  Strings names;
  int depth = 0;
  for (const Strings& found : k_directive.find_all(without_comments(read_file(source).value_or("")))) {
    if (found[0] != "include") depth += found[0] == "if" ? 1 : -1;
    if (depth == 0) names.push_back(found[1]);
  }
  return names;
}

/// Those that no installed toolkit of that release has, and that the binary does not link.
std::vector<const LibraryKind*> lacking_components(const Inventory& installed, const Version& release,
                                                   const BinaryReport& binary) {
  Strings present = mapped(binary.elf.needed, cuda_library_name);
  bool is_installed = false;
  for (const Toolkit& toolkit : installed.toolkits) {
    if (toolkit.version.release() != release) continue;
    is_installed = true;
    append(present, mapped(toolkit.components, &Library::name));
  }
  std::vector<const LibraryKind*> kinds;
  for (const LibraryKind& kind : library_kinds()) {
    if (is_installed && !kind.is_separate && !has(present, kind.name)) kinds.push_back(&kind);
  }
  return kinds;
}

}  // namespace

void add_unrecorded_headers(AuditContext& context, Identifier& identifier, const BinaryReport& binary,
                            Ingredients& ingredients) {
  const auto& compiler = context.installed.project_compiler;
  const auto is_recorded = [](const auto& entry) { return entry.first.role == Role::headers; };
  if (!compiler || binary.code.toolkits.size() != 1 || std::ranges::any_of(ingredients, is_recorded)) return;
  std::vector<Path> searched;
  for (const std::string& name : variables_that(Use::cxx_header_path))
    append(searched, context.machine.path_list(name));
  append(searched, compiler->include_dirs);

  std::vector<std::pair<const LibraryKind*, Ingredient>> copies;
  for (const LibraryKind* kind : lacking_components(context.installed, *binary.code.toolkits.begin(), binary)) {
    if (const auto& copy = identifier.header(context.machine.first_in(searched, kind->telling_headers()[0])))
      copies.emplace_back(kind, *copy);
  }
  if (copies.empty()) return;
  for (const Path& source : sources_beside(context.machine, binary)) {
    const Strings included = unconditional_includes(source);
    for (const auto& [kind, copy] : copies) {
      if (std::ranges::find_first_of(included, kind->headers) != included.end()) ingredients.emplace(copy, source);
    }
  }
}

}  // namespace cudapick
