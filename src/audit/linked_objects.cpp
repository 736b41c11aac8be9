#include "audit/linked_objects.hpp"

#include <fstream>

#include "audit/binaries.hpp"
#include "util/little_endian.hpp"

namespace cudapick {
namespace {

std::string section_bytes(const BinaryReport& binary, const char* name) {
  constexpr uint64_t k_largest_table = 256 << 20;
  const auto section = std::ranges::find(binary.elf.sections, name, &ElfSection::name);
  if (section == binary.elf.sections.end() || section->size > k_largest_table) return "";
  std::ifstream file(binary.file, std::ios::binary);
  std::string bytes(std::min(section->size, file_status(binary.file).size), '\0');
  file.seekg(static_cast<std::streamoff>(section->offset));
  bytes.resize(static_cast<size_t>(file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())).gcount()));
  return bytes;
}

/// The names of its source files, which the linker carries over. A stripped binary has none.
std::set<std::string> source_names(const BinaryReport& binary) {
  constexpr size_t k_symbol_size = 24;
  constexpr size_t k_longest_name = 4096;
  constexpr uint8_t k_local_file_symbol = 4;
  const std::string symbols = section_bytes(binary, ".symtab");
  const std::string strings = section_bytes(binary, ".strtab");
  std::set<std::string> names;
  for (size_t at = 0; at < symbols.size(); at += k_symbol_size) {
    const auto start = number_at<uint32_t>(symbols, at);
    if (number_at<uint8_t>(symbols, at + 4) != k_local_file_symbol || start >= strings.size()) continue;
    const std::string_view rest = std::string_view(strings).substr(start, k_longest_name);
    if (rest[0] != '\0') names.emplace(rest.substr(0, rest.find('\0')));
  }
  return names;
}

struct LooseFile {
  Path path;
  int64_t modified_ns = 0;
  std::set<std::string> sources;
  std::set<Version> toolkits;
};

std::optional<LooseFile> read_loose_file(const Path& path) {
  const auto binary = read_binary(path);
  if (!binary) return std::nullopt;
  return LooseFile{path, file_status(path).modified_ns, source_names(*binary), binary->code.toolkits};
}

/// How many folders lie between them.
ptrdiff_t distance_between(const Path& one, const Path& other) {
  const auto [left, right] = std::ranges::mismatch(one, other);
  return std::distance(left, one.end()) + std::distance(right, other.end());
}

Strings objects_in(const LooseFile& binary, const std::vector<LooseFile>& objects, bool is_only_binary) {
  // Two builds of one project have the same sources, and each lies near its own binary.
  std::map<std::string, std::vector<const LooseFile*>> nearest;
  for (const LooseFile& object : objects) {
    const std::string source = object.sources.empty() ? object.path.filename().string() : *object.sources.begin();
    const bool is_named = binary.sources.empty() ? is_only_binary : binary.sources.contains(source);
    if (!is_named || object.modified_ns > binary.modified_ns ||
        !std::ranges::includes(binary.toolkits, object.toolkits))
      continue;
    std::vector<const LooseFile*>& rivals = nearest[source];
    const auto distance = [&](const LooseFile* one) { return distance_between(one->path, binary.path); };
    if (!rivals.empty() && distance(&object) < distance(rivals[0])) rivals.clear();
    if (rivals.empty() || distance(&object) == distance(rivals[0])) rivals.push_back(&object);
  }
  Strings paths;
  for (const auto& [source, rivals] : nearest) {
    if (rivals.size() == 1) paths.push_back(rivals[0]->path.generic_string());
  }
  return paths;
}

}  // namespace

void find_linked_objects(BuildGraph& graph) {
  std::vector<LooseFile> objects;
  Strings binaries;
  for (auto& [output, step] : graph) {
    step.inputs.clear();
    if (!is_object_name(output)) {
      if (!output.ends_with(".a")) binaries.push_back(output);
    } else if (auto object = read_loose_file(output)) {
      objects.push_back(std::move(*object));
    }
  }
  if (objects.empty()) return;
  for (const std::string& output : binaries) {
    if (const auto binary = read_loose_file(output))
      graph[output].inputs = objects_in(*binary, objects, binaries.size() == 1);
  }
}

}  // namespace cudapick
