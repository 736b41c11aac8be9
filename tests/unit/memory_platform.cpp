#include "memory_platform.hpp"

namespace cudapick {

void MemoryPlatform::add(const Path& path, Node node) {
  const std::scoped_lock lock(m_mutex);
  m_nodes[path] = std::move(node);
  for (Path folder = path; folder.has_relative_path();) {
    folder = folder.parent_path();
    m_nodes[folder].type = FileType::folder;
  }
}

MemoryPlatform::Node MemoryPlatform::node_at(const Path& path) {
  const std::scoped_lock lock(m_mutex);
  return m_nodes.contains(path) ? m_nodes.at(path) : Node{};
}

Path MemoryPlatform::real_path(const Path& path) {
  if (!path.is_absolute()) return {};
  Path real = "/";
  for (const Path& step : tidy_path(path).relative_path()) {
    const Node node = node_at(real / step);
    if (node.target.empty() && node.type == FileType::missing) return {};
    real = node.target.empty() ? real / step : real_path(real / node.target);
  }
  return real;
}

FileStatus MemoryPlatform::status(const Path& path) {
  const Node node = node_at(real_path(path));
  return {.type = node.type, .is_executable = node.is_program, .size = node.text.size()};
}

Path MemoryPlatform::link_target(const Path& path) {
  const Path target = node_at(real_path(path.parent_path()) / path.filename()).target;
  return target.empty() ? target : path.parent_path() / target;
}

Strings MemoryPlatform::names(const Path& folder) {
  const Path real = real_path(folder);
  const std::scoped_lock lock(m_mutex);
  Strings found;
  for (const auto& [path, node] : m_nodes) {
    if (path.has_relative_path() && path.parent_path() == real) found.push_back(path.filename().string());
  }
  return found;
}

std::optional<std::string> MemoryPlatform::read(const Path& file, size_t limit) {
  const Node node = node_at(real_path(file));
  return node.type == FileType::file ? std::optional(node.text.substr(0, limit)) : std::nullopt;
}

ProcessResult MemoryPlatform::run(const Command& command) {
  const Node node = node_at(real_path(command.arguments.at(0)));
  return node.program ? node.program(command) : ProcessResult{};
}

}  // namespace cudapick
