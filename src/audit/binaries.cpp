#include "audit/binaries.hpp"

#include "audit/gpu_support.hpp"
#include "audit/mix.hpp"
#include "audit/private_folders.hpp"
#include "audit/unmet_pins.hpp"
#include "audit/windows/missing_dll.hpp"
#include "catalog/codes.hpp"
#include "catalog/runtime_libraries.hpp"
#include "discover/cuda_files.hpp"
#include "discover/cxx_runtime.hpp"
#include "discover/driver_stub.hpp"
#include "os/archive.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

Strings compilers_named_in(const Path& file, const ElfFacts& elf) {
  static const Pattern k_compiler(R"((GCC): \([^\0]*\) (\d+\.\d+\.\d+)|clang version (\d+\.\d+\.\d+))");
  const auto section = std::ranges::find(elf.sections, ".comment", &ElfSection::name);
  Strings names;
  if (section == elf.sections.end()) return names;
  scan_file(file, section->offset, section->size, [&](std::string_view text) {
    for (const Strings& found : k_compiler.find_all(text))
      add_once(names, found[0].empty() ? "Clang " + found[2] : "GCC " + found[1]);
    return true;
  });
  return names;
}

bool is_nvidias_own(const BinaryReport& binary) {
  const std::string name = binary.elf.soname.empty() ? binary.file.filename().string() : binary.elf.soname;
  if (k_on_windows) return parse_library_name(name).has_value();
  return name.starts_with("lib") && (!cuda_library_name(name).empty() || !component_of_file(name).empty());
}

std::optional<BinaryReport> read_static_library(const Path& file) {
  if constexpr (k_on_windows) {
    return std::nullopt;
  } else {
    const std::vector<ElfFacts> members = read_archive_members(file);
    if (members.empty()) return std::nullopt;
    BinaryReport library{file, {.processor = members[0].processor}};
    library.is_static_library = true;
    const auto has_code = [](const ElfFacts& member) {
      return std::ranges::any_of(member.sections, [](const ElfSection& one) { return one.name.ends_with("fatbin"); });
    };
    const std::vector<ElfFacts> with_code = filtered(members, has_code);
    for (const ElfFacts& member : with_code) {
      // Small modules are always opened, and the largest archives do not take minutes.
      library.code.add(read_gpu_code(file, member, k_unpacking_budget * 4 / std::max<size_t>(4, with_code.size())));
      for (const std::string& compiler : compilers_named_in(file, member)) add_once(library.compilers, compiler);
    }
    return library;
  }
}

/// Vendors carry a few finished kernels over from earlier releases: cuBLAS 13 has two of CUDA 12.3 among 193.
std::vector<Version> carried_over_releases(const BinaryReport& binary) {
  constexpr int k_modules_for_each = 20;
  const std::map<Version, int>& counts = binary.code.modules_by_toolkit;
  std::vector<Version> releases;
  for (const auto& [release, count] : counts) {
    const auto& [newest, newest_count] = *counts.rbegin();
    if (release != newest && (is_nvidias_own(binary) || count * k_modules_for_each <= newest_count))
      releases.push_back(release);
  }
  return releases;
}

/// The libraries that are loaded under two sonames, such as libcublasLt.so.12 and libcublasLt.so.13.
std::vector<Finding> doubled_libraries(const BinaryReport& binary) {
  std::map<std::string, std::map<std::string, Path>> by_stem;
  for (const auto& [name, file] : binary.loads) {
    const size_t at = name.find(".so.");
    if (!file.empty() && at != std::string::npos && is_cuda_library(name)) by_stem[name.substr(0, at)][name] = file;
  }
  std::vector<Finding> findings;
  for (const auto& [stem, copies] : by_stem) {
    std::set<Path> real_files;
    for (const auto& [name, file] : copies) real_files.insert(real_path(file));
    if (real_files.size() < 2) continue;
    const Strings names = mapped(copies, [](const auto& copy) { return copy.first; });
    findings.push_back({code::toolkits_mixed, Severity::error,
                        formatted("{} are loaded into one process", listed(names, "and")),
                        "rebuild the program and its libraries with one toolkit; `ldd -v` shows which asks for which",
                        mapped(copies, [](const auto& copy) { return formatted("loaded:   {}", copy.second); })});
  }
  return findings;
}

/// Only the soname of the runtime tells, in a binary without machine code.
Version needed_runtime(const BinaryReport& binary, const Ingredients& ingredients) {
  constexpr std::string_view k_runtime = "libcudart.so.";
  for (const std::string& name : binary.elf.needed) {
    if (name.starts_with(k_runtime)) return Version::parse(name.substr(k_runtime.size())).value_or(Version{});
  }
  const Ingredient* leader = leading_ingredient(ingredients);
  return leader != nullptr ? leader->cuda : Version{};
}

