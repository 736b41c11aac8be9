#include "request/python_project.hpp"

#include "request/toml.hpp"

namespace cudapick {
namespace {

using TomlNode = toml::node_view<const toml::node>;

toml::table lenient_document(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string ascii = in_ascii(text);
  if (has_overlong_key(ascii)) return {};
  try {
    return toml::parse(ascii);
  } catch (const toml::parse_error&) {
    return {};
  }
}

std::string text_at(TomlNode node) { return from_ascii(node.value_or(std::string_view())); }

std::vector<TomlNode> items_at(TomlNode node) {
  if (!node.is_array()) return {};
  return mapped(*node.as_array(), [](const toml::node& item) { return TomlNode(item); });
}

std::map<std::string, TomlNode> entries_at(TomlNode node) {
  std::map<std::string, TomlNode> entries;
  if (!node.is_table()) return entries;
  for (const auto& [key, value] : *node.as_table()) entries.emplace(normal_package_name(key.str()), value);
  return entries;
}

void read_uv_table(TomlNode uv, PythonProject& project) {
  project.cache_dir = text_at(uv["cache-dir"]);
  project.has_no_cache = uv["no-cache"].value_or(false);
  for (const TomlNode table : {uv, uv["pip"]}) {
    project.has_no_isolation = project.has_no_isolation || table["no-build-isolation"].value_or(false);
    for (const TomlNode name : items_at(table["no-build-isolation-package"]))
      project.builds_with_own_torch.push_back(normal_package_name(text_at(name)));
  }
  for (const auto& [name, list] : entries_at(uv["extra-build-dependencies"])) {
    for (const TomlNode item : items_at(list)) {
      if (item["match-runtime"].value_or(false) && required_package(text_at(item["requirement"])) == "torch")
        project.builds_with_own_torch.push_back(name);
    }
  }
}

LockedName locked_name(TomlNode node) { return {text_at(node["name"]), text_at(node["version"])}; }

}  // namespace

PythonProject parse_pyproject(std::string_view text) {
  const toml::table document = lenient_document(text);
  PythonProject project{.name = normal_package_name(text_at(document["project"]["name"])),
                        .build_requirements = mapped(items_at(document["build-system"]["requires"]), text_at)};
  read_uv_table(document["tool"]["uv"], project);
  return project;
}

PythonProject parse_uv_settings(std::string_view text) {
  const toml::table document = lenient_document(text);
  PythonProject project;
  read_uv_table(TomlNode(document), project);
  return project;
}

std::vector<LockedPackage> parse_uv_lock(std::string_view text) {
  const toml::table document = lenient_document(text);
  return mapped(items_at(document["package"]), [](TomlNode entry) {
    LockedPackage package{locked_name(entry), entry["wheels"].is_array()};
    for (const char* kind : {"editable", "virtual", "directory"})
      package.is_local = package.is_local || entry["source"][kind].is_string();
    package.dependencies = mapped(items_at(entry["dependencies"]), locked_name);
    for (const char* key : {"optional-dependencies", "dev-dependencies"}) {
      for (const auto& [name, list] : entries_at(entry[key]))
        append(package.optional_dependencies[name], mapped(items_at(list), locked_name));
    }
    return package;
  });
}

std::string normal_package_name(std::string_view name) {
  std::string normal;
  for (const char letter : lowercase(name)) {
    if (letter != '-' && letter != '_' && letter != '.') {
      normal += letter;
    } else if (!normal.ends_with('-')) {
      normal += '-';
    }
  }
  return normal;
}

std::string required_package(std::string_view requirement) {
  static const Pattern k_name(R"(^\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[<>=!~;@(]))");
  return normal_package_name(k_name.first_group(requirement));
}

}  // namespace cudapick
