#include "steer/gnu_arguments.hpp"

#include <array>
#include <map>

namespace cudapick {
namespace {

using namespace std::string_view_literals;

Argument with_next_word(std::string_view option, const Strings& words, size_t index) {
  if (index + 1 == words.size()) return {std::string(option), "", index, index};
  return {std::string(option), words[index + 1], index, index + 1};
}

Argument take_compiler_argument(const Strings& words, size_t index) {
  // These have their value in the same word or in the next. A longer name stands before one that it starts with.
  constexpr std::array k_joinable = {"-I"sv,  "-isystem"sv, "-iquote"sv, "-idirafter"sv, "-include"sv, "-imacros"sv,
                                     "-L"sv,  "-l"sv,       "-o"sv,      "-x"sv,         "-D"sv,       "-U"sv,
                                     "-MF"sv, "-MT"sv,      "-MQ"sv,     "-B"sv,         "-isysroot"sv};
  constexpr std::array k_separate = {
      "-Xlinker"sv, "-Xassembler"sv, "-Xpreprocessor"sv, "-Xclang"sv,  "-include-pch"sv, "-target"sv, "-mllvm"sv,
      "--param"sv,  "--sysroot"sv,   "-dumpbase"sv,      "-dumpdir"sv, "-T"sv,           "-u"sv,      "-z"sv,
      "-e"sv};
  constexpr std::array k_prefixes = {"-Wl,"sv,   "-Wp,"sv,         "-std="sv,
                                     "--std="sv, "--cuda-path="sv, "--include-directory="sv};
  const std::string& word = words[index];
  if (!word.starts_with('-') || word == "-") return {"", word, index, index};
  if (has(k_separate, word) || has(k_joinable, word)) return with_next_word(word, words, index);
  for (const std::string_view option : k_joinable) {
    if (word.starts_with(option)) return {std::string(option), word.substr(option.size()), index, index};
  }
  for (const std::string_view option : k_prefixes) {
    if (word.starts_with(option)) return {std::string(option), word.substr(option.size()), index, index};
  }
  return {word, "", index, index};
}

Argument take_linker_argument(const Strings& words, size_t index) {
  static const std::map<std::string_view, std::string_view> k_synonyms = {{"-library", "-l"},
                                                                          {"-library-path", "-L"},
                                                                          {"-output", "-o"},
                                                                          {"-R", "-rpath"},
                                                                          {"-h", "-soname"},
                                                                          {"-relocatable", "-r"},
                                                                          {"-dn", "-Bstatic"},
                                                                          {"-static", "-Bstatic"},
                                                                          {"-dy", "-Bdynamic"},
                                                                          {"-non_shared", "-Bstatic"},
                                                                          {"-call_shared", "-Bdynamic"}};
  constexpr std::array k_with_value = {"-l"sv,
                                       "-L"sv,
                                       "-o"sv,
                                       "-rpath"sv,
                                       "-rpath-link"sv,
                                       "-soname"sv,
                                       "-plugin"sv,
                                       "-m"sv,
                                       "-z"sv,
                                       "-T"sv,
                                       "-u"sv,
                                       "-e"sv,
                                       "-Map"sv,
                                       "-flavor"sv,
                                       "-dynamic-linker"sv,
                                       "-version-script"sv,
                                       "-dependency-file"sv};
  std::string_view word = words[index];
  if (!word.starts_with('-') || word == "-") return {"", words[index], index, index};
  const bool is_long = word.starts_with("--");
  if (is_long) word.remove_prefix(1);
  const size_t equals = word.find('=');
  std::string_view name = word.substr(0, equals);
  if (const auto synonym = k_synonyms.find(name); synonym != k_synonyms.end()) name = synonym->second;
  if (has(k_with_value, name)) {
    if (equals == std::string::npos) return with_next_word(name, words, index);
    return {std::string(name), std::string(word.substr(equals + 1)), index, index};
  }
  if (!is_long && contains("lLo", word.substr(1, 1)))
    return {std::string(word.substr(0, 2)), std::string(word.substr(2)), index, index};
  return {std::string(name), "", index, index};
}

std::vector<Argument> all_arguments(const Strings& words, Argument (*take)(const Strings&, size_t)) {
  std::vector<Argument> arguments;
  for (size_t index = 0; index < words.size(); index = arguments.back().last + 1)
    arguments.push_back(take(words, index));
  return arguments;
}

}  // namespace

std::vector<Argument> compiler_arguments(const Strings& words) { return all_arguments(words, take_compiler_argument); }

std::vector<Argument> linker_arguments(const Strings& words) { return all_arguments(words, take_linker_argument); }

}  // namespace cudapick
