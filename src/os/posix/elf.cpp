#include "os/elf.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <memory>

#include "os/files.hpp"

namespace cudapick {
namespace {

/// A section whose entries name things in a string table.
struct Table {
  Elf* elf;
  Elf_Data* data;
  size_t strings;

  [[nodiscard]] std::string text(size_t offset) const {
    const char* found = elf_strptr(elf, strings, offset);
    return found != nullptr ? found : "";
  }
};

void read_dynamic(const Table& table, ElfFacts& facts) {
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(table.data, i, &entry) != nullptr && entry.d_tag != DT_NULL; ++i) {
    if (entry.d_tag == DT_NEEDED) facts.needed.push_back(table.text(entry.d_un.d_val));
    if (entry.d_tag == DT_SONAME) facts.soname = table.text(entry.d_un.d_val);
    if (entry.d_tag == DT_RPATH) facts.rpath = split(table.text(entry.d_un.d_val), ":");
    if (entry.d_tag == DT_RUNPATH) facts.runpath = split(table.text(entry.d_un.d_val), ":");
  }
}

/// Follows a chain of entries, each of which gives the distance to the next, or 0 at the end.
template <class Step>
void follow_chain(uint64_t offset, Step step) {
  while (offset < INT32_MAX) {
    const uint64_t distance = step(static_cast<int>(offset));
    if (distance == 0) return;
    offset += distance;
  }
}

void read_versions_needed(const Table& table, ElfFacts& facts) {
  constexpr size_t k_most_versions = 4096;
  follow_chain(0, [&](int at) -> uint64_t {
    GElf_Verneed file;
    if (gelf_getverneed(table.data, at, &file) == nullptr) return 0;
    follow_chain(uint64_t{file.vn_aux} + at, [&](int inner) -> uint64_t {
      GElf_Vernaux version;
      if (gelf_getvernaux(table.data, inner, &version) == nullptr) return 0;
      facts.versions_needed.push_back(table.text(version.vna_name));
      return facts.versions_needed.size() < k_most_versions ? version.vna_next : 0;
    });
    return file.vn_next;
  });
}

void read_versions_defined(const Table& table, ElfFacts& facts) {
  follow_chain(0, [&](int at) -> uint64_t {
    GElf_Verdef version;
    GElf_Verdaux name;
    if (gelf_getverdef(table.data, at, &version) == nullptr ||
        gelf_getverdaux(table.data, static_cast<int>(at + version.vd_aux), &name) == nullptr) {
      return 0;
    }
    facts.versions_defined.push_back(table.text(name.vda_name));
    return version.vd_next;
  });
}

std::optional<ElfFacts> read_open_elf(Elf* elf) {
  GElf_Ehdr header;
  size_t names = 0;
  if (gelf_getehdr(elf, &header) == nullptr || elf_getshdrstrndx(elf, &names) != 0) return std::nullopt;
  ElfFacts facts;
  if (header.e_machine == EM_X86_64) facts.processor = "x86_64";
  if (header.e_machine == EM_AARCH64) facts.processor = "aarch64";
  if (header.e_machine == EM_PPC64) facts.processor = "ppc64le";
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr entry;
    if (gelf_getshdr(section, &entry) == nullptr) continue;
    facts.sections.push_back({Table{elf, nullptr, names}.text(entry.sh_name), entry.sh_offset, entry.sh_size});
    const auto table = [&] { return Table{elf, elf_getdata(section, nullptr), entry.sh_link}; };
    if (entry.sh_type == SHT_DYNAMIC) read_dynamic(table(), facts);
    if (entry.sh_type == SHT_GNU_verneed) read_versions_needed(table(), facts);
    if (entry.sh_type == SHT_GNU_verdef) read_versions_defined(table(), facts);
  }
  return facts;
}

}  // namespace

std::optional<ElfFacts> read_elf(const Path& file) {
  static const bool k_ready = elf_version(EV_CURRENT) != EV_NONE;
  if (!k_ready || file_status(file).type != FileType::file) return std::nullopt;
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_begin(descriptor, ELF_C_READ, nullptr), elf_end);
  auto facts = elf ? read_open_elf(elf.get()) : std::nullopt;
  close(descriptor);
  return facts;
}

}  // namespace cudapick
