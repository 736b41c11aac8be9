#include "cli/console.hpp"

#include <array>
#include <cstdio>
#include <cstring>

#include "model/names.hpp"
#include "os/windows/program.hpp"

namespace cudapick::cli {
namespace {

bool write_stream(std::FILE* stream, std::string_view text) {
  if constexpr (k_on_windows) return windows::write_stream(stream, text);
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

void write_errors(std::string_view text) { write_stream(stderr, text); }

}  // namespace

void Console::configure(const std::string& color, bool quiet) {
  const Environment environment = process_environment();
  const auto is_set = [&](const char* name) { return !value_of(environment, name).empty(); };
  const auto is_capable = [&](Stream stream) { return is_terminal(stream) && value_of(environment, "TERM") != "dumb"; };
  const auto wants_color = [&](Stream stream) {
    if (color == "always" || color == "never") return color == "always";
    return !is_set("NO_COLOR") && (is_set("FORCE_COLOR") || is_capable(stream));
  };
  m_color_output = wants_color(Stream::output);
  m_color_errors = wants_color(Stream::errors);
  m_quiet = quiet;
  m_shows_progress = !quiet && is_capable(Stream::errors);
}

std::string Console::printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, '?');
  return result;
}

std::string Console::paint(Stream stream, Style style, std::string_view text) const {
  constexpr std::array k_codes = {"1", "2", "1;32", "1;33", "1;31", "1;36"};
  const bool has_color = stream == Stream::output ? m_color_output : m_color_errors;
  return has_color ? formatted("\033[{}m{}\033[0m", k_codes.at(static_cast<size_t>(style)), printable(text))
                   : printable(text);
}

void Console::answer(std::string_view text) {
  end_progress();
  if (write_stream(stdout, text)) return;
  throw Error::cannot_write(formatted("cannot write the answer: {}", std::strerror(errno)), "");
}

void Console::say(std::string_view line) {
  end_progress();
  if (!m_quiet) write_errors(formatted("{}\n", line));
}

void Console::progress(const std::string& text) {
  if (!m_shows_progress) return;
  write_errors("\r\033[K" + paint(Stream::errors, Style::dim, text + "..."));
  m_progress_is_up = true;
}

void Console::end_progress() {
  if (m_progress_is_up) write_errors("\r\033[K");
  m_progress_is_up = false;
}

std::string Console::describe(const Finding& finding, Stream stream) const {
  const bool is_error = finding.severity == Severity::error;
  constexpr std::array k_styles = {Style::note, Style::warning, Style::error};
  const std::string label = formatted("{}[{}]", name_of(finding.severity), finding.code);
  std::string text = formatted("{}: {}\n", paint(stream, k_styles.at(static_cast<size_t>(finding.severity)), label),
                               is_error ? paint(stream, Style::bold, finding.message) : printable(finding.message));
  for (const std::string& line : finding.details) text += formatted("  {}\n", printable(line));
  if (!finding.remedy.empty())
    text += formatted("{}: {}\n", paint(stream, Style::note, "help"), printable(finding.remedy));
  return text;
}

void Console::report(const std::vector<Finding>& findings) {
  end_progress();
  for (const bool errors : {false, true}) {
    for (const Finding& finding : findings) {
      if ((finding.severity == Severity::error) == errors && (errors || !m_quiet))
        write_errors(describe(finding, Stream::errors));
    }
  }
}

}  // namespace cudapick::cli