std::optional<Finding> runtime_shortfall(LoaderModel& loader, const BinaryReport& binary,
                                         const std::vector<Dependency>& all) {
  const auto runtime = std::ranges::find(all, "libstdc++.so.6", &Dependency::name);
  if (runtime == all.end() || runtime->file.empty()) return std::nullopt;
  Strings wanted = binary.elf.versions_needed;
  for (const Dependency& one : all) append(wanted, loader.facts_of(one.file).versions_needed);
  const CxxRuntime needed = newest_runtime_versions(wanted);
  const CxxRuntime given = newest_runtime_versions(loader.facts_of(runtime->file).versions_defined);
  if (given.covers(needed)) return std::nullopt;
  return Finding{
      code::glibcxx_too_old, Severity::error,
      formatted("{} is needed, which the loader's {} lacks",
                needed.cxxabi > given.cxxabi ? "CXXABI_" + needed.cxxabi.text() : "GLIBCXX_" + needed.glibcxx.text(),
                runtime->file),
      "rebuild with `cudapick run -- COMMAND`, which sets a run path, or put a newer libstdc++ first"};
}

}  // namespace

bool is_cuda_library(const std::string& name) {
  if (k_on_windows) return is_driver_library(name) || parse_library_name(name);
  // The patterns know headers too, and `libcuda_kernels.so` is a project's own.
  if (!name.starts_with("lib") || name.starts_with("libcuda_")) return false;
  const auto is_its_file = [&](const LibraryKind* kind) { return is_file_of(kind->name, name); };
  return is_driver_library(name) || !cuda_library_name(name).empty() || is_toolkit_file(name) ||
         std::ranges::any_of(separate_libraries(), is_its_file);
}

std::optional<BinaryReport> read_binary(const Path& file) {
  const auto elf = read_elf(file);
  if (!elf) return read_static_library(file);
  return BinaryReport{file, *elf, read_gpu_code(file, *elf), compilers_named_in(file, *elf)};
}

bool uses_cuda(const BinaryReport& binary) {
  return !binary.code.modules.empty() || !binary.code.toolkits.empty() ||
         std::ranges::any_of(binary.elf.needed, is_cuda_library);
}

Ingredients compilers_in(const GpuCode& code, const Path& nvcc) {
  Ingredients compilers;
  for (const Version& release : code.toolkits) compilers[{Role::compiler, "nvcc", nvcc, release}];
  // Several releases may write one version of PTX.
  if (!code.toolkits.empty()) return compilers;
  for (const GpuImage& image : code.images()) {
    if (image.is_ptx) compilers[{Role::compiler, "nvcc", nvcc, {{image.needed_driver.major()}}}];
  }
  return compilers;
}

BinaryJudge::BinaryJudge(AuditContext& context, AuditReport& report, OwnChoices own)
    : m_context(context), m_report(report), m_own(own), m_identifier(context) {
  if (context.library_path) m_loader.emplace(context.machine, *context.library_path);
}

void BinaryJudge::judge(const Ingredients& ingredients, const Path& file, bool is_program) {
  std::vector<Version> installed;
  for (const Toolkit& toolkit : m_context.installed.toolkits) {
    if (!toolkit.cudart.empty()) installed.push_back(toolkit.version.release());
  }
  m_report.ingredients.insert(ingredients.begin(), ingredients.end());
  for (Finding& finding : find_mixes(ingredients, installed, is_program)) m_report.add(std::move(finding), file);
  for (Finding& finding : unmet_pins(m_context, ingredients, m_own)) m_report.add(std::move(finding), file);
}

void BinaryJudge::judge(BinaryReport binary, Ingredients ingredients, const Strings& bundled) {
  if (ingredients.empty() || ingredients.begin()->first.role != Role::compiler) add_compilers(binary, ingredients);
  if (m_loader && binary.elf.processor == processor_name()) follow_loader(*m_loader, binary, ingredients, bundled);
  judge(ingredients, binary.file, binary.is_program());
  for (Finding& finding : unmet_pins(m_context, binary, m_own)) m_report.add(std::move(finding), binary.file);
  if (m_context.target) note_gpu_support(*m_context.target, binary, ingredients);
  // A build system changes run paths when it installs.
  if (m_report.system == nullptr) {
    const Path place = m_report.kind == Subject::wheel ? Path() : binary.file;
    for (Finding& finding : private_dependencies(m_context.machine, binary.elf, place, bundled))
      m_report.add(std::move(finding), binary.file);
  }
  note_unseen(binary, ingredients);
  m_report.binaries.push_back(std::move(binary));
}

void BinaryJudge::add_compilers(const BinaryReport& binary, Ingredients& ingredients) {
  GpuCode code = binary.code;
  for (const Version& release : carried_over_releases(binary)) {
    code.toolkits.erase(release);
    if (is_nvidias_own(binary)) continue;
    m_report.add(
        {code::toolkits_mixed, Severity::warning,
         formatted("a few GPU modules are of CUDA {}, and the rest of CUDA {}", release, *code.toolkits.rbegin()),
         "NVIDIA's static libraries bring such modules; if none is linked, rebuild from clean"},
        binary.file);
  }
  ingredients.merge(compilers_in(code));
}

