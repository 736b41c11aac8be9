#include "resolve/compiler_rules.hpp"

#include "catalog/codes.hpp"
#include "catalog/compiler_names.hpp"
#include "catalog/titles.hpp"
#include "resolve/fit.hpp"
#include "resolve/ranking.hpp"

namespace cudapick {
namespace {

class NvccRules : public CompilerRules {
 public:
  NvccRules(const Inventory& inventory, const Needs& needs, const Pinned<Compiler>& pinned,
            std::vector<const Compiler*> ranked)
      : m_needs(needs), m_hosts(std::move(ranked)) {
    if (cuda_compiler_of(inventory, needs) == CudaCompiler::other) m_unknown = inventory.cuda_compiler;
    if (inventory.mpi_wrappers.empty()) return;
    const MpiWrapper& wrapper = inventory.mpi_wrappers[0];
    const auto names_plain_program = [&](const Pin<Compiler>& pin) {
      return pin.is_path && pin.origin < wrapper.origin;
    };
    if (std::ranges::none_of(pinned.followed, names_plain_program)) m_wrapper = wrapper;
  }

  [[nodiscard]] std::vector<const Compiler*> hosts() const override { return m_hosts; }

  [[nodiscard]] std::optional<Finding> misfit(const Toolkit& toolkit, const Compiler& host) const override {
    return host_misfit(toolkit, host, m_needs.allows_unsupported_compiler);
  }

  [[nodiscard]] bool is_worth_trying(const Compiler& /*host*/,
                                     const std::vector<Rejection>& /*earlier*/) const override {
    return true;
  }

  void complete(Toolchain& toolchain) const override {
    toolchain.unknown_compiler = m_unknown ? m_unknown->cxx : Path();
    if (m_unknown) toolchain.cuda_compiler = CudaCompiler::other;
    toolchain.mpi_wrapper = m_wrapper.program;
    toolchain.host_is_pinned = toolchain.host_is_pinned || is_pin(m_wrapper.origin.rank);
  }

 private:
  const Needs& m_needs;
  std::vector<const Compiler*> m_hosts;
  MpiWrapper m_wrapper;
  std::optional<Compiler> m_unknown;
};

std::vector<Path> standard_library_dirs(const Compiler& compiler) {
  return filtered(compiler.include_dirs, [](const Path& folder) { return contains(folder.generic_string(), "/c++/"); });
}

/// Only the headers change. Clang's own, newer library still serves the link.
Compiler with_library_of(const Compiler& gcc, Compiler clang) {
  for (const Path& folder : standard_library_dirs(gcc)) clang.flags.push_back(k_library_headers_flag + folder.string());
  return clang;
}

std::vector<const Compiler*> clangs_asked_for(const Inventory& inventory, const CompilerNeed& need) {
  std::vector<const Compiler*> clangs;
  if (need.clang_versions) {
    clangs = pointers_to(inventory.compilers);
    sort_hosts(clangs, std::nullopt);
  }
  if (const auto& named = inventory.cuda_compiler) {
    std::erase_if(clangs, [&](const Compiler* other) { return other->backend == named->backend; });
    clangs.insert(clangs.begin(), &*named);
  }
  if (!need.clang_versions) return clangs;
  return filtered(clangs, [&](const Compiler* compiler) {
    if (!compiler->version.known()) return is_named_other_cuda_compiler(compiler->cxx);
    return compiler->family == Family::clang && need.clang_versions->contains(compiler->version);
  });
}

/// Each Clang is tried with the standard library that it takes by itself, and then with each older GCC's.
class ClangRules : public CompilerRules {
 public:
  ClangRules(const Inventory& inventory, const CompilerNeed& need, std::vector<const Compiler*> ranked)
      : m_others(std::move(ranked)) {
    std::vector<const Compiler*> all = pointers_to(inventory.compilers);
    sort_hosts(all, inventory.project_compiler);
    for (const Compiler* compiler : all) add_once(m_others, compiler);
    for (const Compiler* clang : clangs_asked_for(inventory, need)) {
      m_hosts.push_back(*clang);
      if (!clang->defects.empty() || clang->uses_libcxx) continue;
      std::vector<std::vector<Path>> seen = {{}, standard_library_dirs(*clang)};
      for (const Compiler* gcc : m_others) {
        const bool can_lend = gcc->family == Family::gcc && gcc->defects.empty() && clang->runtime.covers(gcc->runtime);
        if (!can_lend || has(seen, standard_library_dirs(*gcc))) continue;
        seen.push_back(standard_library_dirs(*gcc));
        m_hosts.push_back(with_library_of(*gcc, *clang));
      }
    }
  }

