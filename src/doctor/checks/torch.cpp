#include "discover/torch.hpp"

#include "catalog/codes.hpp"
#include "catalog/titles.hpp"
#include "doctor/checks/checks.hpp"
#include "resolve/remedies.hpp"

namespace cudapick {

std::vector<Finding> check_torch(const Examination& examination) {
  const auto torch =
      examination.machine != nullptr ? find_torch(*examination.machine, examination.needs) : std::nullopt;
  const auto& toolchain = examination.answer.toolchain;
  if (!torch || !toolchain || !torch->cuda.known()) return {};
  // torch refuses another major, and only warns of another minor.
  const auto matches = [&](const Toolkit& toolkit) {
    return toolkit.defects.empty() && toolkit.version.major() == torch->cuda.major();
  };
  if (matches(toolchain->toolkit)) return {};
  const bool has_match = std::ranges::any_of(examination.inventory.toolkits, matches);
  return {{code::torch_cuda_mismatch, examination.asks_to_build ? Severity::warning : Severity::note,
           formatted("torch {} was built with CUDA {}, but {}, so its extensions will not build", torch->version,
                     torch->cuda,
                     has_match ? "builds get " + title(toolchain->toolkit) : "no toolkit here is of that major"),
           has_match ? "build them with `cudapick run --for torch -- COMMAND`"
                     : formatted("{}, or install a torch for CUDA {}",
                                 install_remedy("a matching toolkit", "", "--for torch"),
                                 toolchain->toolkit.version.major())}};
}

}  // namespace cudapick
