#include <elf.h>

#include <array>

#include "handover/file_tree.hpp"
#include "os/system.hpp"
#include "watch/posix/embedded.hpp"
#include "watch/server.hpp"

namespace cudapick {
namespace {

/// A shared library with nothing in it. The loader complains aloud of a preload that it cannot find or load.
template <class Header, class Segment, class Entry>
std::string empty_library(unsigned char word_size, uint16_t processor) {
  struct {
    Header header;
    std::array<Segment, 3> segments;
    std::array<Entry, 3> dynamic;
    std::array<char, 32> tables;
  } file{};
  constexpr size_t k_dynamic = sizeof file.header + sizeof file.segments;
  constexpr size_t k_tables = k_dynamic + sizeof file.dynamic;
  std::ranges::copy(std::array<unsigned char, 7>{ELFMAG0, 'E', 'L', 'F', word_size, ELFDATA2LSB, EV_CURRENT},
                    file.header.e_ident);
  file.header.e_type = ET_DYN;
  file.header.e_machine = processor;
  file.header.e_version = EV_CURRENT;
  file.header.e_phoff = file.header.e_ehsize = sizeof(Header);
  file.header.e_phentsize = sizeof(Segment);
  file.header.e_phnum = file.segments.size();
  auto& [load, dynamic, stack] = file.segments;
  load.p_type = PT_LOAD;
  load.p_filesz = load.p_memsz = sizeof file;
  load.p_align = 1 << 16;
  dynamic.p_type = PT_DYNAMIC;
  dynamic.p_offset = dynamic.p_vaddr = k_dynamic;
  dynamic.p_filesz = dynamic.p_memsz = sizeof file.dynamic;
  stack.p_type = PT_GNU_STACK;
  load.p_flags = dynamic.p_flags = stack.p_flags = PF_R | PF_W;
  file.dynamic = {{{DT_STRTAB, {k_tables}}, {DT_SYMTAB, {k_tables}}, {DT_NULL, {0}}}};
  return {reinterpret_cast<const char*>(&file), sizeof file};
}

}  // namespace

std::string keep_watcher_library(Machine& machine) {
  const Path folder = machine.data_folder() / "watchers" / digest(watcher_bytes()).substr(0, 12);
  const Path name = "cudapick-watcher.so";
  // Written last, since a tree's entries are in order.
  if (!is_file(folder / "xeon_phi" / name)) {
    FileTree tree;
    tree.write(processor_name() / name, std::string(watcher_bytes()));
    // glibc's other names for x86-64.
    for (const char* platform : {"haswell", "xeon_phi"}) tree.link(platform, processor_name());
    if (processor_name() != "aarch64")
      tree.write("aarch64" / name, empty_library<Elf64_Ehdr, Elf64_Phdr, Elf64_Dyn>(ELFCLASS64, EM_AARCH64));
    tree.write("i686" / name, empty_library<Elf32_Ehdr, Elf32_Phdr, Elf32_Dyn>(ELFCLASS32, EM_386));
    tree.link("i586", "i686");
    tree.realise(folder);
  }
  // glibc's loader fills in the processor. musl's does not, and then passes over the library in silence.
  return (folder / "$PLATFORM" / name).string();
}

}  // namespace cudapick
