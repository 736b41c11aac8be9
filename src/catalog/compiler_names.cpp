#include "catalog/compiler_names.hpp"

#include "util/pattern.hpp"

namespace cudapick {

std::string last_program_in(std::string_view command) {
  std::string last;
  for (const std::string& word : split(command, " \t\r\n;\"'")) {
    if (word.starts_with('-')) break;
    last = word;
  }
  return last;
}

std::string cuda_path_in(std::string_view command) {
  constexpr std::string_view k_option = "--cuda-path=";
  std::string folder;
  for (const std::string& word : shell_words(replaced(command, ";", " "))) {
    if (word.starts_with(k_option)) folder = word.substr(k_option.size());
  }
  return folder;
}

bool is_named_nvcc(const Path& program) { return contains(program.filename().string(), "nvcc"); }

bool is_named_other_cuda_compiler(const Path& program) {
  static const Pattern k_name(R"((.*clang(\+\+|-cl)?|nvc\+\+|nvc|pgc\+\+)(-?[\d.]+)?(\.exe)?)");
  return k_name.matches(program.filename().string());
}

bool is_named_mpi_wrapper(const Path& program) {
  static const Pattern k_name(R"(mpi(cxx|c\+\+|CC|cc|gxx|gcc|icpx|icpc|icx|icc)([-.].*)?)");
  return k_name.matches(program.filename().string());
}

const Strings& mpi_compiler_variables() {
  // nvcc may be given the wrapper for C too, and needs a compiler of C++ under it all the same.
  static const Strings k_names = {"OMPI_CXX", "MPICH_CXX", "I_MPI_CXX", "OMPI_CC", "MPICH_CC", "I_MPI_CC"};
  return k_names;
}

}  // namespace cudapick
