#include "audit/identify.hpp"

#include "catalog/libraries.hpp"
#include "discover/cuda_files.hpp"
#include "discover/library_files.hpp"
#include "discover/library_probe.hpp"
#include "discover/nvcc_location.hpp"
#include "discover/toolkit_probe.hpp"

namespace cudapick {
namespace {

/// For a library that tells its release only when it is loaded.
Version release_of_gpu_code(Machine& machine, const LibraryKind& kind, const Path& library) {
  const Path file = gpu_code_file(machine, kind, library);
  const auto elf = read_elf(file);
  const GpuCode code = elf ? read_gpu_code(file, *elf) : GpuCode{};
  return code.toolkits.empty() ? Version{} : *code.toolkits.rbegin();
}

}  // namespace

std::string component_of_file(const std::string& name) {
  for (const LibraryKind& kind : library_kinds()) {
    if (!kind.is_separate && !kind.link_name.empty() && is_file_of(kind.name, name)) return kind.name;
  }
  return "";
}

bool Identifier::is_vendored(const Ingredient& headers) {
  std::vector<Path> installed = mapped(m_context.installed.libraries, &Library::include_dir);
  for (const Toolkit& toolkit : m_context.installed.toolkits) append(installed, toolkit.include_dirs);
  const auto is_same = [&](const Path& folder) { return m_machine.same_file(folder, headers.path); };
  return std::ranges::none_of(installed, is_same) && !has_libraries_beside(m_machine, headers.path);
}

const std::optional<Ingredient>& Identifier::header(const Path& file) {
  const auto [entry, is_new] = m_known.try_emplace(file.string());
  if (is_new) entry->second = examine_header(file);
  return entry->second;
}

std::optional<Ingredient> Identifier::library(const Path& file, Role role) {
  const auto [entry, is_new] = m_known.try_emplace(file.string());
  if (is_new) entry->second = examine_library(file);
  std::optional<Ingredient> ingredient = entry->second;
  if (ingredient) ingredient->role = role;
  return ingredient;
}

std::optional<Ingredient> Identifier::examine_header(const Path& file) {
  const std::string name = library_of_header(file.filename().string());
  const Path folder = m_machine.real(file).parent_path();
  if (name.empty() || folder.empty()) return std::nullopt;
  Ingredient headers{Role::headers, name, folder};
  if (is_separate_library(headers.name)) {
    // Debian's alternatives give the real files other names.
    headers.version = version_in_headers(m_machine, library_kind(headers.name), file.parent_path());
    return headers.version.known() ? std::optional(headers) : std::nullopt;
  }
  headers.cuda = release_of_headers(m_machine, folder);
  if (headers.name != "cuda" && library_kind(headers.name).shares_toolkit_major) {
    const Version own = version_in_headers(m_machine, library_kind(headers.name), folder);
    if (own.known() && own.major() != headers.cuda.major()) headers.cuda = {{own.major()}};
  }
  return headers.cuda.known() ? std::optional(headers) : std::nullopt;
}

std::optional<Ingredient> Identifier::examine_library(const Path& file) {
  Ingredient library{Role::linked, cuda_library_name(file.filename().string()), m_machine.real(file)};
  // Such as cuBLASLt, whose soname tells its release as cuBLAS's does.
  if (const std::string component = library.name.empty() ? component_of_file(file.filename().string()) : "";
      !component.empty() && library_kind(component).shares_toolkit_major &&
      version_in_file_name(library.path).known()) {
    library.name = component;
  }
  if (library.name.empty() || library.path.empty()) return std::nullopt;
  if (is_separate_library(library.name)) {
    describe_separate(library);
  } else {
    library.cuda = release_of_component(library.name, library.path);
  }
  return library;
}

Version Identifier::release_of_component(const std::string& name, const Path& real) {
  const Version named = version_in_file_name(real);
  if (name == "cuda" && named.parts.size() >= 3) return named.release();
  Version release;
  Path prefix = real.parent_path();
  // Past `lib`, and any folder for the processor or for stubs.
  for (int steps = 0; steps < 3 && !release.known() && contains(prefix.string(), "lib"); ++steps) {
    const bool is_last = prefix.filename().string().starts_with("lib");
    prefix = prefix.parent_path();
    if (!is_last) continue;
    release = release_of_headers(m_machine, prefix / "include");
    break;
  }
  // The other libraries number their releases in their own way.
  const bool shares_major = named.known() && (name == "cuda" || library_kind(name).shares_toolkit_major);
  return shares_major && named.major() != release.major() ? Version{{named.major()}} : release;
}

void Identifier::describe_separate(Ingredient& library) {
  const LibraryKind& kind = library_kind(library.name);
  const auto& installed = m_context.installed.libraries;
  const auto known = std::ranges::find_if(installed, [&](const Library& one) {
    return m_machine.same_file(one.file, library.path) || (k_on_windows && m_machine.same_file(one.dll, library.path));
  });
  Library facts;
  if (known != installed.end()) {
    facts = *known;
  } else if (kind.version_function.empty() || (m_context.built_since_ns && library.path.extension() != ".a")) {
    facts = examine_library_file(m_machine, kind, library.path);
  } else {
    facts.version = version_in_file_name(library.path);
    facts.cuda = release_of_gpu_code(m_machine, kind, library.path);
  }
  library.version = facts.version;
  if (facts.cuda.major() != 0) library.cuda = {{facts.cuda.major()}};
}

Version Identifier::release_of_nvcc(const Path& nvcc) {
  for (const Toolkit& toolkit : m_context.installed.toolkits) {
    if (toolkit.nvcc.empty()) continue;
    if (m_machine.same_file(nvcc, toolkit.nvcc) || m_machine.same_file(nvcc, toolkit.root / "bin/nvcc") ||
        m_machine.same_file(nvcc.parent_path().parent_path() / k_view_nvcc, toolkit.nvcc)) {
      return toolkit.version.release();
    }
  }
  const Path located = m_context.built_since_ns ? locate_nvcc(m_machine, nvcc) : Path();
  return located.empty() ? Version{} : examine_toolkit(m_machine, located).version.release();
}

}  // namespace cudapick
