#include "builds/python/lasting_choice.hpp"

#include "catalog/variables.hpp"

namespace cudapick {
namespace {

const std::string k_choice_name = "_cudapick_choice";

constexpr const char* k_choice_code =
#include "builds/python/choice_module.py.inc"
    ;

std::string python_bytes(std::string_view text) {
  std::string literal = "b\"";
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    literal += is_plain ? std::string(1, static_cast<char>(byte)) : formatted("\\x{:02x}", byte);
  }
  return literal + "\"";
}

std::string python_table(const Environment& variables) {
  std::string text = "{\n";
  for (const auto& [name, value] : variables) text += formatted("        \"{}\": {},\n", name, python_bytes(value));
  return text + "    }";
}

}  // namespace

std::string choice_module(Machine& machine, const Toolchain& toolchain, const std::optional<Framework>& framework) {
  const Handover& handover = toolchain.handover;
  // Architectures that nobody named are left to the machine on which Python runs.
  Environment defaults;
  Strings left_out;
  for (const ArchitectureVariable& variable : architecture_variables()) {
    left_out.emplace_back(variable.name);
    if (!toolchain.architectures_are_pinned) continue;
    if (std::string value = variable.spelled(toolchain.architectures); !value.empty()) defaults[variable.name] = value;
  }
  // Lists of flags and folders would reach every program that Python starts.
  Environment variables;
  for (const VariableChange& change : handover.variables) {
    if (change.separator == 0 && change.value && !change.name.starts_with("CUDAPICK_") && !has(left_out, change.name))
      variables[change.name] = *change.value;
  }
  for (const std::string& name : variables_that(Use::root_always)) variables[name] = handover.root.string();
  variables["PATH"] = handover.nvcc.parent_path().string();

  std::vector<Path> needed = {handover.nvcc, toolchain.toolkit.nvcc, toolchain.host.cxx};
  if (framework && framework->python) {
    for (const PythonPackage& package : installed_packages(machine, *framework->python)) {
      if (package.name == framework->name || package.name.starts_with(framework->name + "-cuda"))
        needed.push_back(package.info);
    }
  }
  return formatted("{}\n\nchoose(\n    [{}],\n    {},\n    {},\n    {},\n)\n", k_choice_code,
                   joined(mapped(texts_of(needed), python_bytes), ", "), python_table(variables),
                   python_table(defaults), python_bytes(machine.variable("CUDA_HOME")));
}

Path attach_choice(const PythonEnvironment& python, const std::string& module) {
  detach_choice(python);
  write_file(python.site_packages / (k_choice_name + ".py"), module);
  Path start = python.site_packages / (k_choice_name + ".pth");
  write_file(start, formatted("import {}\n", k_choice_name));
  return start;
}

bool detach_choice(const PythonEnvironment& python) {
  std::vector<Path> files = {python.site_packages / (k_choice_name + ".pth"),
                             python.site_packages / (k_choice_name + ".py")};
  const Path compiled = python.site_packages / "__pycache__";
  for (const std::string& name : folder_names(compiled)) {
    if (name.starts_with(k_choice_name + ".")) files.push_back(compiled / name);
  }
  bool was_there = false;
  for (const Path& file : files) {
    std::error_code error;
    was_there = std::filesystem::remove(file, error) || was_there;
    if (error) throw Error::cannot_write(formatted("cannot remove {}: {}", file, error.message()), "check who owns it");
  }
  return was_there;
}

}  // namespace cudapick
