#include "builds/cmake/system.hpp"
#include "os/files.hpp"

namespace cudapick {
namespace {

/// A command's words, with those of its response files.
Strings expanded_words(const std::string& line, const Path& working_folder) {
  Strings words;
  for (const std::string& word : shell_words(line)) {
    if (word.starts_with('@')) {
      append(words, shell_words(read_file(working_folder / word.substr(1)).value_or("")));
    } else {
      words.push_back(word);
    }
  }
  return words;
}

/// A linker names it after `-o`, and an archiver after its letters.
std::string take_output(Strings& words) {
  auto output = std::ranges::find(words, "-o");
  if (output == words.end() && words.size() > 3) output = words.begin() + 1;
  if (output == words.end() || output + 1 == words.end()) return "";
  std::string name = std::move(output[1]);
  words.erase(output, output + 2);
  return name;
}

}  // namespace

BuildGraph read_makefile_graph(const Path& folder) {
  BuildGraph graph;
  for (const Path target : lines_of(read_file(folder / "CMakeFiles/TargetDirectories.txt").value_or(""))) {
    const Path working_folder = target.parent_path().parent_path();
    for (const std::string& line : lines_of(read_file(target / "link.txt").value_or(""))) {
      Strings words = expanded_words(line, working_folder);
      if (words.size() > 3 && words[1] == "__link") words.erase(words.begin(), words.begin() + 3);
      const std::string output = take_output(words);
      if (output.empty()) continue;
      BuildStep& step = graph[(working_folder / output).lexically_normal().generic_string()];
      add_link_words(step, words, working_folder);
      for (const std::string& input : step.inputs) {
        if (is_object_name(input)) graph[input];
      }
    }
  }
  return graph;
}

}  // namespace cudapick
