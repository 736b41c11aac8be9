#include "steer/host_judge.hpp"

#include <array>

#include "catalog/codes.hpp"
#include "discover/compilers.hpp"

namespace cudapick {

std::string why_not_host(Session& session, const Path& nvcc, const std::string& compiler,
                         const std::optional<Strings>& repaired) {
  const Compiler examined = examine_named_compiler(session.machine(), compiler);
  // Such as a cross compiler or a project's own wrapper, which are the build's own business.
  if (!examined.defects.empty() && has(std::array{code::cross_compiler, code::probe_failed}, examined.defects[0].code))
    return "";
  if (examined.defects.empty() && examined.family == Family::other) return "";
  const Origin origin{Rank::command, 0, "-ccbin"};
  const Answer answer = session.pick(
      Request{}.set("cuda", nvcc.string(), origin).set("host", compiler, origin).set("compiler", "nvcc", origin));
  if (!answer.toolchain) {
    const auto rejection = std::ranges::find(answer.rejections, examined.cxx, &Rejection::path);
    return rejection == answer.rejections.end() ? answer.findings.back().message : rejection->reason;
  }
  if (answer.toolchain->verdict != Verdict::works) return "nvcc cannot compile all of its headers";
  const bool is_covered = !repaired || std::ranges::includes(*repaired, answer.toolchain->repaired_functions);
  return is_covered ? "" : "its C library clashes with the toolkit's headers";
}

}  // namespace cudapick
