#include "cli/answer_json.hpp"

#include "codec/json.hpp"
#include "model/architecture_spelling.hpp"
#include "util/text.hpp"

namespace cudapick::cli {
namespace {

Json unless_empty(const Path& path) { return path.empty() ? Json() : Json(path); }

Json compiler_json(const Compiler& compiler) {
  return {{"family", compiler.family}, {"version", compiler.version}, {"cxx", compiler.cxx}};
}

Json handover_json(const Handover& handover) {
  Json environment = Json::object();
  for (const VariableChange& change : handover.variables) environment[change.name] = change.value;
  return {{"root", handover.root},
          {"nvcc", handover.nvcc},
          {"clang", unless_empty(handover.clang)},
          {"environment", environment},
          {"cmake_variables", handover.cmake_variables},
          {"compile_flags", handover.compile_flags},
          {"link_flags", handover.link_flags},
          {"mechanisms", handover.mechanisms}};
}

Json toolchain_json(const Toolchain& toolchain) {
  const Toolkit& toolkit = toolchain.toolkit;
  Json libraries = Json::object();
  for (const Library& library : toolchain.libraries) {
    libraries[library.name] = {{"version", library.version},
                               {"cuda", std::to_string(library.cuda.major())},
                               {"include_dir", library.include_dir},
                               {"library", unless_empty(library.file)},
                               {"static", library.is_static}};
  }
  return {{"verdict", toolchain.verdict},
          {"toolkit",
           {{"version", toolkit.version}, {"root", toolkit.root}, {"nvcc", toolkit.nvcc}, {"layout", toolkit.layout}}},
          {"host", compiler_json(toolchain.host)},
          {"cuda_compiler", toolchain.cuda_compiler},
          {"mpi_wrapper", unless_empty(toolchain.mpi_wrapper)},
          {"cross_target", unless_empty(toolkit.cross_target)},
          {"project_compiler", compiler_json(toolchain.project_compiler.value_or(toolchain.host))},
          {"libraries", libraries},
          {"architectures", mapped(toolchain.architectures, flag_spelling)},
          {"standard", toolchain.standard},
          {"handover", toolchain.handover.root.empty() ? Json() : handover_json(toolchain.handover)}};
}

}  // namespace

std::string answer_json(const Answer& answer) {
  return json_text({{"schema", 1},
                    {"toolchain", answer.toolchain ? toolchain_json(*answer.toolchain) : Json()},
                    {"findings", answer.findings},
                    {"rejected", answer.rejections}}) +
         "\n";
}

}  // namespace cudapick::cli
