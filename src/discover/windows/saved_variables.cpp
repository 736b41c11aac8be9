#include "discover/windows/saved_variables.hpp"

#include "catalog/codes.hpp"
#include "catalog/variables.hpp"
#include "os/system.hpp"

namespace cudapick::windows {
namespace {

const char* const k_machine_key = R"(HKLM\System\CurrentControlSet\Control\Session Manager\Environment)";
const char* const k_user_key = R"(HKCU\Environment)";

}  // namespace

std::string saved_variable(Machine& machine, const std::string& name) {
  const std::string own = value_of(machine.registry(k_user_key), uppercase(name));
  return cleaned(own.empty() ? value_of(machine.registry(k_machine_key), uppercase(name)) : own);
}

bool is_installers_nvcc(Machine& machine, const Path& nvcc) {
  const Path root = cleaned(value_of(machine.registry(k_machine_key), "CUDA_PATH"));
  return root.is_absolute() && machine.same_file(root / "bin/nvcc.exe", nvcc);
}

Strings missed_variables(Machine& machine) {
  Strings names = variables_that(Use::root_on_windows);
  std::erase_if(names,
                [&](const std::string& name) { return machine.is_set(name) || saved_variable(machine, name).empty(); });
  return names;
}

std::vector<Finding> stale_shell_notes(Machine& machine) {
  return mapped(missed_variables(machine), [&](const std::string& name) {
    return Finding{code::stale_shell, Severity::note,
                   formatted("this shell lacks {}, which Windows has saved as {}; the saved value was read", name,
                             saved_variable(machine, name)),
                   "a shell or editor that is started afresh will have it"};
  });
}

}  // namespace cudapick::windows
