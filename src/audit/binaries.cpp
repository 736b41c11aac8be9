#include "audit/binaries.hpp"

#include "audit/gpu_support.hpp"
#include "audit/mix.hpp"
#include "audit/unmet_pins.hpp"
#include "catalog/codes.hpp"
#include "discover/cuda_files.hpp"
#include "discover/cxx_runtime.hpp"
#include "discover/driver_stub.hpp"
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

bool is_driver(const std::string& name) { return name.starts_with("libcuda.so"); }

bool is_cuda_library(const std::string& name) {
  return is_driver(name) || !cuda_library_name(name).empty() || is_toolkit_file(name) || is_file_of("cudnn", name);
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

std::optional<BinaryReport> read_binary(const Path& file) {
  const auto elf = read_elf(file);
  if (!elf) return std::nullopt;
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

BinaryJudge::BinaryJudge(AuditContext& context, AuditReport& report, bool is_own_choice)
    : m_context(context), m_report(report), m_is_own_choice(is_own_choice), m_identifier(context) {
  if (context.library_path) m_loader.emplace(context.machine, *context.library_path);
}

void BinaryJudge::judge(const Ingredients& ingredients, const Path& file, bool is_program) {
  std::vector<Version> installed;
  for (const Toolkit& toolkit : m_context.installed.toolkits) {
    if (!toolkit.cudart.empty()) installed.push_back(toolkit.version.release());
  }
  m_report.ingredients.insert(ingredients.begin(), ingredients.end());
  for (Finding& finding : find_mixes(ingredients, installed, is_program)) m_report.add(std::move(finding), file);
  for (Finding& finding : unmet_pins(m_context, ingredients, m_is_own_choice)) m_report.add(std::move(finding), file);
}

void BinaryJudge::judge(BinaryReport binary, Ingredients ingredients, const Strings& bundled) {
  if (ingredients.empty() || ingredients.begin()->first.role != Role::compiler)
    ingredients.merge(compilers_in(binary.code));
  if (m_loader && binary.elf.processor == processor_name()) follow_loader(*m_loader, binary, ingredients, bundled);
  judge(ingredients, binary.file, binary.is_program());
  for (Finding& finding : unmet_pins(m_context, binary, m_is_own_choice)) m_report.add(std::move(finding), binary.file);
  if (m_context.target) note_gpu_support(*m_context.target, binary, ingredients);
  m_report.binaries.push_back(std::move(binary));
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
  if (auto shortfall = runtime_shortfall(loader, binary, all)) m_report.add(std::move(*shortfall), binary.file);
}

void BinaryJudge::note_missing(const BinaryReport& binary, const std::string& name) {
  // A shared object's program, such as Python with torch, often has the library loaded already.
  if (!binary.is_program() && !is_cuda_library(name)) return;
  const bool is_for_elsewhere = is_driver(name) && m_report.kind != Subject::binary;
  std::string remedy = is_driver(name) ? "install NVIDIA's driver, or give the container the GPU"
                                       : "install it, or add its folder to the run path or LD_LIBRARY_PATH";
  std::vector<Path> folders;
  for (const Toolkit& toolkit : m_context.installed.toolkits) append(folders, toolkit.library_dirs);
  for (const Library& library : m_context.installed.libraries) folders.push_back(library.file.parent_path());
  if (const Path copy = is_driver(name) || contains(name, "/") ? Path() : m_context.machine.first_in(folders, name);
      !copy.empty()) {
    remedy = formatted(
        "start it with `LD_LIBRARY_PATH={}`, or rebuild with `cudapick run -- COMMAND`, which sets a run path",
        sh_quoted(copy.parent_path().string()));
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
