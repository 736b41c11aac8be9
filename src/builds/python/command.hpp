#pragma once

#include "util/text.hpp"

// What a command line of Python's, pip's or uv's asks for. No I/O.
namespace cudapick {

enum class PythonTool { none, python, pip, uv, build };

enum class PythonJob {
  other,
  /// `pip install`, `uv pip install` and `uv pip sync`
  install,
  /// `pip wheel`, `uv build` and `python -m build`
  build,
  /// `uv sync`, `uv add` and `uv remove`, which install what uv.lock lists.
  sync,
  /// `uv run`, which does so too, and then runs a command.
  run,
};

struct PythonOption {
  /// Its long name, without the dashes.
  std::string name;
  std::string value;
  /// The word that ends in its value.
  size_t position = 0;
};

struct PythonCommand {
  PythonTool tool = PythonTool::none;
  PythonJob job = PythonJob::other;
  /// As it was typed.
  std::string program;
  /// `pip cache` or `uv cache`
  bool manages_cache = false;
  std::vector<PythonOption> options;
  Strings operands;

  [[nodiscard]] Strings values(std::string_view option) const;
  [[nodiscard]] bool has(std::string_view option) const { return !values(option).empty(); }
  /// The last one; empty when there is none.
  [[nodiscard]] std::string value(std::string_view option) const { return has(option) ? values(option).back() : ""; }
  [[nodiscard]] bool uses_lock() const { return job == PythonJob::sync || job == PythonJob::run; }
};

PythonCommand parse_python_command(const Strings& words);

}  // namespace cudapick
