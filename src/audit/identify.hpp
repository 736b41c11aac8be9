#pragma once

#include "audit/audit.hpp"
#include "catalog/file_names.hpp"
#include "catalog/libraries.hpp"

namespace cudapick {

/// The library for `--with` that a file of the toolkit belongs to: `cublas` for libcublasLt.so.13. Else empty.
std::string component_of_file(const std::string& name);

/// Says which release a file belongs to, from its contents and its real neighbours. Each is looked at once.
class Identifier {
 public:
  explicit Identifier(AuditContext& context) : m_context(context), m_machine(context.machine) {}

  const std::optional<Ingredient>& header(const Path& file);
  std::optional<Ingredient> library(const Path& file, Role role);
  /// Projects and package managers carry copies of some release's headers on purpose. Installed ones have libraries.
  bool is_vendored(const Ingredient& headers);
  /// Unknown for an nvcc that may not be run.
  Version release_of_nvcc(const Path& nvcc);

 private:
  std::optional<Ingredient> examine_header(const Path& file);
  std::optional<Ingredient> examine_library(const Path& file);
  Version release_of_component(const std::string& name, const Path& real);
  void describe_separate(Ingredient& library);

  AuditContext& m_context;
  Machine& m_machine;
  std::map<std::string, std::optional<Ingredient>> m_known;
};

}  // namespace cudapick
