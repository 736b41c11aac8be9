#include "audit/folder_contents.hpp"

#include "audit/binaries.hpp"
#include "discover/nvcc_location.hpp"

namespace cudapick {
namespace {

constexpr int k_longest_chain = 500;

bool is_there(const Path& path) { return file_status(path).type != FileType::missing; }

}  // namespace

const Ingredients& FolderContents::of(const std::string& output) {
  const auto [entry, is_new] = m_known.try_emplace(output);
  Ingredients& ingredients = entry->second;
  const auto step = m_graph.find(output);
  if (!is_new || step == m_graph.end() || m_depth > k_longest_chain) return ingredients;
  ++m_depth;
  if (is_object_name(output) && step->second.inputs.empty()) add_compiled(output, step->second, ingredients);
  add_linked(step->second, ingredients);
  --m_depth;
  return ingredients;
}

Strings FolderContents::headers_of(const Path& object, const BuildStep& step) {
  if (step.headers && !step.headers->empty()) return *step.headers;
  if (!step.headers) {
    if (auto headers = headers_beside(object)) return std::move(*headers);
  }
  // A view's nvcc puts its own folder first, whatever the command says.
  if (m_context.built_since_ns || is_there(m_build.nvcc.parent_path().parent_path() / k_view_nvcc)) return {};
  for (const std::string& folder : step.include_folders) {
    const Path header = m_build.folder / folder / "cuda_runtime_api.h";
    if (is_there(header)) return {header.string()};
  }
  return {};
}

void FolderContents::add_compiled(const std::string& output, const BuildStep& step, Ingredients& ingredients) {
  const Path object = m_build.folder / output;
  const Path name = Path(output).is_relative() ? Path(output) : object.lexically_relative(m_build.folder);
  bool has_own_headers = true;
  for (const std::string& header : headers_of(object, step)) {
    const auto [known, is_new] = m_headers.try_emplace(header);
    std::optional<Ingredient>& headers = known->second;
    if (is_new) {
      // A Makefile's paths are relative to the folder that it ran in, which is not known.
      if (Path(header).is_absolute() && !is_there(header)) m_gone.insert(header);
      headers = m_identifier.header(m_build.folder / header);
      if (headers && m_identifier.is_vendored(*headers)) headers.reset();
    }
    if (!headers) continue;
    ingredients.emplace(*headers, name);
    if (headers->name == "cuda") has_own_headers = has_own_headers && headers->cuda == m_build.release;
  }
  const bool is_cuda_source = object.stem().extension() == ".cu";
  if (ingredients.empty() && !is_cuda_source && !m_build.is_plain) return;

  // The object itself says best what made it: it may be older than the folder's settings.
  const FileStatus status = file_status(object);
  const bool is_current = status.modified_ns > m_build.generated_ns && m_build.release.known() && is_cuda_source;
  Ingredients compilers;
  if (!is_current || !has_own_headers || !m_build.nvcc.is_absolute()) {
    if (const auto elf = read_elf(object)) compilers = compilers_in(read_gpu_code(object, *elf));
  }
  const bool is_vague = compilers.empty() || compilers.begin()->first.cuda.parts.size() < 2;
  if (is_current && is_vague && m_build.nvcc.is_absolute())
    compilers = {{{Role::compiler, "nvcc", {}, m_build.release}, {}}};
  for (const auto& [compiler, unused] : compilers) {
    const bool is_folders = compiler.cuda == m_build.release && !m_build.nvcc.empty();
    ingredients.emplace(Ingredient{Role::compiler, "nvcc", is_folders ? m_build.nvcc : "nvcc", compiler.cuda}, name);
  }
}

void FolderContents::add_linked(const BuildStep& step, Ingredients& ingredients) {
  const auto add_library = [&](const Path& file) {
    if (const auto library = m_identifier.library(file, Role::linked)) ingredients[*library];
  };
  for (const std::string& input : step.inputs) {
    if (m_graph.contains(input)) {
      m_inputs.insert(input);
      const Ingredients& inner = of(input);
      if (&inner != &ingredients) ingredients.insert(inner.begin(), inner.end());
    } else if (!cuda_library_name(Path(input).filename().string()).empty()) {
      if (Path(input).is_absolute() && !is_there(input)) m_gone.insert(input);
      add_library(m_build.folder / input);
    }
  }
  // nvcc has folders of its own, and a view's puts them first.
  if (step.is_linked_by_nvcc && (m_context.built_since_ns || m_build.nvcc.is_absolute())) return;
  for (const std::string& name : step.link_names) {
    for (const std::string& folder : step.link_folders) {
      const Path stem = m_build.folder / folder / ("lib" + name);
      const Path file = is_there(Path(stem).concat(".so")) ? Path(stem).concat(".so") : Path(stem).concat(".a");
      if (!is_there(file)) continue;
      add_library(file);
      break;
    }
  }
}

}  // namespace cudapick
