#include "sources/system_library.hpp"

#include "discover/cuda_files.hpp"
#include "os/folders.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

namespace fs = std::filesystem;

/// The parts of libstdc++ that lean most on the C library's headers.
bool builds_a_program(Machine& machine, const Path& cxx) {
  const ScratchFolder scratch(machine.environment());
  const Path program = scratch.path() / "program";
  write_file(scratch.path() / "program.cpp",
             "#include <cmath>\n#include <condition_variable>\n#include <cstdio>\n#include <thread>\n"
             "int main() { std::condition_variable unused; std::thread([] {}).join(); }\n");
  const auto succeeds = [&](Strings arguments) {
    return run_captured({std::move(arguments), machine.environment(), scratch.path(), std::chrono::minutes(2)})
        .succeeded();
  };
  return succeeds({cxx.string(), "-pthread", "program.cpp", "-o", program.string()}) && succeeds({program.string()});
}

}  // namespace

void adopt_system_library(Machine& machine, const Path& prefix) {
  const std::string target = replaced(processor_name(), "ppc", "powerpc") + "-conda-linux-gnu";
  const Path sysroot = prefix / target / "sysroot";
  const Path set_aside = prefix / target / "own-sysroot";
  const Strings versions = folder_names(prefix / "lib/gcc" / target);
  if (versions.size() != 1 || file_status(sysroot).type != FileType::folder) return;
  const Path specs = prefix / "lib/gcc" / target / versions[0] / "specs";
  const std::optional<std::string> own_specs = read_file(specs);
  if (!own_specs) return;

  fs::rename(sysroot, set_aside);
  fs::create_directory(sysroot);
  for (const char* name : {"usr", "lib", "lib64", "etc"}) write_link(sysroot / name, Path("/") / name);
  // Debian and its heirs keep part of the C library in folders that conda's GCC does not know.
  write_file(specs,
             formatted("{0}\n\n*self_spec:\n+ -idirafter /usr/include/{1}\n\n*md_startfile_prefix:\n/usr/lib/{1}/\n\n",
                       trimmed(*own_specs), multiarch_name()));
  if (builds_a_program(machine, prefix / "bin" / (target + "-g++"))) {
    fs::remove_all(set_aside);
    return;
  }
  write_file(specs, *own_specs);
  fs::remove_all(sysroot);
  fs::rename(set_aside, sysroot);
}

}  // namespace cudapick
