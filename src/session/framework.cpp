#include "session/framework.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "discover/driver.hpp"
#include "discover/torch.hpp"
#include "model/architecture_spelling.hpp"
#include "resolve/architectures.hpp"
#include "resolve/fit.hpp"

namespace cudapick {
namespace {

const Origin k_origin{Rank::framework, 0, "--for torch"};

std::string described(const Torch& torch) {
  return formatted("torch {} in {}", torch.version, torch.folder.parent_path());
}

std::optional<Torch> wanted_torch(Machine& machine, const Needs& needs) {
  const auto& setting = needs.framework;
  if (!setting) return std::nullopt;
  auto torch = find_torch(machine, needs);
  if (!torch) {
    throw Error({code::torch_not_found, Severity::error, as_typed(*setting) + ": no torch is installed for this Python",
                 "activate the environment that has it, or `pip install torch`"});
  }
  if (!torch->cuda.known()) {
    throw Error({code::torch_cpu_only, Severity::error, described(*torch) + " was built without CUDA",
                 "install a CUDA build of torch"});
  }
  return torch;
}

Needs pinned_to(const Torch& torch, const Needs& needs, const std::string& cuda) {
  std::vector<Setting> pins = {{"cuda", cuda, k_origin}};
  for (const auto& [name, prefix] : torch.libraries) pins.push_back({name + "-root", prefix.string(), k_origin});
  return with_settings(needs, pins);
}

/// torch stops when it has neither a GPU to ask nor a list.
void supply_architectures(Machine& machine, Toolchain& toolchain, std::vector<Finding>& findings) {
  if (!toolchain.architectures.empty() || machine.is_set("TORCH_CUDA_ARCH_LIST")) return;
  if (const auto driver = find_driver(machine); driver && !driver->gpus.empty()) return;
  std::vector<Architecture> list =
      parse_architectures(machine.variable("CUDAARCHS")).value_or(ArchitectureList{}).named;
  if (list.empty()) {
    for (const int number : {75, 80, 90}) {
      if (has(toolchain.toolkit.architectures, number)) list.push_back({number});
    }
    if (list.empty()) return;
    list.back().ptx = true;
    findings.push_back({code::gpu_not_found, Severity::note,
                        formatted("no GPU is visible, so torch extensions are built for {}", describe(list)),
                        "name others with `--arch`"});
  }
  toolchain.handover.variables.push_back({"TORCH_CUDA_ARCH_LIST", torch_architectures(list)});
}

}  // namespace

Needs with_framework(Machine& machine, const Needs& needs) {
  const auto torch = wanted_torch(machine, needs);
  return torch ? pinned_to(*torch, needs, torch->cuda.text()) : needs;
}

Answer pick_for_framework(Machine& machine, const Needs& needs, const Picker& pick) {
  const auto torch = wanted_torch(machine, needs);
  if (!torch) return pick(needs, [](Toolchain&) {});

  // torch holds the C++ compiler, not only nvcc's host, to the toolkit's bounds.
  std::map<Path, std::string> misfits;
  const Adjustment use_one_compiler = [&](Toolchain& toolchain) {
    if (!toolchain.project_compiler) return;
    const Compiler& own = *toolchain.project_compiler;
    const auto misfit = host_misfit(toolchain.toolkit, own, toolchain.allows_unsupported_compiler);
    if (!misfit) return;
    misfits[toolchain.toolkit.nvcc] = formatted("{} is {}; {}", own.cxx, title(own), misfit->message);
    toolchain.project_compiler.reset();
    toolchain.replaces_project_compiler = true;
  };
  const auto has_release = [&](const Answer& answer) {
    return answer.toolchain && answer.toolchain->toolkit.version.release() == torch->cuda;
  };
  Answer answer = pick(pinned_to(*torch, needs, torch->cuda.text()), use_one_compiler);
  if (!has_release(answer)) {
    // torch accepts another minor release, with a warning of its own.
    Answer near = pick(pinned_to(*torch, needs, std::to_string(torch->cuda.major())), use_one_compiler);
    if (near.toolchain || near.findings.front().code != code::nvcc_not_found) answer = std::move(near);
  }
  const std::string origin = formatted("{} was built with CUDA {}", described(*torch), torch->cuda);
  if (!answer.toolchain) {
    answer.findings.front().details.push_back(origin);
    return answer;
  }

  Toolchain& toolchain = *answer.toolchain;
  if (toolchain.toolkit_pin == Rank::framework) toolchain.toolkit_reason = "for " + described(*torch);
  if (!has_release(answer)) {
    answer.findings.push_back({code::torch_cuda_mismatch, Severity::warning,
                               formatted("{}, and this is {}", origin, title(toolchain.toolkit)),
                               formatted("for the same release: `cudapick install --cuda {}`", torch->cuda)});
  }
  if (const auto misfit = misfits.find(toolchain.toolkit.nvcc); misfit != misfits.end()) {
    std::erase_if(answer.findings, [](const Finding& finding) { return finding.code == code::host_link_mismatch; });
    answer.findings.push_back(
        {code::host_link_mismatch, Severity::note,
         formatted("for torch, {} compiles the C++ too: {}", toolchain.host.cxx, misfit->second)});
  }
  supply_architectures(machine, toolchain, answer.findings);
  return answer;
}

}  // namespace cudapick
