#include "watch/recorder.hpp"

#include "audit/binaries.hpp"
#include "catalog/build_tools.hpp"

namespace cudapick {

Recorder::Recorder(AuditContext& context, const Toolchain& toolchain, Ledger& ledger)
    : m_toolchain(toolchain), m_ledger(ledger), m_identifier(context) {
  for (const Library& component : toolchain.toolkit.components) {
    m_own_folders.insert(real_path(component.include_dir));
    m_own_folders.insert(real_path(component.file).parent_path());
  }
}

size_t Recorder::add_step(const std::vector<Path>& outputs) {
  SeenStep& added = m_sightings.steps.emplace_back();
  for (const Path& output : outputs) {
    added.outputs.push_back(output.lexically_normal().string());
    added.is_probe = added.is_probe || is_probe_output(added.outputs.back());
    m_makers[added.outputs.back()] = m_sightings.steps.size() - 1;
  }
  return m_sightings.steps.size() - 1;
}

Ingredient Recorder::as_chosen(Ingredient part, const Path& real_folder) const {
  const bool is_component = part.name != "cuda" && !is_separate_library(part.name);
  if (is_component && m_own_folders.contains(real_folder)) part.cuda = m_toolchain.toolkit.version.release();
  return part;
}

void Recorder::add_nvcc(size_t number, const Path& nvcc) {
  const auto [release, is_new] = m_nvcc_releases.try_emplace(nvcc);
  if (is_new) release->second = m_identifier.release_of_nvcc(nvcc);
  step(number).parts.insert({Role::compiler, "nvcc", real_path(nvcc), release->second});
  step(number).is_nvcc = true;
}

void Recorder::add_header(size_t number, const Path& header, bool was_found) {
  SeenStep& compile = step(number);
  const std::string name = header.filename().string();
  if (!was_found) {
    compile.missing.insert(name);
    return;
  }
  compile.missing.erase(name);
  const auto& part = m_identifier.header(header);
  if (!part) return;
  if (std::exchange(compile.opens_cuda_h_first, false) && name == "cuda.h") return;
  const auto [is_copy, is_new] = m_is_vendored.try_emplace(part->path);
  if (is_new) is_copy->second = !m_own_folders.contains(part->path) && m_identifier.is_vendored(*part);
  if (!is_copy->second) compile.parts.insert(as_chosen(*part, part->path));
}

std::set<Ingredient> Recorder::parts_made_into(const Path& file) const {
  const auto maker = m_makers.find(file.lexically_normal().string());
  return maker == m_makers.end() ? std::set<Ingredient>() : m_sightings.steps[maker->second].parts;
}

std::set<Ingredient> Recorder::parts_of_earlier(const Path& file) {
  if (auto known = m_ledger.parts_of(file)) return std::move(*known);
  // An archive from outside the build's folder is a vendor's, and may be of any age.
  const bool is_archive = file.extension() == ".a";
  if (is_archive ? !lies_under(file, m_folder) : file.extension() != ".o") return {};
  std::set<Ingredient> parts;
  const auto binary = read_binary(file);
  for (const Version& release : binary ? binary->code.toolkits : std::set<Version>()) {
    // One that a project ships is linked by any later release of its major.
    const Version& chosen = m_toolchain.toolkit.version;
    if (!is_archive || release.major() != chosen.major() || release > chosen)
      parts.insert({Role::compiler, "nvcc", {}, release});
  }
  return parts;
}

void Recorder::add_inputs(size_t number, const std::vector<Path>& files, bool is_archive) {
  std::set<Ingredient> parts = step(number).parts;
  std::vector<Path> earlier;
  for (const Path& spelled : files) {
    const Path file = spelled.lexically_normal();
    const std::string name = file.filename().string();
    const bool is_shared = contains(name, ".so");
    if (const auto maker = m_makers.find(file.string()); maker != m_makers.end()) {
      step(maker->second).is_used = true;
      if (!is_shared) parts.insert(step(maker->second).parts.begin(), step(maker->second).parts.end());
    } else if (!cuda_library_name(name).empty()) {
      if (const auto part = m_identifier.library(spelled, Role::linked))
        parts.insert(as_chosen(*part, part->path.parent_path()));
    } else if (!is_shared) {
      earlier.push_back(file);
    }
  }
  // A link that takes nothing of CUDA's can hold no GPU code, so its objects need not be read.
  if (parts.empty() && !is_archive) return;
  const auto is_unseen = [&](const Path& file) {
    return !file.string().starts_with("/usr/") && !m_ledger.parts_of(file);
  };
  const SeenStep& link = step(number);
  if (link.links && !link.is_probe && !link.outputs.empty() && std::ranges::any_of(earlier, is_unseen))
    m_sightings.links_of_unseen.emplace_back(link.outputs[0]);
  for (const Path& file : earlier) {
    for (const Ingredient& part : parts_of_earlier(file)) {
      parts.insert(part);
      m_sightings.earlier_files.try_emplace(part, file);
    }
  }
  step(number).parts = std::move(parts);
}

}  // namespace cudapick
