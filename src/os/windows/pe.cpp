#include <span>

#include "os/elf.hpp"
#include "os/windows/win32.hpp"

// Needs <windows.h> first.
#include <imagehlp.h>

// A PE file has what the rest of cudapick asks of an ELF file. Windows' ImageHlp finds the tables. It trusts the file,
// so whatever it points to is checked against the file's end.
namespace cudapick {
namespace {

struct ViewCloser {
  void operator()(char* view) const { UnmapViewOfFile(view); }
};

/// Mapped as data: nothing in it runs, and only the pages that are looked at are read.
class PeFile {
 public:
  explicit PeFile(const Path& path) {
    const windows::Handle file = windows::owned(CreateFileW(
        path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr));
    LARGE_INTEGER size{};
    if (!file || GetFileSizeEx(file.get(), &size) == 0) return;
    const windows::Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
    if (mapping) m_view.reset(static_cast<char*>(MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0)));
    if (!m_view) return;
    m_size = static_cast<size_t>(size.QuadPart);
    const auto start = rest<IMAGE_DOS_HEADER>(m_view.get());
    if (start.empty() || static_cast<DWORD>(start[0].e_lfanew) + sizeof(IMAGE_NT_HEADERS) > m_size) return;
    IMAGE_NT_HEADERS* headers = ImageNtHeader(m_view.get());
    if (headers == nullptr) return;
    const auto sections = rest<IMAGE_SECTION_HEADER>(IMAGE_FIRST_SECTION(headers));
    if (sections.size() < headers->FileHeader.NumberOfSections) return;
    m_sections = sections.first(headers->FileHeader.NumberOfSections);
    m_headers = headers;
  }

  [[nodiscard]] const IMAGE_FILE_HEADER* header() const { return m_headers ? &m_headers->FileHeader : nullptr; }
  [[nodiscard]] std::span<const IMAGE_SECTION_HEADER> sections() const { return m_sections; }

  /// The DLLs that must load with it. Windows itself provides the `api-ms` and `ext-ms` sets, without any file.
  [[nodiscard]] std::map<std::string_view, DWORD> imports() const {
    std::map<std::string_view, DWORD> name_tables;
    for (const auto& dll : directory<IMAGE_IMPORT_DESCRIPTOR>(IMAGE_DIRECTORY_ENTRY_IMPORT)) {
      const std::string_view name = text_at(dll.Name);
      if (name.empty()) break;
      if (has(Strings{"api-ms-", "ext-ms-"}, lowercase(name.substr(0, 7)))) continue;
      name_tables.emplace(name, dll.OriginalFirstThunk != 0 ? dll.OriginalFirstThunk : dll.FirstThunk);
    }
    return name_tables;
  }

  void visit_symbols(const std::function<void(const ElfSymbol&)>& visit) const {
    for (const auto& [dll, name_table] : imports()) {
      for (const ULONGLONG entry : table_at<ULONGLONG>(name_table)) {
        if (entry == 0) break;
        // The name follows a hint of two bytes.
        if (!IMAGE_SNAP_BY_ORDINAL64(entry)) visit({.name = text_at(static_cast<DWORD>(entry) + 2), .library = dll});
      }
    }
    const auto exports = directory<IMAGE_EXPORT_DIRECTORY>(IMAGE_DIRECTORY_ENTRY_EXPORT);
    if (exports.empty()) return;
    const auto names = table_at<DWORD>(exports[0].AddressOfNames);
    for (const DWORD name : names.first(std::min<size_t>(names.size(), exports[0].NumberOfNames)))
      visit({.name = text_at(name), .is_defined = true});
  }

 private:
  /// As many as there is room for between `place` and the file's end.
  template <class Entry>
  [[nodiscard]] std::span<const Entry> rest(const void* place) const {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(m_view.get());
    if (offset > m_size) return {};
    return {static_cast<const Entry*>(place), (m_size - offset) / sizeof(Entry)};
  }

  template <class Entry>
  [[nodiscard]] std::span<const Entry> table_at(DWORD address) const {
    return rest<Entry>(address == 0 ? nullptr : ImageRvaToVa(m_headers, m_view.get(), address, nullptr));
  }

  /// Empty for a 32-bit file, which CUDA has left behind.
  template <class Entry>
  [[nodiscard]] std::span<const Entry> directory(DWORD index) const {
    const IMAGE_OPTIONAL_HEADER& optional = m_headers->OptionalHeader;
    if (optional.Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC || index >= optional.NumberOfRvaAndSizes) return {};
    return table_at<Entry>(optional.DataDirectory[index].VirtualAddress);
  }

  [[nodiscard]] std::string_view text_at(DWORD address) const {
    constexpr size_t k_longest_name = 4096;
    const auto bytes = table_at<char>(address);
    const std::string_view text(bytes.data(), std::min(bytes.size(), k_longest_name));
    return text.substr(0, text.find('\0'));
  }

  std::unique_ptr<char, ViewCloser> m_view;
  size_t m_size = 0;
  IMAGE_NT_HEADERS* m_headers = nullptr;
  std::span<const IMAGE_SECTION_HEADER> m_sections;
};

/// The linker cuts a name to eight letters.
std::string whole_name(const IMAGE_SECTION_HEADER& section) {
  std::string name(std::begin(section.Name), std::ranges::find(section.Name, '\0'));
  for (const std::string_view known : {".nv_fatbin", "__nv_relfatbin"}) {
    if (name == known.substr(0, IMAGE_SIZEOF_SHORT_NAME)) name = known;
  }
  return name;
}

}  // namespace

std::optional<ElfFacts> read_elf(const Path& file) {
  const PeFile pe(file);
  if (pe.header() == nullptr) return std::nullopt;
  ElfFacts facts;
  if (pe.header()->Machine == IMAGE_FILE_MACHINE_AMD64) facts.processor = "x86_64";
  if (pe.header()->Machine == IMAGE_FILE_MACHINE_ARM64) facts.processor = "aarch64";
  // A DLL that is loaded serves all who ask for its file's name.
  if ((pe.header()->Characteristics & IMAGE_FILE_DLL) != 0) facts.soname = file.filename().string();
  for (const auto& [dll, name_table] : pe.imports()) facts.needed.emplace_back(dll);
  for (const IMAGE_SECTION_HEADER& section : pe.sections())
    facts.sections.push_back({whole_name(section), section.PointerToRawData, section.SizeOfRawData});
  return facts;
}

ObjectNames read_object_names(const Path& /*file*/) { return {}; }

void visit_elf_symbols(const Path& file, const std::function<void(const ElfSymbol&)>& visit) {
  const PeFile pe(file);
  if (pe.header() != nullptr) pe.visit_symbols(visit);
}

}  // namespace cudapick
