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
  Weight as_error = Weight::consequence;
};

void add_sentence(const Subject& subject, const std::string& message, const std::string& unless_followed,
                  std::vector<Rule>& rules) {
  for (Rule rule : error_or_remark(subject.code, message, subject.as_error)) {
    rule.unless_followed = unless_followed;
    rules.push_back(std::move(rule));
  }
}

void add_not_found(const Subject& subject, std::vector<Rule>& rules) {
  const std::string object =
      "(the|any|an?|your|suitable|valid|working|usable|supported|compatible|available|visible|NVIDIA|library|:){0,3}" +
      subject.name;
  add_sentence(subject, "<" + cannot_find_anchors() + ">" + object, object + "(" + subject.continuation + ")", rules);
  // CMake's find_library and find_path name their variable.
  rules.push_back(
      {subject.code, "<could not find>" + subject.name + R"(_\w{1,30}using the following)", Weight::consequence});
  const std::string subject_first =
      subject.name + R"((library|libraries|headers?|binary|executable|installation|ation|file|\(nvcc\)|:){0,2})" +
      "((is|was)?(required|requested|enabled),?but(it)?)?(is|was|are|were|could|can)?"
      "<not found|not be found|cannot found|not be located|not installed|not detected|not be detected|missing>";
  add_sentence(subject, subject_first, "[a-z]{0,10}(symbol|argument|support|kernel|attribute)", rules);
}

/// `No CUDA device was found`. The verb alone is too short to be an anchor.
void add_none_found(const Subject& subject, std::vector<Rule>& rules) {
  const std::string none = "no(suitable|valid|usable|supported|compatible|available|visible|NVIDIA){0,2}";
  add_sentence(subject, none + subject.name + "(is|are|was|were)?<detected|available|is found|was found|were found>",
               "memory", rules);
  add_sentence(subject,
               none + "(CUDA|GPU|-|capable|enabled|compatible){0,4}" +
                   (subject.code == code::gpus_hidden ? "<GPU found|GPUs found>" : "<driver found|drivers found>"),
               "", rules);
}

/// A build for processors alone and every fault of the driver end in these words too, so they weigh little.
void add_no_gpu(std::vector<Rule>& rules) {
  const Subject gpu{code::gpus_hidden,
                    "((CUDA|NVIDIA|GPU)(-|CUDA|capable|enabled|compatible){0,3}(device|GPU|card)|GPU)s?",
                    R"([_/-]|\w{0,20}\.(so|dll|py|cu|cpp|h)|memory|kernel|implementation|index|op)", Weight::wrapper};
  add_not_found(gpu, rules);
  add_none_found(gpu, rules);
  for (const char* message : {
           "no(valid|usable|supported|compatible|available)?(CUDA|NVIDIA|GPU)(-|capable|enabled|compatible){0,2}"
           "<device found|devices found>",
           "(CUDA|GPU)(devices?|backend)?(is|are|was)?((requested|required),?but(is)?)?<not availab|unavailable|isnt "
           "available>",
           "<requires a|requires an NVIDIA|only works on|you need a|must have "
           "a>(CUDA|NVIDIA|-|enabled|capable){0,3}GPU",
           R"(<your machine only has:>\])",
           "(CUDA|GPU)Accelerator<can not run on your system>",
           "<No CUDA runtime is found|No CUDA environment found|cannot find any torch accelerator|without a CUDA "
           "device|NVIDIA no device found>",
       }) {
    add_sentence(gpu, message, "(for|on|in)(this|the)?(op|model|layer|type)", rules);
  }
}

/// `CUDA_PATH is not set`, whichever variable the project reads.
void add_variable_unset(std::vector<Rule>& rules) {
  const std::string variable = R"(.?CUDA_?(PATH|ROOT|DIR|HOME|INSTALL_PATH|TOOLKIT_PATH|LIBRARY_PATH|INC_DIR)\}?)";
  const std::string words = "(environment|env|variable|var){0,2}";
  const Subject toolkit{code::nvcc_not_found};
  add_sentence(toolkit, variable + words + "(is|was)?<not set|not defined|must be set|needs to be set>", "", rules);
  add_sentence(toolkit, "<Please set|You need to set|You must set>(the)?" + words + variable, "", rules);
}

/// A library's bare name tells of the loader only after a verb of loading.
void add_not_loaded(Code code, const std::string& file, const std::string& name, std::vector<Rule>& rules) {
  const std::string verb_first =
      "<cannot load|could not load|unable to load|failed to load|error loading|to dynamically load|library not loaded|"
      "couldnt load|failed to open|failed to dlopen|could not open|unable to open|failed loading>"
      R"((the|dynamic|shared|library|CUDA|:){0,5}([\w@:./+-]{0,200}/)?)" +
      formatted("({}|{})", file, name);
  const std::string file_first = file + R"((-9\]|\)|=|which|is|was|could|can|that\w{1,20}depends on){0,4}[^a-z]?)" +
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
  const std::string driver_files =
      R"((nvcuda\.dll|nvml\.dll|libcuda\.so\.1|lib(nvidia-[a-z]{2,20}|nvcuvid|nvoptix)\.so[\d.]*))";
  // TensorFlow says `cuda drivers` when it misses the runtime.
  const Subject driver{code::driver_too_old, "((CUDA|NVIDIA)(GPU|display)?drivers?|" + driver_files + ")",
                       "(api|function|entry|symbol|on your machine,GPU)"};
  std::vector<Rule> rules;
  add_none_found(driver, rules);
  rules.push_back({code::nvcc_not_found, "no(CUDA|nvcc)<toolkit found|installation found|SDK found>", Weight::wrapper,
                   "--.{0,10}"});
  add_no_gpu(rules);
  add_variable_unset(rules);
  for (const Subject& subject : std::vector<Subject>{
           {code::nvcc_not_found,
            "(nvcc|CUDA(toolkit|compiler|SDK|install|(lib64|include|home)?path|root|directory|,which is required))",
            R"([_/-]|headers|\(missing:)"},
           {code::toolkit_incomplete, "(ptxas|nvlink|fatbinary|cicc|libdevice)",
            "[_/]|(bridge|device|connection|peer)"},
           {code::cuda_headers_not_found, "CUDA(toolkit|runtime)?(headers|includes)", "[_/]"},

           {code::math_libs_not_found, components, word_goes_on},
           {code::libcuda_not_linkable, R"(libcuda\.so)", R"(\.1)"},
           {code::runtime_lib_not_found,
            "(" + files + "|(appropriate)?CUDA runtime(library| to use)|CUDA dependencies)", "/"},
           driver,
       }) {
    add_not_found(subject, rules);
  }
  for (const LibraryKind* kind : separate_libraries())
    add_not_found({kind->not_found_code(), kind->name, word_goes_on}, rules);
  add_not_loaded(code::runtime_lib_not_found, files, "(" + components + "|cuDNN)", rules);
  add_not_loaded(code::driver_too_old, driver_files, "(CUDA driver|NVML)", rules);
  return rules;
}

}  // namespace cudapick
