#include "steer/command_line.hpp"

#include "steer/gnu_arguments.hpp"

namespace cudapick {
namespace {

/// Past these a response file is left for the tool to read or refuse.
constexpr int k_deepest_response_file = 8;
constexpr size_t k_most_response_files = 256;

std::vector<Argument> response_file_names(Dialect dialect, const Strings& words) {
  if (dialect == Dialect::nvcc) return nvcc_arguments(words);
  std::vector<Argument> arguments;
  for (size_t index = 0; index < words.size(); ++index) {
    const bool names_file = words[index].starts_with('@');
    arguments.push_back({names_file ? "-optf" : "", names_file ? words[index].substr(1) : "", index, index});
  }
  return arguments;
}

}  // namespace

CommandLine::CommandLine(Platform& platform, Dialect dialect, Strings given, Path folder)
    : m_platform(platform), m_dialect(dialect), m_given(std::move(given)), m_folder(std::move(folder)) {
  read_words(m_given, 0);
  if (dialect == Dialect::nvcc) m_arguments = nvcc_arguments(m_words);
  if (dialect == Dialect::compiler) m_arguments = compiler_arguments(m_words);
  if (dialect == Dialect::linker) m_arguments = linker_arguments(m_words);
}

void CommandLine::read_words(const Strings& words, int depth) {
  for (const Argument& argument : response_file_names(m_dialect, words)) {
    const size_t start = m_words.size();
    std::optional<std::string> text;
    if (argument.option == "-optf" && depth < k_deepest_response_file && m_files_read < k_most_response_files) {
      text = "";
      for (const std::string& name : m_dialect == Dialect::nvcc ? nvcc_list(argument.value) : Strings{argument.value}) {
        const auto part =
            ++m_files_read > k_most_response_files ? std::nullopt : m_platform.read(absolute(name), 256 << 20);
        text = text && part ? std::optional(*text + "\n" + *part) : std::nullopt;
      }
    }
    if (text) {
      read_words(shell_words(*text), depth + 1);
    } else {
      for (size_t index = argument.first; index <= argument.last; ++index) m_words.push_back(words[index]);
    }
    if (depth == 0) m_spans.push_back({argument.first, argument.last, start, m_words.size()});
  }
}

bool CommandLine::has(std::initializer_list<std::string_view> options) const {
  return std::ranges::any_of(m_arguments, [&](const Argument& one) { return cudapick::has(options, one.option); });
}

std::string CommandLine::value(std::string_view option) const {
  const auto found = std::ranges::find(m_arguments.rbegin(), m_arguments.rend(), option, &Argument::option);
  return found == m_arguments.rend() ? "" : found->value;
}

void CommandLine::replace(const Argument& argument, std::string_view piece, std::string_view replacement) {
  std::string& word = m_words[argument.last];
  const size_t at = word.rfind(piece);
  if (at == std::string::npos) return;
  word.replace(at, piece.size(), replacement);
  m_edits.try_emplace(argument.last);
}

void CommandLine::remove(const Argument& argument) {
  for (size_t index = argument.first; index <= argument.last; ++index) m_edits[index].is_removed = true;
}

void CommandLine::insert_before(const Argument& argument, const Strings& words) {
  append(m_edits[argument.first].before, words);
}

Strings CommandLine::result() const {
  Strings words = m_first;
  for (const Span& span : m_spans) {
    const auto edit = m_edits.lower_bound(span.start);
    if (edit == m_edits.end() || edit->first >= span.end) {
      for (size_t index = span.first; index <= span.last; ++index) words.push_back(m_given[index]);
      continue;
    }
    for (size_t index = span.start; index < span.end; ++index) {
      const auto found = m_edits.find(index);
      if (found != m_edits.end()) append(words, found->second.before);
      if (found == m_edits.end() || !found->second.is_removed) words.push_back(m_words[index]);
    }
  }
  append(words, m_last);
  return words;
}

}  // namespace cudapick
