#pragma once

#include "cudapick/types.hpp"
#include "util/text.hpp"

namespace cudapick {

/// Code in a `windows` folder is compiled only for Windows, and is called under `if constexpr (k_on_windows)`.
#ifdef _WIN32
inline constexpr bool k_on_windows = true;
#else
inline constexpr bool k_on_windows = false;
#endif
inline constexpr char k_path_separator = k_on_windows ? ';' : ':';

/// A program's file: `nvcc`, or `nvcc.exe` on Windows.
inline Path program_file(Path name) { return k_on_windows ? name.concat(".exe").make_preferred() : name; }

Environment process_environment();
/// Empty when it is not set.
std::string value_of(const Environment& environment, const std::string& name);
Path own_program();
std::string host_name();
/// `x86_64`, `aarch64`
std::string processor_name();
/// `x86_64-linux-gnu`
std::string multiarch_name();

enum class Stream { input, output, errors };
bool is_terminal(Stream stream);

/// A shared library loaded into this process for good. Only child processes that exist for the purpose do this.
class LoadedLibrary {
 public:
  /// Throws an Error with the loader's message.
  explicit LoadedLibrary(const Path& file);

  template <class Function>
  [[nodiscard]] Function* function(const std::string& name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  [[nodiscard]] void* symbol(const std::string& name) const;

  void* m_handle = nullptr;
};

}  // namespace cudapick
