#include "export/marked_block.hpp"
#include "export/renderers.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {

std::string with_bazel_options(const Settings& settings, const std::string& existing) {
  const Toolchain& toolchain = settings.toolchain;
  std::string block;
  const auto add = [&](const char* command, const std::string& option) {
    block += formatted("{} {}\n", command, sh_quoted(replaced(option, "\\", "/")));
  };
  const auto set = [&](const std::string& name, const std::string& value) {
    add("common", formatted("--repo_env={}={}", name, value));
  };
  set("CUDA_PATH", settings.root());
  add("build", "--action_env=CUDA_PATH=" + settings.root());
  // rules_cuda gives nvcc the C++ toolchain's compiler.
  set("CC", settings.host_c_compiler.string());
  for (const auto& [name, root] : settings.roots_with_lib)
    set(formatted("LOCAL_{}_PATH", uppercase(name)), root.string());
  for (const std::string& flag : toolchain.handover.link_flags) add("build", "--linkopt=" + flag);
  if (toolchain.architectures.empty()) return with_block(block, existing);

  Strings hermetic;
  Strings rules_cuda;
  for (const Architecture& one : toolchain.architectures) {
    hermetic.push_back((one.ptx ? "compute_" : "sm_") + one.name());
    Strings codes = one.sass ? Strings{"sm_" + one.name()} : Strings();
    if (one.ptx) codes.push_back("compute_" + one.name());
    rules_cuda.push_back(formatted("compute_{}:{}", one.name(), joined(codes, ",")));
  }
  set("HERMETIC_CUDA_COMPUTE_CAPABILITIES", joined(hermetic, ","));
  // A workspace without rules_cuda would refuse the option.
  add("build:rules_cuda", "--@rules_cuda//cuda:archs=" + joined(rules_cuda, ";"));
  return with_block(block, existing);
}

std::string with_github_variables(const Settings& settings, const std::string& existing) {
  std::string text = with_line_end(existing);
  for (const auto& [name, value, separator] : settings.variables) {
    if (name == "PATH") continue;
    const std::string ours = value.value_or("");
    const std::string rest = separator == 0 ? "" : replaced(value_of(settings.environment, name), "\n", " ");
    const bool is_there = (rest + separator).starts_with(ours + separator);
    const std::string both = is_there ? rest : ours + separator + rest;
    text += formatted("{}={}\n", name, rest.empty() ? ours : both);
  }
  return text;
}

std::string with_github_path(const Settings& settings, const std::string& existing) {
  return formatted("{}{}\n", with_line_end(existing), settings.toolchain.handover.nvcc.parent_path());
}

}  // namespace cudapick
