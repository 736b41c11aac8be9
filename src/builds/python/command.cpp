#include "builds/python/command.hpp"

#include <map>

#include "util/pattern.hpp"

namespace cudapick {
namespace {

/// Of pip, uv and build together. A value that is taken for an operand does little harm, so rare ones are left out.
bool python_option_takes_value(const std::string& name) {
  static const Strings k_names = split(
      "abi allow-insecure-host bounds branch build-constraint build-constraints cache-dir cert client-cert color "
      "config-file config-setting config-settings config-settings-package constraint constraints default-index dest "
      "directory editable env-file exclude-newer exclude-newer-package exists-action extra extra-index-url find-links "
      "fork-strategy group implementation index index-strategy index-url installer keyring-provider link-mode log "
      "marker "
      "no-binary no-binary-package no-build-isolation-package no-build-package no-extra no-group no-install-package "
      "only-binary only-group optional out-dir outdir output-format override overrides package platform prefix "
      "prerelease "
      "progress-bar project proxy python python-platform python-version refresh-package reinstall-package report "
      "requirement requirements resolution retries rev root root-user-action src tag target timeout torch-backend "
      "trusted-host upgrade-package upgrade-strategy use-deprecated use-feature wheel-dir with with-editable "
      "with-requirements",
      " ");
  return has(k_names, name);
}

std::string long_python_option(PythonTool tool, char letter) {
  static const std::map<char, std::string> k_shared = {
      {'r', "requirement"}, {'c', "constraint"},      {'e', "editable"},        {'t', "target"},
      {'i', "index-url"},   {'f', "find-links"},      {'o', "out-dir"},         {'C', "config-settings"},
      {'p', "python"},      {'P', "upgrade-package"}, {'b', "build-constraint"}};
  if (letter == 'n') return tool == PythonTool::build ? "no-isolation" : "no-cache";
  if (letter == 'w' && tool != PythonTool::build) return tool == PythonTool::uv ? "with" : "wheel-dir";
  if (letter == 'd' && tool == PythonTool::pip) return "dest";
  const auto found = k_shared.find(letter);
  return found == k_shared.end() ? std::string(1, letter) : found->second;
}

PythonTool python_tool_named(const std::string& program) {
  static const Pattern k_name(R"((python|pip|uv)(?:[\d.]*t?)(?:\.exe)?)");
  const auto name = k_name.match(lowercase(Path(program).filename().string()));
  if (!name) return PythonTool::none;
  if (name->front() == "python") return PythonTool::python;
  return name->front() == "pip" ? PythonTool::pip : PythonTool::uv;
}

class PythonCommandReader {
 public:
  explicit PythonCommandReader(const Strings& words) : m_words(words) {}

  PythonCommand read() {
    skip_wrappers();
    if (!has_more()) return {};
    m_command.program = m_words[m_next++];
    m_command.tool = python_tool_named(m_command.program);
    if (m_command.tool == PythonTool::python) read_module();
    if (m_command.tool == PythonTool::none || m_command.tool == PythonTool::python) return m_command;
    if (m_command.tool == PythonTool::build) m_command.job = PythonJob::build;
    while (has_more()) {
      const std::string& word = m_words[m_next++];
      if (word == "--") continue;
      if (word.starts_with("--")) {
        read_long_option(word.substr(2));
      } else if (word.starts_with('-') && word.size() > 1) {
        read_short_options(word);
      } else if (m_command.job == PythonJob::run) {
        // The rest is the command's own.
        break;
      } else {
        read_operand(word);
      }
    }
    return m_command;
  }

 private:
  [[nodiscard]] bool has_more() const { return m_next < m_words.size(); }

  void skip_wrappers() {
    static const Pattern k_wrapper(R"((.*/)?(env|nice|time|nohup)|\w+=.*)");
    while (has_more() && k_wrapper.matches(m_words[m_next])) ++m_next;
  }

  void read_module() {
    static const Pattern k_module_flag(R"(-[A-Za-z]*?m(.*))");
    while (has_more() && m_words[m_next].starts_with('-') && m_words[m_next] != "-c") {
      const std::string& word = m_words[m_next++];
      if (word == "-W" || word == "-X") ++m_next;
      const auto flag = word.starts_with("-W") || word.starts_with("-X") ? std::nullopt : k_module_flag.match(word);
      if (!flag) continue;
      std::string module = flag->front();
      if (module.empty() && has_more()) module = m_words[m_next++];
      if (module == "pip") m_command.tool = PythonTool::pip;
      if (module == "uv") m_command.tool = PythonTool::uv;
      if (module == "build") m_command.tool = PythonTool::build;
      return;
    }
  }

  void add_option(const std::string& name, std::optional<std::string> value) {
    // `uv add --editable` takes none.
    const bool takes_value = python_option_takes_value(name) && (name != "editable" || !m_command.uses_lock());
    if (!value && takes_value && has_more()) value = m_words[m_next++];
    m_command.options.push_back({name, value.value_or(""), m_next - 1});
  }

  void read_long_option(const std::string& text) {
    const size_t sign = text.find('=');
    add_option(text.substr(0, sign), sign == std::string::npos ? std::nullopt : std::optional(text.substr(sign + 1)));
  }

  /// `-qq`, `-Ur FILE`, `-p3.12`
  void read_short_options(const std::string& word) {
    for (size_t at = 1; at < word.size(); ++at) {
      const std::string name = long_python_option(m_command.tool, word[at]);
      if (python_option_takes_value(name) && at + 1 < word.size())
        return add_option(name, word.substr(at + (word[at + 1] == '=' ? 2 : 1)));
      add_option(name, std::nullopt);
    }
  }

  void read_operand(const std::string& word) {
    static const std::map<std::string, PythonJob> k_jobs = {
        {"pip install", PythonJob::install}, {"pip wheel", PythonJob::build}, {"pip sync", PythonJob::install},
        {"build", PythonJob::build},         {"sync", PythonJob::sync},       {"add", PythonJob::sync},
        {"remove", PythonJob::sync},         {"run", PythonJob::run}};
    if (m_has_job || m_command.tool == PythonTool::build) return m_command.operands.push_back(word);
    if (word == "pip" && !m_is_uv_pip) {
      m_is_uv_pip = true;
      return;
    }
    m_has_job = true;
    m_command.manages_cache = word == "cache";
    const auto job = k_jobs.find(m_is_uv_pip || m_command.tool == PythonTool::pip ? "pip " + word : word);
    if (job != k_jobs.end()) m_command.job = job->second;
  }

  const Strings& m_words;
  size_t m_next = 0;
  bool m_is_uv_pip = false;
  bool m_has_job = false;
  PythonCommand m_command;
};

}  // namespace

Strings PythonCommand::values(std::string_view option) const {
  return mapped(filtered(options, [&](const PythonOption& one) { return one.name == option; }), &PythonOption::value);
}

PythonCommand parse_python_command(const Strings& words) { return PythonCommandReader(words).read(); }

}  // namespace cudapick
