#include "catalog/codes.hpp"
#include "catalog/libraries.hpp"
#include "logs/rules/rules.hpp"

// Each project has words of its own for "this is not here". These rules pair the usual verbs with the parts of CUDA.
namespace cudapick {
namespace {

struct Subject {
  Code code;
  std::string name;
  /// What shows that the name goes on, and so is another's.
  std::string continuation;
};

void add_not_found(const Subject& subject, std::vector<Rule>& rules) {
  const std::string object = "(the|any|an?|your|suitable|valid|working|NVIDIA|library|:){0,3}" + subject.name;
  const std::string verb_first = "<" + cannot_find_anchors() + ">" + object;
  for (Rule rule : error_or_remark(subject.code, verb_first)) {
    rule.unless_followed = object + "(" + subject.continuation + ")";
    rules.push_back(std::move(rule));
  }
  // CMake's find_library and find_path name their variable.
  rules.push_back(
      {subject.code, "<could not find>" + subject.name + R"(_\w{1,30}using the following)", Weight::consequence});
  const std::string subject_first =
      subject.name + R"((library|libraries|headers?|binary|executable|installation|file|\(nvcc\)|:){0,2})" +
      "((is|was)?(required|requested|enabled),?but(it)?)?(is|was|are|were|could|can)?"
      "<not found|not be found|cannot found|not be located|not installed|missing>";
  for (Rule rule : error_or_remark(subject.code, subject_first)) {
    rule.unless_followed = "[a-z]{0,10}(symbol|argument|support|kernel|attribute)";
    rules.push_back(std::move(rule));
  }
}

/// A library's bare name tells of the loader only after a verb of loading.
void add_not_loaded(Code code, const std::string& file, const std::string& name, std::vector<Rule>& rules) {
  const std::string verb_first =
      "<cannot load|could not load|unable to load|failed to load|error loading|to dynamically load|library not loaded>"
      R"((the|dynamic|shared|library|:){0,4}([\w@:./+-]{0,200}/)?)" +
      formatted("({}|{})", file, name);
  const std::string file_first = file +
                                 R"((\.?\*\[0-9\]|\)|=|which|is|was|could|can|that\w{1,20}depends on){0,4}[^a-z]?)" +
                                 "<not be loaded|missing|not found|not be found|not configured correctly>";
  for (const std::string& message : {verb_first, file_first}) {
    for (Rule rule : error_or_remark(code, message)) {
      rule.unless_followed = ".{0,300}undefined symbol|.{0,3}required by";
      rules.push_back(std::move(rule));
    }
  }
}

}  // namespace

std::vector<Rule> absence_rules() {
  const std::string components =
      "(cublas|cufft|curand|cusparse|cusolver|nvrtc|nvjpeg|cupti|nvJitLink|nvToolsExt|nvtx|cufile)";
  const std::string libraries = "(" + components + "|cudart|npp|nvshmem|nvvm|" + separate_library_pattern() + ")";
  const std::string files =
      "(lib" + libraries + R"([\w-]{0,30}(\.so[\d.]*|[\d.]*\.dylib)|)" + libraries + R"(\w{0,30}\.dll))";
  const std::string word_goes_on =
      R"([_/-]|[\w.]{0,30}\.(so|dll|py|cu|cpp|h)|\d+_|(kernel|backend|plugin|symbol|algo|engine))";
  std::vector<Rule> rules;
  for (const Subject& subject : std::vector<Subject>{
           {code::nvcc_not_found, "(nvcc|CUDA(toolkit|compiler|SDK|installation|path|,which is required))",
            R"([_/-]|headers|\(missing:)"},
           {code::toolkit_incomplete, "(ptxas|nvlink|fatbinary|cicc|libdevice)",
            "[_/]|(bridge|device|connection|peer)"},
           {code::cuda_headers_not_found, "CUDA(toolkit|runtime)?(headers|includes)", "[_/]"},

           {code::math_libs_not_found, components, word_goes_on},
           {code::libcuda_not_linkable, R"(libcuda\.so)", R"(\.1)"},
           {code::runtime_lib_not_found, "(" + files + "|CUDA runtime library)", "/"},
           {code::driver_too_old, R"((CUDA driver|NVIDIA driver|nvcuda\.dll|libcuda\.so\.1))",
            "(api|function|entry|symbol)"},
       }) {
    add_not_found(subject, rules);
  }
  for (const LibraryKind* kind : separate_libraries())
    add_not_found({kind->not_found_code(), kind->name, word_goes_on}, rules);
  add_not_loaded(code::runtime_lib_not_found, files, components, rules);
  add_not_loaded(code::driver_too_old, R"((nvcuda\.dll|libcuda\.so\.1))", "CUDA driver", rules);
  return rules;
}

}  // namespace cudapick
