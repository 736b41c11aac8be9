#include "catalog/libraries.hpp"
#include "export/renderers.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

const std::string k_begin = "# cudapick: begin. `cudapick emit` writes these lines again.\n";
const std::string k_end = "# cudapick: end\n";

std::string with_line_end(const std::string& text) { return text.empty() || text.ends_with('\n') ? text : text + "\n"; }

/// Puts the block in place of an earlier one, or else first, so that the user's own lines have the last word.
std::string with_block(const std::string& block, const std::string& existing, const std::string& separator = "") {
  static const Pattern k_around(R"((?ms)(.*?)^[ \t]*# cudapick: begin[^\n]*\n.*?^[ \t]*# cudapick: end[ \t]*\n(.*))");
  const std::string text = with_line_end(existing);
  if (!contains(text, "# cudapick: begin")) return k_begin + block + k_end + separator + existing;
  const auto parts = k_around.match(text);
  if (!parts) {
    throw Error::bad_input("it has `# cudapick: begin` and no `# cudapick: end` after it",
                           "put that line back, or remove cudapick's lines");
  }
  return (*parts)[0] + k_begin + block + k_end + (*parts)[1];
}

std::string yaml_list(const Strings& items) {
  std::string text;
  for (const std::string& item : items) text += formatted("    - '{}'\n", replaced(item, "'", "''"));
  return text;
}

}  // namespace

std::string with_clangd_fragments(const Settings& settings, const std::string& existing) {
  const Toolchain& toolchain = settings.toolchain;
  const std::vector<int>& known = toolchain.toolkit.architectures;
  // Clang's own default is one that newer toolkits lack.
  const int fallback = known.empty() || has(known, 75) ? 75 : known.front();
  const int architecture = toolchain.architectures.empty() ? fallback : toolchain.architectures.front().number;
  const Strings cuda_flags = {"-xcuda", "--cuda-path=" + settings.root(),
                              formatted("--cuda-gpu-arch=sm_{}", architecture), "--no-cuda-version-check",
                              "-Wno-unknown-cuda-version"};
  const Strings nvcc_flags = {"-forward-unknown-to-host-*",
                              "--generate-code*",
                              "-gencode*",
                              "-arch=*",
                              "-code=*",
                              "--gpu-*",
                              "-ccbin*",
                              "--compiler-*",
                              "-rdc*",
                              "--relocatable-device-code*",
                              "-dc",
                              "-Xcompiler*",
                              "-Xptxas*",
                              "-Xcudafe*",
                              "-Xfatbin*",
                              "-Xnvlink*",
                              "--expt-*",
                              "--extended-lambda",
                              "--use_fast_math",
                              "-use_fast_math",
                              "-lineinfo",
                              "--generate-line-info",
                              "--options-file*",
                              "--threads*",
                              "--diag-*",
                              "-maxrregcount*",
                              "-allow-unsupported-compiler"};
  const std::string block =
      formatted("CompileFlags:\n  Add:\n{}---\nIf:\n  PathMatch: '.*\\.cuh?'\nCompileFlags:\n  Add:\n{}  Remove:\n{}",
                yaml_list(settings.compile_flags()), yaml_list(cuda_flags), yaml_list(nvcc_flags));
  // The user's first fragment needs a mark before it, unless it has one or there is none.
  static const Pattern k_first_content(R"((?m)^[ \t]*([^#\s].*))");
  const std::string first = k_first_content.first_group(existing);
  return with_block(block, existing, first.empty() || first.starts_with("---") ? "" : "---\n");
}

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
  set("LOCAL_CUDA_PATH", settings.root());
  for (const Library& library : toolchain.libraries) {
    if (library_kind(library.name).is_separate)
      set(formatted("LOCAL_{}_PATH", uppercase(library.name)), settings.root());
  }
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
