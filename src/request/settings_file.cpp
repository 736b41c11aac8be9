#include "request/settings_file.hpp"

#include <set>

#include "os/user_text.hpp"
#include "request/keys.hpp"
#include "request/needs.hpp"
#include "request/toml.hpp"

namespace cudapick {
namespace {

constexpr size_t k_size_limit = 1 << 20;
constexpr std::string_view k_python_file_name = "pyproject.toml";

class SettingsReader {
 public:
  SettingsReader(Path file, const std::string& text)
      : m_file(std::move(file)), m_text(in_ascii(text)), m_lines(split_exactly(m_text, '\n')) {}

  /// Nothing for a pyproject.toml that has no table of ours.
  std::optional<SettingsFile> read() {
    const bool is_shared = m_file.filename() == k_python_file_name;
    // Another tool's file is not ours to refuse, unless it plainly holds settings for us.
    const std::string lower = lowercase(m_text);
    if (is_shared && !contains(lower, "cudapick")) return std::nullopt;
    const auto document = parsed(!is_shared || contains(lower, "tool.cudapick"));
    if (!document) return std::nullopt;
    m_result.path = m_file;
    if (!is_shared) {
      add_table(*document, true);
      return m_result;
    }
    const toml::table* tools = (*document)["tool"].as_table();
    return tools != nullptr && add_own_table(*tools) ? std::optional(m_result) : std::nullopt;
  }

 private:
  [[noreturn]] void refuse(const toml::source_region& place, const std::string& problem,
                           const std::string& remedy) const {
    throw Error::bad_input(formatted("{}:{}: {}", m_file, place.begin.line, problem), remedy);
  }

  [[nodiscard]] std::optional<toml::table> parsed(bool must_parse) const {
    if (has_overlong_key(m_text)) {
      throw Error::bad_input(formatted("{} has a key of more than 32 parts", m_file),
                             "check that it is the right file");
    }
    try {
      return toml::parse(m_text);
    } catch (const toml::parse_error& error) {
      if (!must_parse) return std::nullopt;
      refuse(error.source(), "this is not TOML: " + replaced(error.description(), "'%'", "a special character"),
             syntax_remedy(error.source().begin.line));
    }
  }

  [[nodiscard]] std::string syntax_remedy(size_t line_number) const {
    const std::string line = from_ascii(line_number - 1 < m_lines.size() ? trimmed(m_lines[line_number - 1]) : "");
    if (contains(line, "\r")) return "its lines end in a bare carriage return; save it with LF or CRLF line ends";
    if (contains(line, "\xC2\xA0")) return "the line holds a no-break space; type an ordinary one";
    if (line.starts_with("```")) return "take out the Markdown fence";
    if (line.starts_with("<<<<<<<")) return "resolve the merge conflict";
    return R"(write one `key = "value"` to a line, with straight quotes: `cuda = "12.4.131"`, `with = ["nccl"]`)";
  }

  bool add_own_table(const toml::table& parent) {
    bool found = false;
    for (const auto& [key, node] : parent) {
      if (lowercase(key.str()) != "cudapick") continue;
      if (!node.is_table())
        refuse(key.source(), "`cudapick` must be a table", "write `[tool.cudapick]` above its keys");
      add_table(*node.as_table(), false);
      found = true;
    }
    return found;
  }

  /// A table that was copied from pyproject.toml with its heading is read too.
  void add_table(const toml::table& table, bool is_top) {
    if (is_top) add_own_table(table);
    for (const auto& [key, node] : table) {
      const std::string name = lowercase(trimmed(from_ascii(key.str())));
      const bool is_heading = name == "cudapick" || (name == "tool" && node.is_table());
      if (!is_top || !is_heading) {
        add_setting(name, key.source(), node);
      } else if (name == "tool" && !add_own_table(*node.as_table())) {
        refuse(key.source(), "this table is not `[tool.cudapick]`", "put the keys at the top, without a heading");
      }
    }
  }

  void add_setting(const std::string& key, const toml::source_region& place, const toml::node& node) {
    const Strings keys = mapped(request_keys(), &RequestKey::name);
    if (!has(keys, key)) {
      refuse(place, formatted("there is no key named `{}`", key), remedy_for_slip(key, keys));
    }
    if (!m_keys.insert(key).second) refuse(place, formatted("`{}` is given twice", key), "keep one of them");
    Strings values;
    if (const toml::array* list = node.as_array(); list != nullptr && (is_list_key(key) || list->size() == 1)) {
      for (const toml::node& item : *list) values.push_back(text_of(key, item));
    } else {
      values.push_back(text_of(key, node));
    }
    std::erase(values, "");
    if (values.empty()) return;
    const Setting setting{
        key, joined(values, ","), {Rank::project_file, 0, formatted("{}: {}", m_file.filename(), key)}};
    check(setting, place);
    m_result.settings.push_back(setting);
  }

