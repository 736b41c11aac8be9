#include "builds/graph/msbuild_graph.hpp"

#include <set>

#include "catalog/file_names.hpp"
#include "logs/decoder.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/pattern.hpp"

// A project's NAME.tlog folder has TOOL.read.1.tlog and TOOL.write.1.tlog for each tool. They are UTF-16, with paths in
// capitals. A line `^SOURCE|SOURCE` starts a record, and each line after it is a file that was read or written.
namespace cudapick {
namespace {

struct TrackedRun {
  Strings sources;
  Strings files;
};

struct ToolLogs {
  std::vector<TrackedRun> reads;
  std::vector<TrackedRun> writes;
};

bool is_linker_input(const std::string& path) {
  return is_object_name(lowercase(path)) || lowercase(path).ends_with(".lib");
}

bool is_tracked_product(const std::string& path) {
  return is_linker_input(path) || has(Strings{".exe", ".dll", ".pyd"}, lowercase(Path(path).extension().string()));
}

bool is_tracked_input(const std::string& path) { return is_linker_input(path) || is_telling_header(lowercase(path)); }

std::vector<TrackedRun> read_tracking_log(const Path& file, bool (*is_kept)(const std::string&)) {
  constexpr size_t k_largest_log = 256 << 20;
  std::string text;
  Decoder().decode(read_file(file, k_largest_log).value_or(""), text);
  std::vector<TrackedRun> runs;
  for (const std::string& line : split(cleaned(text), "\r\n")) {
    if (line.starts_with('^')) {
      runs.push_back({split(line.substr(1), "|")});
    } else if (!runs.empty() && is_kept(line)) {
      runs.back().files.push_back(line);
    }
  }
  return runs;
}

/// cl is given many sources at once, and names each object after its own.
Strings sources_of(const std::string& output, const TrackedRun& run) {
  const Path name = Path(output).stem();
  const Strings own = filtered(run.sources, [&](const std::string& source) {
    return Path(source).stem() == name || Path(source).filename() == name;
  });
  const bool is_compiled = is_object_name(lowercase(output)) && std::ranges::none_of(run.sources, is_linker_input);
  return is_compiled && !own.empty() ? own : run.sources;
}

class TrackedGraph {
 public:
  void search(const Path& folder, int depth = 0) {
    constexpr int k_deepest = 32;
    for (const std::string& name : folder_names(folder)) {
      // CMake's own test projects are no part of the build.
      if (name == "CMakeFiles" || name.starts_with('.') || depth > k_deepest) continue;
      const Path child = folder / name;
      if (file_status(child).type != FileType::folder || !link_target(child).empty()) continue;
      if (name.ends_with(".tlog")) {
        add_project(child);
      } else {
        search(child, depth + 1);
      }
    }
  }

  BuildGraph finish() { return std::move(m_graph); }

 private:
  void add_project(const Path& folder) {
    static const Pattern k_log(R"((?i)([^.]+)\.(?:.*\.)?(read|write)\.\w+\.tlog)");
    std::map<std::string, ToolLogs> tools;
    for (const std::string& name : folder_names(folder)) {
      const auto parts = k_log.match(lowercase(name));
      if (!parts) continue;
      ToolLogs& logs = tools[(*parts)[0]];
      if ((*parts)[1] == "read") {
        append(logs.reads, read_tracking_log(folder / name, is_tracked_input));
      } else {
        append(logs.writes, read_tracking_log(folder / name, is_tracked_product));
      }
    }
    for (const auto& [tool, logs] : tools) add_tool(logs);
  }

  void add_tool(const ToolLogs& logs) {
    std::map<std::string, std::set<const TrackedRun*>> reads_by_source;
    for (const TrackedRun& run : logs.reads) {
      for (const std::string& source : run.sources) reads_by_source[source].insert(&run);
    }
    for (const TrackedRun& run : logs.writes) {
      for (const std::string& output : run.files) {
        const Strings sources = sources_of(output, run);
        std::set<const TrackedRun*> reads;
        for (const std::string& source : sources)
          reads.insert(reads_by_source[source].begin(), reads_by_source[source].end());
        std::set<std::string> used(sources.begin(), sources.end());
        for (const TrackedRun* read : reads) used.insert(read->files.begin(), read->files.end());
        used.erase(output);
        add_step(output, used);
      }
    }
  }

  void add_step(const std::string& output, const std::set<std::string>& used) {
    BuildStep& step = m_graph[as_on_disk(output)];
    Strings headers = step.headers.value_or(Strings());
    for (const std::string& file : used) {
      if (is_linker_input(file)) {
        step.inputs.push_back(as_on_disk(file));
      } else if (is_telling_header(lowercase(file))) {
        headers.push_back(as_on_disk(file));
      }
    }
    step.headers = std::move(headers);
  }

  const std::string& as_on_disk(const std::string& path) {
    const auto [entry, is_new] = m_spellings.try_emplace(path);
    if (is_new) entry->second = real_path(k_on_windows ? lowercase(path) : path).generic_string();
    if (entry->second.empty()) entry->second = lowercase(path);
    return entry->second;
  }

  BuildGraph m_graph;
  std::map<std::string, std::string> m_spellings;
};

}  // namespace

BuildGraph read_msbuild_graph(const Path& folder) {
  TrackedGraph graph;
  graph.search(folder);
  return graph.finish();
}

}  // namespace cudapick
