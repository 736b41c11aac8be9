#include "catalog/titles.hpp"
#include "export/renderers.hpp"
#include "handover/build_files.hpp"
#include "model/architecture_spelling.hpp"
#include "os/system.hpp"
#include "util/quoting.hpp"

namespace cudapick {
namespace {

std::string escaped(const std::string& text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (has(special, letter)) result += '\\';
    result += letter;
  }
  return result;
}

std::string make_escaped(const std::string& text) { return escaped(replaced(text, "$", "$$"), "#"); }
std::string tcl_quoted(const std::string& text) { return '"' + escaped(text, "\\\"$[]{}") + '"'; }

}  // namespace

std::string cmake_text(const Settings& settings) {
  Strings prefixes;
  for (const auto& [name, root] : settings.toolchain.handover.library_roots) add_once(prefixes, root.generic_string());
  add_once(prefixes, settings.root());
  // As a toolchain file it is read several times, and the folders are put in front once.
  return cmake_script(settings.toolchain.handover) + formatted(R"cmake(
string(FIND "$ENV{{CMAKE_PREFIX_PATH}}" {0} _cudapick_at)
if(NOT _cudapick_at EQUAL 0)
  string(JOIN "{1}" _cudapick_prefixes {0} $ENV{{CMAKE_PREFIX_PATH}})
  set(ENV{{CMAKE_PREFIX_PATH}} "${{_cudapick_prefixes}}")
endif()
# This variable would beat CMAKE_CUDA_HOST_COMPILER.
unset(ENV{{CUDAHOSTCXX}})
)cmake",
                                                               cmake_quoted(joined(prefixes, {&k_path_separator, 1})),
                                                               k_path_separator);
}

std::string meson_text(const Settings& settings) {
  const Toolchain& toolchain = settings.toolchain;
  const std::string host = toolchain.ccbin().string();
  std::string text = meson_native_file(toolchain.handover, {});
  if (toolchain.replaces_project_compiler) text += formatted("cpp = {}\n", meson_quoted(toolchain.host.cxx.string()));
  text += "\n[built-in options]\n";
  // Meson splits this option at spaces. A launcher carries any path.
  if (!has(mapped(toolchain.handover.mechanisms, &Mechanism::kind), MechanismKind::launcher)) {
    if (contains(host, " ")) {
      throw Error::bad_input(formatted("Meson cannot take the space in {}", host),
                             "give `--host` a link to it in a folder with a plain name");
    }
    text += formatted("cuda_ccbindir = {}\n", meson_quoted(host));
  }
  const auto add = [&](const char* option, const Strings& flags) {
    if (!flags.empty()) text += formatted("{} = [{}]\n", option, joined(mapped(flags, meson_quoted), ", "));
  };
  add("cuda_args", gencode_flags(toolchain.architectures));
  add("cpp_args", settings.compile_flags());
  add("cpp_link_args", settings.link_flags());
  return text;
}

std::string make_text(const Settings& settings) {
  const Toolchain& toolchain = settings.toolchain;
  std::string text = formatted("{}\n", k_signature);
  for (const auto& [name, value, separator] : settings.variables) {
    const std::string rest = separator == 0 ? "" : formatted("$(if $({0}),{1}$({0}))", name, separator);
    text += formatted("export {} := {}{}\n", name, make_escaped(value.value_or("")), rest);
  }
  const auto add = [&](const char* name, const Strings& words) {
    text += formatted("{} := {}\n", name, make_escaped(sh_command(words)));
  };
  Strings nvcc_flags = {"-ccbin", toolchain.ccbin().string()};
  append(nvcc_flags, gencode_flags(toolchain.architectures));
  text += "\n";
  add("NVCC", {toolchain.handover.nvcc.string()});
  add("CUDA_NVCCFLAGS", nvcc_flags);
  add("CUDA_CPPFLAGS", settings.compile_flags());
  add("CUDA_LDFLAGS", settings.link_flags());
  add("CUDA_LDLIBS", settings.libraries());
  return text;
}

std::string pkg_config_text(const Settings& settings) {
  const Toolchain& toolchain = settings.toolchain;
  const auto word = [](const std::string& text) { return escaped(text, "\\ \t\"'#${"); };
  // pkg-config drops a repeated -Xlinker.
  const std::string links = replaced(joined(mapped(settings.link_flags(), word), " "), "-Xlinker ", "-Wl,");
  return formatted(
      "{}\nprefix={}\nnvcc={}\nhost_compiler={}\n\nName: cuda\nDescription: {} with {}\nVersion: {}\nCflags: {}\n"
      "Libs: {} {}\n",
      k_signature, word(settings.root()), word(settings.plainest_nvcc.string()), word(toolchain.ccbin().string()),
      title(toolchain.toolkit), title(toolchain.host), toolchain.toolkit.version,
      joined(mapped(settings.compile_flags(), word), " "), links, joined(settings.libraries(), " "));
}

std::string modulefile_text(const Settings& settings) {
  const Toolchain& toolchain = settings.toolchain;
  std::string text = formatted("#%Module1.0\n{}\nmodule-whatis {}\n", k_signature,
                               tcl_quoted(title(toolchain.toolkit) + " with " + title(toolchain.host)));
  for (const auto& [name, value, separator] : settings.variables) {
    // A module drops repeated words from a list, so LDFLAGS get a variable of their own.
    if (separator == ' ') continue;
    text += formatted("{} {} {}\n", separator == 0 ? "setenv" : "prepend-path", name, tcl_quoted(value.value_or("")));
  }
  return text + formatted("setenv CUDA_LDFLAGS {}\n", tcl_quoted(sh_command(settings.link_flags())));
}

}  // namespace cudapick
