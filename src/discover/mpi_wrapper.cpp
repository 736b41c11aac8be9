#include "discover/mpi_wrapper.hpp"

#include "catalog/compiler_names.hpp"
#include "discover/compiler_probe.hpp"
#include "machine/typed_path.hpp"

namespace cudapick {

Path compiler_under_mpi_wrapper(Machine& machine, const Path& program) {
  if (!is_named_mpi_wrapper(program)) return {};
  machine.watch(machine.real(program));
  const auto shown_under = [&](const Environment& environment) {
    const Strings lines = lines_of(machine.run(probe_command({program.string(), "-show"}, environment)).output);
    const Strings words = lines.empty() ? Strings() : typed_command(machine, lines[0]);
    return words.empty() ? std::string() : words[0];
  };
  const std::string marker = "cudapick-compiler";
  Environment steered = machine.environment();
  for (const std::string& name : mpi_compiler_variables()) {
    machine.variable(name);
    steered[name] = marker;
  }
  if (shown_under(steered) != marker) return {};
  const std::string own = shown_under(machine.environment());
  const Path compiler = own.empty() ? Path() : machine.find_program(own);
  // conda's wrappers name a compiler that need not be installed. Any other then serves.
  return compiler.empty() ? machine.find_program("c++") : cxx_driver_of(machine, compiler);
}

}  // namespace cudapick