  void check(Setting setting, const toml::source_region& place) const {
    setting.origin.source = formatted("{}:{}: {}", m_file, place.begin.line, setting.key);
    if (setting.key == "cuda" && !parse_toolkit_demand(setting)) {
      refuse_setting(setting, "this file holds requirements, never paths",
                     "write 12.4 or \">=12.2,<13\"; a folder belongs in --cuda or CUDAPICK_CUDA");
    }
    if (setting.key == "host" && !parse_host_demand(setting)) {
      refuse_setting(setting, "this file holds requirements, never programs",
                     "write gcc, gcc-12, \"gcc<14\", clang or msvc; a program belongs in --host or CUDAPICK_HOST");
    }
    if (setting.key == "compiler" && lowercase(setting.value) != "nvcc" && !parse_host_demand(setting)) {
      refuse_setting(setting, "this file holds requirements, never programs",
                     "write nvcc, clang or clang-19; a program belongs in --compiler or CUDAPICK_COMPILER");
    }
    if (setting.key == "locked") is_switched_on(setting);
    parse_needs({{setting}});
  }

  [[nodiscard]] std::string text_of(const std::string& key, const toml::node& node) const {
    if (const auto* text = node.as_string()) return cleaned(from_ascii(text->get()));
    if (const auto* number = node.as_integer()) return std::to_string(number->get());
    if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
    if (const auto* table = node.as_table(); table != nullptr && key == "target") return as_words(*table);
    if (node.is_floating_point()) return as_written(node.source().begin);
    refuse(node.source(), formatted("`{}` takes {}", key, is_list_key(key) ? "a list of plain values" : "one value"),
           R"(write `cuda = ">=12.2,<13"`, `host = "gcc-12"` or `with = ["cudnn>=9", "nccl"]`)");
  }

  /// `arch=80 arch=90 driver=12.2` for `{arch = [80, 90], driver = "12.2"}`
  [[nodiscard]] std::string as_words(const toml::table& table) const {
    Strings words;
    for (const auto& [key, node] : table) {
      const std::string name = from_ascii(key.str());
      const auto add = [&](const toml::node& value) {
        for (const std::string& piece : split(text_of(name, value), ",; ")) words.push_back(name + "=" + piece);
      };
      if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) add(item);
      } else {
        add(node);
      }
    }
    return joined(words, " ");
  }

  /// As a number, 12.10 would be 12.1.
  [[nodiscard]] std::string as_written(toml::source_position position) const {
    const std::string& line = m_lines.at(position.line - 1);
    const size_t start = position.column - 1;
    return line.substr(start, line.find_first_of(" \t\r,]}#", start) - start);
  }

  Path m_file;
  std::string m_text;
  Strings m_lines;
  SettingsFile m_result;
  std::set<std::string> m_keys;
};

std::optional<SettingsFile> read_if_ours(const Path& file) {
  return SettingsReader(file, read_user_text(file, k_size_limit)).read();
}

/// A pyproject.toml is another tool's file, and may be another account's. Its size or mode is then no fault.
bool may_concern_us(const Path& file) {
  constexpr uint64_t k_most_scanned = 64 << 20;
  bool is_mentioned = false;
  const uint64_t size = file_status(file).size;
  const char* const mark = size > k_size_limit ? "tool.cudapick" : "cudapick";
  scan_file(file, 0, std::min(size, k_most_scanned), [&](std::string_view piece) {
    // Without the zeros of UTF-16.
    is_mentioned = contains(lowercase(replaced(piece, std::string_view("\0", 1), "")), mark);
    return is_mentioned;
  });
  return is_mentioned;
}

}  // namespace

SettingsFile read_settings_file(const Path& file) { return read_if_ours(file).value_or(SettingsFile{file}); }

std::optional<SettingsFile> find_project_file(const Path& folder) {
  for (const Path& place : folders_upwards(folder)) {
    for (const std::string_view name : {k_project_file_name, k_python_file_name}) {
      if (file_status(place / name).type != FileType::file) continue;
      if (name == k_python_file_name && !may_concern_us(place / name)) continue;
      if (auto found = read_if_ours(place / name)) return found;
    }
  }
  return std::nullopt;
}

std::vector<Path> folders_upwards(const Path& folder) {
  if (folder.empty()) return {};
  std::vector<Path> folders = {folder};
  while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
  return folders;
}

}  // namespace cudapick
