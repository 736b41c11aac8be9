#include "builds/graph/build_graph.hpp"

#include "catalog/file_names.hpp"

namespace cudapick {

bool is_object_name(std::string_view path) { return path.ends_with(".o") || path.ends_with(".obj"); }

bool is_library_name(std::string_view path) {
  const size_t versioned = path.rfind(".so.");
  return path.ends_with(".so") || path.ends_with(".a") || path.ends_with(".lib") ||
         (versioned != std::string_view::npos &&
          path.find_first_not_of("0123456789.", versioned + 4) == std::string_view::npos);
}

void add_link_words(BuildStep& step, const Strings& typed, const Path& prefix) {
  Strings words;
  for (const std::string& word : typed) {
    const bool is_for_linker = word.starts_with("-Wl,") || word.starts_with("-Xlinker=");
    is_for_linker ? append(words, split(word.substr(word[1] == 'W' ? 4 : 9), ",")) : words.push_back(word);
  }
  const auto placed = [&](const std::string& path) {
    return prefix.empty() || path.starts_with('/') ? path : (prefix / path).lexically_normal().generic_string();
  };
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "-o" || word == "-soname") {
      ++i;
    } else if (word.starts_with("-L")) {
      step.link_folders.push_back(placed(word == "-L" && i + 1 < words.size() ? words[++i] : word.substr(2)));
    } else if (word.starts_with("-l")) {
      if (!cuda_library_name(word.substr(2)).empty()) add_once(step.link_names, word.substr(2));
    } else if (!word.starts_with('-') && (is_object_name(word) || is_library_name(word))) {
      step.inputs.push_back(placed(word));
    }
  }
}

}  // namespace cudapick