void BinaryJudge::note_unseen(const BinaryReport& binary, const Ingredients& ingredients) {
  const auto has_part = [&](Role role) {
    return std::ranges::any_of(ingredients,
                               [&](const auto& one) { return one.first.role == role && one.first.name == "cuda"; });
  };
  if (!uses_cuda(binary) || is_nvidias_own(binary)) return;
  if (!has_part(Role::headers)) add_once(m_report.not_checked, "the headers, of which the build left no list");
  const bool is_linked = has(mapped(binary.elf.sections, &ElfSection::name), ".dynamic");
  const bool loads_runtime = has(mapped(binary.elf.needed, cuda_library_name), "cuda");
  if (is_linked && !binary.code.modules.empty() && !loads_runtime && !has_part(Role::linked))
    add_once(m_report.not_checked, "the release of the static runtime");
}

void BinaryJudge::follow_loader(LoaderModel& loader, BinaryReport& binary, Ingredients& ingredients,
                                const Strings& bundled) {
  ElfFacts elf = binary.elf;
  std::erase_if(elf.needed, [&](const std::string& name) { return has(bundled, name); });
  const std::vector<Dependency> all = loader.dependencies(m_report.kind == Subject::wheel ? Path() : binary.file, elf);
  for (const auto& [name, file] : all) {
    if (file.empty() || is_cuda_library(name) || name.starts_with("libstdc++")) binary.loads.push_back({name, file});
    if (file.empty()) {
      note_missing(binary, name);
    } else if (is_cuda_library(name) && is_link_stub(m_context.machine, file, m_context.installed.toolkits)) {
      m_report.add(
          {code::stub_libcuda, Severity::error, formatted("the loader gives the link stub {} for {}", file, name),
           formatted("take {} out of the run path, LD_LIBRARY_PATH and /etc/ld.so.conf.d", file.parent_path())},
          binary.file);
    } else if (const auto library = m_identifier.library(file, Role::loaded)) {
      ingredients[*library];
    }
  }
  for (Finding& finding : doubled_libraries(binary)) m_report.add(std::move(finding), binary.file);
  if (auto shortfall = runtime_shortfall(loader, binary, all)) m_report.add(std::move(*shortfall), binary.file);
}

void BinaryJudge::note_missing(const BinaryReport& binary, const std::string& name) {
  // A shared object's program, such as Python with torch, often has the library loaded already.
  if (!binary.is_program() && !is_cuda_library(name)) return;
  const bool is_for_elsewhere = is_driver_library(name) && m_report.kind != Subject::binary;
  std::string remedy = is_driver_library(name) ? "install NVIDIA's driver, or give the container the GPU"
                                               : "install it, or add its folder to the run path or LD_LIBRARY_PATH";
  std::vector<Path> folders;
  for (const Toolkit& toolkit : m_context.installed.toolkits) append(folders, toolkit.library_dirs);
  for (const Library& library : m_context.installed.libraries) folders.push_back(library.file.parent_path());
  if (const Path copy =
          is_driver_library(name) || contains(name, "/") ? Path() : m_context.machine.first_in(folders, name);
      !copy.empty()) {
    remedy = formatted(
        "start it with `LD_LIBRARY_PATH={}`, or rebuild with `cudapick run -- COMMAND`, which sets a run path",
        sh_quoted(copy.parent_path().string()));
  }
  if constexpr (k_on_windows) {
    if (!is_driver_library(name)) remedy = windows::remedy_for_missing_dll(m_context, name);
  }
  m_report.add(
      {code::runtime_lib_not_found, binary.is_program() && !is_for_elsewhere ? Severity::error : Severity::warning,
       formatted("the loader finds no {}{}", name, binary.is_program() ? "" : ", unless the program has loaded it"),
       remedy},
      binary.file);
}

void BinaryJudge::note_gpu_support(const Inventory& target, BinaryReport& binary, const Ingredients& ingredients) {
  const std::string& processor = target.system.processor;
  GpuSupport support;
  if (!processor.empty() && binary.elf.processor != processor) {
    support.findings = {
        {code::wrong_processor, Severity::error,
         formatted("the code is for {}, but the machine is {}",
                   binary.elf.processor.empty() ? "another processor" : binary.elf.processor, processor),
         formatted("use a build for {}", processor)}};
  } else if (target.driver) {
    support = gpu_support(binary.code, needed_runtime(binary, ingredients), *target.driver);
  }
  binary.runs_on = support.runs_on;
  for (Finding& finding : support.findings) {
    // A folder may have been built for another machine.
    const bool is_folder = m_report.kind == Subject::folder;
    if (is_folder && m_loader) finding.severity = std::min(finding.severity, Severity::warning);
    m_report.add(std::move(finding), binary.file);
  }
}

}  // namespace cudapick
