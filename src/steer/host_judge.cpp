#include "steer/host_judge.hpp"

#include <array>

#include "catalog/codes.hpp"
#include "discover/compilers.hpp"

namespace cudapick {

std::string why_not_host(Session& session, const Path& nvcc, const std::string& compiler, const Steering* steering) {
  const Compiler examined = examine_named_compiler(session.machine(), compiler);
  // Such as a cross compiler or a project's own wrapper, which are the build's own business.
  if (!examined.defects.empty() && has(std::array{code::cross_compiler, code::probe_failed}, examined.defects[0].code))
    return "";
  if (examined.defects.empty() && examined.family == Family::other) return "";
  const auto pick_with = [&](const std::string& host) {
    const Origin origin{Rank::command, 0, "-ccbin"};
    return session.pick(Request{}.set("cuda", nvcc.string(), origin).set("host", host, origin));
  };
  const Answer answer = pick_with(compiler);
  if (!answer.toolchain) {
    const auto rejection = std::ranges::find(answer.rejections, examined.cxx, &Rejection::path);
    return rejection == answer.rejections.end() ? answer.findings.back().message : rejection->reason;
  }
  if (steering == nullptr) return "";
  if (answer.toolchain->verdict == Verdict::limited) {
    const auto chosen = pick_with(steering->host.string()).toolchain;
    if (chosen && chosen->verdict == Verdict::works && chosen->host.family == examined.family)
      return "nvcc fails in its <immintrin.h>";
  }
  const bool is_covered = std::ranges::includes(steering->repaired_functions, answer.toolchain->repaired_functions);
  return is_covered ? "" : "its C library clashes with the toolkit's headers";
}

}  // namespace cudapick
