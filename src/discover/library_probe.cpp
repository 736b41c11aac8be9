#include "discover/library_probe.hpp"

#include "discover/candidates.hpp"
#include "discover/cuda_files.hpp"
#include "discover/cxx_runtime.hpp"
#include "discover/windows/layout.hpp"
#include "os/elf.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

/// cuDNN multiplies its major by 1000 up to version 8, and by 10000 from then on.
Version version_from_number(int number) {
  const int scale = number >= 10000 ? 10000 : 1000;
  return {{number / scale, number % scale / 100, number % 100}};
}

void read_version_text(const LibraryKind& kind, const ElfSection& range, Library& library) {
  const Pattern pattern(kind.version_text);
  scan_file(library.file, range.offset, range.size, [&](std::string_view piece) {
    const auto found = pattern.find(piece);
    if (!found) return false;
    library.version = Version::parse((*found)[0]).value_or(Version{});
    library.cuda = Version::parse((*found)[1]).value_or(Version{});
    return true;
  });
}

void read_release_of_gpu_code(const ElfSection& range, Library& library) {
  static const Pattern k_banner(R"(Cuda compilation tools, release (\d+\.\d+),)");
  scan_file(library.file, range.offset, range.size, [&](std::string_view piece) {
    library.cuda = Version::parse(k_banner.first_group(piece)).value_or(Version{});
    return library.cuda.known();
  });
}

void ask_version_functions(Machine& machine, const LibraryKind& kind, Library& library) {
  // It loads its siblings by name, and must get these.
  const Path& loaded = k_on_windows ? library.dll : library.file;
  const Path folder = loaded.parent_path();
  for (const Path& file : machine.children(folder)) {
    if (is_file_of(kind.name, file.filename().string()) || file == loaded) machine.watch(file);
  }
  Environment environment = machine.environment();
  environment[k_on_windows ? "PATH" : "LD_LIBRARY_PATH"] = folder.string();
  const Strings arguments = {machine.program().string(), "__ask-library", kind.name, loaded.string()};
  const ProcessResult result = machine.run(probe_command(arguments, environment));
  const Strings numbers = split(result.output, " \n");
  if (result.succeeded() && numbers.size() == 2) {
    library.version = version_from_number(parse_number(numbers[0]).value_or(0));
    library.cuda = release_from_number(parse_number(numbers[1]).value_or(0));
    return;
  }
  const Strings lines = lines_of(result.errors);
  library.defects.push_back(
      defect(kind.not_found_code(), "it does not load: " + (lines.empty() ? result.how_it_ended() : lines[0])));
  machine.forget_here();
}

Library examine_afresh(Machine& machine, const LibraryKind& kind, const Path& file) {
  Library library{.name = kind.name, .file = file, .is_static = file.extension() == ".a"};
  ElfSection text_range{.size = machine.watch(file).size};
  ElfSection gpu_code_range = text_range;
  if constexpr (k_on_windows) {
    library.dll = windows::dll_for(machine, file);
    if (library.dll.empty()) {
      library.defects.push_back(lack(kind.not_found_code(), "its DLL"));
      return library;
    }
  } else if (!library.is_static) {
    const auto elf = machine.elf(file);
    if (!elf || elf->processor != processor_name()) {
      library.defects.push_back(defect(kind.not_found_code(), "it is not a library for this processor"));
      return library;
    }
    library.needed_runtime = newest_runtime_versions(elf->versions_needed);
    library.bundled_runtime = examine_cxx_runtime(machine, file.parent_path() / "libstdc++.so.6");
    library.has_run_path = contains(joined(elf->rpath, ":") + joined(elf->runpath, ":"), "ORIGIN");
    const auto constants = std::ranges::find(elf->sections, ".rodata", &ElfSection::name);
    if (constants != elf->sections.end()) text_range = *constants;
    const auto gpu_code = std::ranges::find(elf->sections, ".nv_fatbin", &ElfSection::name);
    if (gpu_code != elf->sections.end()) gpu_code_range = *gpu_code;
  }
  if (!kind.version_function.empty()) {
    ask_version_functions(machine, kind, library);
  } else if (!kind.version_text.empty()) {
    read_version_text(kind, text_range, library);
  } else {
    read_release_of_gpu_code(gpu_code_range, library);
  }
  if (library.defects.empty() && library.cuda.major() == 0) {
    library.defects.push_back(defect(kind.not_found_code(), "it does not say which CUDA it was built for"));
  }
  return library;
}

}  // namespace

Version version_in_headers(Machine& machine, const LibraryKind& kind, const Path& include_dir) {
  for (const std::string& name : kind.version_headers) {
    const std::string header = machine.read(include_dir / name, 1 << 15).value_or("");
    Version version;
    for (const std::string& macro : kind.version_macros) {
      if (const auto number = defined_number(header, macro)) version.parts.push_back(*number);
    }
    if (version.parts.size() == kind.version_macros.size()) return version;
  }
  return {};
}

Library examine_library_file(Machine& machine, const LibraryKind& kind, const Path& file) {
  return machine.remember<Library>("library", file.string(), [&](Machine& m) { return examine_afresh(m, kind, file); });
}

bool is_static_form(Machine& machine, const Path& archive, const Library& library) {
  if (!machine.is_file(archive)) return false;
  const Library other = examine_library_file(machine, library_kind(library.name), archive);
  return other.version == library.version && other.cuda.major() == library.cuda.major();
}

std::string ask_loaded_library(const LibraryKind& kind, const Path& file) {
  const LoadedLibrary library(file);
  return formatted("{} {}\n", library.function<size_t()>(kind.version_function)(),
                   library.function<size_t()>(kind.cuda_version_function)());
}

}  // namespace cudapick