  [[nodiscard]] std::vector<const Compiler*> hosts() const override { return pointers_to(m_hosts); }

  /// The bounds in host_config.h are nvcc's.
  [[nodiscard]] std::optional<Finding> misfit(const Toolkit& /*toolkit*/, const Compiler& host) const override {
    return combined_defects(host);
  }

  [[nodiscard]] bool is_worth_trying(const Compiler& host, const std::vector<Rejection>& earlier) const override {
    return earlier.empty() || earlier.back().path != host.cxx || earlier.back().code == code::host_library_too_new;
  }

  void complete(Toolchain& toolchain) const override {
    const Toolkit& toolkit = toolchain.toolkit;
    toolchain.cuda_compiler = CudaCompiler::clang;
    const auto spare =
        std::ranges::find_if(m_others, [&](const Compiler* other) { return !host_misfit(toolkit, *other); });
    if (spare != m_others.end()) toolchain.spare_host = (*spare)->cxx;

    const int own = toolchain.host.default_architecture;
    const auto oldest = std::ranges::lower_bound(toolkit.architectures, own);
    if (!toolchain.architectures.empty() || own == 0 || oldest == toolkit.architectures.end() || *oldest == own) return;
    toolchain.architectures = {{.number = *oldest, .ptx = true}};
    toolchain.architecture_reason = formatted("{} lacks sm_{}, which Clang builds for by itself", title(toolkit), own);
  }

 private:
  std::vector<const Compiler*> m_others;
  std::vector<Compiler> m_hosts;
};

}  // namespace

CudaCompiler cuda_compiler_of(const Inventory& inventory, const Needs& needs) {
  if (!needs.compiler) return CudaCompiler::nvcc;
  const auto& named = inventory.cuda_compiler;
  // On Windows, Clang is not examined.
  if (inventory.system.id == "windows" && needs.compiler->kind == CudaCompiler::clang) return CudaCompiler::other;
  return named && named->family == Family::clang ? CudaCompiler::clang : needs.compiler->kind;
}

std::unique_ptr<CompilerRules> compiler_rules_for(const Inventory& inventory, const Needs& needs,
                                                  const Pinned<Compiler>& pinned, std::vector<const Compiler*> ranked) {
  if (needs.compiler && cuda_compiler_of(inventory, needs) == CudaCompiler::clang)
    return std::make_unique<ClangRules>(inventory, *needs.compiler, std::move(ranked));
  return std::make_unique<NvccRules>(inventory, needs, pinned, std::move(ranked));
}

std::optional<Finding> missing_cuda_compiler(const Inventory& inventory, const Needs& needs) {
  if (!needs.compiler || needs.compiler->kind == CudaCompiler::nvcc) return std::nullopt;
  const CompilerNeed& need = *needs.compiler;
  if (!clangs_asked_for(inventory, need).empty()) return std::nullopt;
  const std::string asked = as_typed(need.setting);
  if (!need.clang_versions) {
    return Finding{code::host_compiler_not_found, Severity::error, asked + " names no program",
                   "name nvcc, clang, clang-19 or a compiler's path"};
  }
  Finding finding{code::host_compiler_not_found, Severity::error, "no installed Clang meets " + asked,
                  "install one with the system's package manager, or name its path"};
  for (const Compiler& compiler : inventory.compilers) {
    if (compiler.family == Family::clang) finding.details.push_back(formatted("{}  {}", compiler.cxx, title(compiler)));
  }
  return finding;
}

}  // namespace cudapick
