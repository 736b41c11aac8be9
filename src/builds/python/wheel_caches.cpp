#include "builds/python/wheel_caches.hpp"

#include "machine/typed_path.hpp"
#include "os/system.hpp"

namespace cudapick {
namespace {

constexpr std::string_view k_own_cache_start = "cudapick-";

/// uv keeps built wheels in `sdists`, and in the environments that it made from them.
bool holds_downloads(PythonTool tool, const std::string& name) {
  if (tool == PythonTool::pip) return name.starts_with("http");
  for (const char* start : {"sdists-", "built-wheels-", "builds-", "environments-"}) {
    if (name.starts_with(start)) return false;
  }
  return name == ".lock" || (contains(name, "-v") && !name.starts_with('.'));
}

Path default_cache(Machine& machine, const char* tool) {
  const Path named = machine.variable("XDG_CACHE_HOME");
  return (named.is_absolute() ? named : machine.home() / ".cache") / tool;
}

/// Empty when the cache is turned off.
Path users_cache(Machine& machine, PythonTool tool, const PythonCommand& command,
                 const std::optional<PythonEnvironment>& python) {
  const bool is_own_tool = command.tool == tool;
  if (is_own_tool && (command.has("no-cache-dir") || command.has("no-cache"))) return {};
  std::string named = is_own_tool ? command.value("cache-dir") : "";
  if (tool == PythonTool::pip) {
    // Any value turns it off, `false` too.
    if (named.empty() && pip_setting(machine, python, "no-cache-dir")) return {};
    if (named.empty()) named = pip_setting(machine, python, "cache-dir").value_or("");
    if (named.starts_with('~')) return typed_paths(machine, named).at(0);
    return named.empty() ? default_cache(machine, "pip") : tidy_path(named);
  }
  const PythonProject settings = uv_settings(machine, is_own_tool ? command : PythonCommand{});
  if (settings.has_no_cache || means_yes(machine.variable("UV_NO_CACHE"))) return {};
  if (named.empty()) named = machine.variable("UV_CACHE_DIR");
  if (named.empty()) named = settings.cache_dir;
  return named.empty() ? default_cache(machine, "uv") : tidy_path(working_folder(machine, command) / named);
}

}  // namespace

std::vector<WheelCache> wheel_caches(Machine& machine, const PythonCommand& command,
                                     const std::optional<PythonEnvironment>& python, const std::string& identity) {
  // On Windows few accounts may make links, and all would be downloaded again.
  if (k_on_windows || command.manages_cache) return {};
  std::vector<WheelCache> caches;
  for (const PythonTool tool : {PythonTool::pip, PythonTool::uv}) {
    Path users = users_cache(machine, tool, command, python);
    // Under another `run`, it is one of ours already.
    if (users.filename().string().starts_with(k_own_cache_start) && machine.is_file(users / "cudapick.txt"))
      users = tool == PythonTool::pip ? users.parent_path().parent_path() : users.parent_path();
    const bool will_build = command.tool == tool && command.job != PythonJob::other;
    if (!users.is_absolute() || (!will_build && !machine.is_folder(users))) continue;
    // In these places `pip cache purge` and `uv cache clean` reach it.
    const Path parent = tool == PythonTool::pip ? users / "wheels" : users;
    caches.push_back({tool, users, parent / formatted("{}{}", k_own_cache_start, digest(identity).substr(0, 16))});
  }
  return caches;
}

bool WheelCache::prepare() const {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::create_directories(own, error);
  if (error) return false;
  try {
    if (!is_file(own / "cudapick.txt"))
      write_file(own / "cudapick.txt", "The wheels that were built under `cudapick run` with one toolchain.\n");
  } catch (const Error&) {
    return false;
  }
  for (const std::string& name : folder_names(own)) {
    // The user has cleaned that part of the cache.
    if (!link_target(own / name).empty() && file_status(own / name).type == FileType::missing)
      fs::remove(own / name, error);
  }
  for (const std::string& name : folder_names(users)) {
    if (holds_downloads(tool, name)) fs::create_symlink((users / name).lexically_relative(own), own / name, error);
  }
  return true;
}

void WheelCache::share_downloads() const {
  namespace fs = std::filesystem;
  for (const std::string& name : folder_names(own)) {
    const bool is_new = link_target(own / name).empty() && file_status(users / name).type == FileType::missing;
    if (!is_new || !holds_downloads(tool, name)) continue;
    std::error_code error;
    fs::rename(own / name, users / name, error);
    if (!error) fs::create_symlink((users / name).lexically_relative(own), own / name, error);
  }
}

void WheelCache::give_to(const PythonCommand& parsed, Command& command) const {
  command.environment[tool == PythonTool::pip ? "PIP_CACHE_DIR" : "UV_CACHE_DIR"] = own.string();
  for (const PythonOption& option : parsed.options) {
    if (parsed.tool != tool || option.name != "cache-dir" || option.value.empty()) continue;
    std::string& word = command.arguments.at(option.position);
    word.replace(word.size() - option.value.size(), option.value.size(), own.string());
  }
}

}  // namespace cudapick
