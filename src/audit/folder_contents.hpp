#pragma once

#include "audit/identify.hpp"
#include "builds/graph/loose_files.hpp"

namespace cudapick {

/// Works out what went into each file of a build folder.
class FolderContents {
 public:
  FolderContents(AuditContext& context, Identifier& identifier, const BuildFolder& build, const BuildGraph& graph)
      : m_context(context), m_identifier(identifier), m_build(build), m_graph(graph) {}

  /// With all that went into its inputs.
  const Ingredients& of(const std::string& output);
  /// Whether an earlier call of `of` passed through it on the way from another output.
  [[nodiscard]] bool is_input(const std::string& output) const { return m_inputs.contains(output); }
  /// CUDA's files that the build used, and that are no longer there.
  [[nodiscard]] const std::set<Path>& gone() const { return m_gone; }

 private:
  void add_compiled(const std::string& output, const BuildStep& step, Ingredients& ingredients);
  void add_linked(const BuildStep& step, Ingredients& ingredients);
  Strings headers_of(const Path& object, const BuildStep& step);

  AuditContext& m_context;
  Identifier& m_identifier;
  const BuildFolder& m_build;
  const BuildGraph& m_graph;
  std::unordered_map<std::string, Ingredients> m_known;
  std::unordered_map<std::string, std::optional<Ingredient>> m_headers;
  std::set<std::string> m_inputs;
  std::set<Path> m_gone;
  int m_depth = 0;
};

}  // namespace cudapick
