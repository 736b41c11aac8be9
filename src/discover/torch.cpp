#include "discover/torch.hpp"

#include "catalog/libraries.hpp"

namespace cudapick {
namespace {

// Prints torch's file. The current folder's modules stay out of reach.
constexpr const char* k_locate_torch =
    "import sys; sys.path[:] = filter(None, sys.path); import importlib.util, os; "
    "spec = importlib.util.find_spec('torch'); sys.stdout.buffer.write(os.fsencode(spec and spec.origin or ''))";

/// Only Python can follow an editable install's hooks, or Nix's wrappers.
Path torch_folder_by_asking(Machine& machine, const PythonEnvironment& python) {
  if (!python.is_chosen) return {};
  machine.watch(python.interpreter);
  for (const Path& folder : python.package_folders) machine.watch(folder);
  const ProcessResult result = machine.run({python.interpreter.string(), "-c", k_locate_torch});
  return result.succeeded() ? Path(result.output).parent_path() : Path();
}

void narrow_bounds(CompilerBounds& bounds, std::optional<int> lowest, std::optional<int> highest) {
  if (lowest) bounds.lowest = std::max(bounds.lowest.value_or(0), *lowest);
  if (highest) bounds.highest = highest;
}

/// Its rows read `'12.4': ((6, 0, 0), (14, 0))`, and the second version is the first that is refused.
void add_builder_bounds(const std::string& builder, const char* table, const Version& release, CompilerBounds& bounds) {
  const std::string rows = Pattern(formatted(R"((?m)^{}\b[^{{\n]*\{{([^}}]*))", table)).first_group(builder);
  const Pattern row(
      formatted(R"(['"]{}['"]:\s*\((?:\w+|\((\d+)[^)]*\)),\s*\((\d+), 0)", Pattern::escaped(release.text())));
  const auto found = row.find(rows);
  if (const auto refused = found ? parse_number((*found)[1]) : std::nullopt)
    narrow_bounds(bounds, parse_number((*found)[0]), *refused - 1);
}

Strings components_included_by(Machine& machine, const Path& include_dir) {
  static const Pattern k_include(R"((?m)^#\s*include\s*[<"]([\w/.]+))");
  Strings headers = {k_torch_cuda_header};
  Strings components;
  for (size_t next = 0; next < headers.size(); ++next) {
    for (const Strings& groups : k_include.find_all(machine.read(include_dir / headers[next]).value_or(""))) {
      if (groups[0].starts_with("ATen/cuda/")) add_once(headers, groups[0]);
      for (const LibraryKind& kind : library_kinds()) {
        if (!kind.is_separate && has(kind.headers, groups[0])) add_once(components, kind.name);
      }
    }
  }
  return components;
}

}  // namespace

std::optional<Framework> read_torch(Machine& machine, const PythonEnvironment& python) {
  static const Pattern k_version(R"((?m)^__version__[^=\n]*=\s*['"]([\w.+-]+))");
  static const Pattern k_cuda(R"((?m)^cuda\b[^=\n]*=\s*['"](\d+\.\d+))");
  Path folder = machine.first_in(python.package_folders, Path("torch") / "version.py").parent_path();
  if (folder.empty()) folder = torch_folder_by_asking(machine, python);
  const auto text = folder.empty() ? std::nullopt : machine.read(folder / "version.py", 1 << 16);
  if (!text) return std::nullopt;
  return Framework{"torch", k_version.first_group(*text), folder, folder.parent_path(),
                   Version::parse(k_cuda.first_group(*text)).value_or(Version{})};
}

std::optional<Framework> find_torch(Machine& machine, const Needs& needs) {
  return find_framework(machine, needs, *find_framework_kind("torch"));
}

TorchDemands read_torch_demands(Machine& machine, const Framework& torch, const Version& release) {
  static const Pattern k_standard(R"(__cplusplus\s*<\s*20(\d\d)\d\dL)");
  static const Pattern k_gcc(R"(__GNUC__\s*<\s*(\d+))");
  static const Pattern k_clang(R"(__clang_major__\s*<\s*(\d+))");
  if (torch.name != "torch" || torch.folder.empty()) return {};
  const Path include_dir = torch.folder / "include";
  const std::string checks = machine.read(include_dir / "ATen/ATen.h").value_or("") +
                             machine.read(include_dir / "c10/util/C++17.h").value_or("");
  TorchDemands demands{.standard = parse_number(k_standard.first_group(checks)),
                       .gcc = {parse_number(k_gcc.first_group(checks))},
                       .clang = {parse_number(k_clang.first_group(checks))},
                       .components = components_included_by(machine, include_dir)};
  const std::string builder = machine.read(torch.folder / "utils/cpp_extension.py", 1 << 14).value_or("");
  add_builder_bounds(builder, "CUDA_GCC_VERSIONS", release, demands.gcc);
  add_builder_bounds(builder, "CUDA_CLANG_VERSIONS", release, demands.clang);
  return demands;
}

}  // namespace cudapick
