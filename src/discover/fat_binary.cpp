#include "discover/fat_binary.hpp"

#include <fstream>
#include <utility>

#include "catalog/gpu_images.hpp"
#include "catalog/releases.hpp"
#include "discover/toolkit_probe.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "os/unpacking.hpp"
#include "util/little_endian.hpp"

// NVIDIA does not document the format. A section holds containers, each a header and a row of images with headers of
// their own. The fields were found by comparing the output of CUDA 11 to 13 with what cuobjdump lists.
namespace cudapick {
namespace {

constexpr uint32_t k_container_magic = 0xba55ed50;
constexpr uint64_t k_container_header = 16;
constexpr uint64_t k_image_header = 64;
constexpr uint16_t k_kind_ptx = 1;
constexpr uint16_t k_kind_machine_code = 2;
/// `nvcc --concat` compresses several images as one, and lists them in its header.
constexpr uint16_t k_kind_bundle = 0x100;
constexpr uint16_t k_header_version = 0x101;
constexpr uint64_t k_largest_header = 1 << 20;
constexpr uint64_t k_flag_lz4 = 0x2000;
constexpr uint64_t k_flag_zstd = 0x8000;
constexpr uint64_t k_flag_this_gpu_only = 0x100000;
constexpr uint64_t k_flag_this_family_only = 0x200000;
constexpr uint64_t k_largest_without_kernels = 8 << 10;

struct Payload {
  uint64_t offset = 0;
  uint64_t stored_size = 0;
  uint64_t size = UINT64_MAX;
  uint64_t flags = 0;
  /// The image, within what the payload unpacks to.
  uint64_t image_offset = 0;
  uint64_t image_size = UINT64_MAX;
};

/// The headers of a bundle's images. Each has its offset in the bundle where others have their header's size.
std::vector<std::string_view> bundled_headers(std::string_view header) {
  const uint64_t table = number_at<uint32_t>(header, 20);
  const auto count = number_at<uint32_t>(header, table);
  std::vector<std::string_view> headers;
  for (uint64_t at = table + 8; at + k_image_header <= header.size() && headers.size() < count;) {
    // Text of any length, such as ptxas's options, may follow a header.
    const bool is_header = number_at<uint16_t>(header, at + 2) == k_header_version;
    if (is_header) headers.push_back(header.substr(at, k_image_header));
    at += is_header ? k_image_header : 8;
  }
  return headers;
}

/// Nothing for code of another kind, such as LTO-IR.
std::optional<GpuImage> image_with_header(std::string_view header) {
  const auto kind = number_at<uint16_t>(header, 0);
  const auto flags = number_at<uint64_t>(header, 40);
  if (kind != k_kind_ptx && kind != k_kind_machine_code) return std::nullopt;
  GpuImage image{number_at<uint16_t>(header, 28), "", kind == k_kind_ptx};
  if ((flags & k_flag_this_family_only) != 0) image.variant = "f";
  if ((flags & k_flag_this_gpu_only) != 0) image.variant = "a";
  if (image.is_ptx)
    image.needed_driver = first_release_with_ptx(number_at<uint16_t>(header, 26), number_at<uint16_t>(header, 24));
  return image;
}

/// Older machine code has the release in its ELF version field, and newer in a note.
Version release_of_machine_code(std::string_view cubin) {
  const auto number = number_at<uint32_t>(cubin, 20);
  if (!cubin.starts_with("\177ELF")) return {};
  if (number >= 50 && number < 1000) return {{static_cast<int>(number / 10), static_cast<int>(number % 10)}};
  const size_t banner = cubin.find("Cuda compilation tools");
  return banner == std::string_view::npos ? Version{}
                                          : parse_nvcc_banner(cubin.substr(banner, 80)).value_or(Version{}).release();
}

class FatBinaryReader {
 public:
  FatBinaryReader(const Path& file, uint64_t budget)
      : m_file(file, std::ios::binary), m_size(file_status(file).size), m_budget(budget) {}

  GpuCode read(const ElfSection& section) {
    const uint64_t start = std::min(section.offset, m_size);
    const uint64_t end = start + std::min(section.size, m_size - start);
    for (uint64_t at = start; at + k_container_header <= end;) {
      const std::string header = bytes_at(at, k_container_header);
      const auto size = number_at<uint64_t>(header, 8);
      if (number_at<uint32_t>(header, 0) != k_container_magic) {
        // The linker pads between the objects' pieces.
        if (header.empty() || number_at<uint64_t>(header, 0) != 0) break;
        at += 8;
        continue;
      }
      at += k_container_header;
      if (size > end - at) break;
      read_container(at, at + size);
      at += (size + 7) / 8 * 8;
    }
    return std::move(m_code);
  }

 private:
  std::string bytes_at(uint64_t offset, uint64_t size) {
    std::string bytes(size, '\0');
    m_file.seekg(static_cast<std::streamoff>(offset));
    return m_file.read(bytes.data(), static_cast<std::streamsize>(size)) ? bytes : "";
  }

  std::string unpacked(const Payload& payload) {
    const uint64_t cost = std::max(payload.size, payload.stored_size);
    if (cost > m_budget) return "";
    m_budget -= cost;
    std::string bytes = bytes_at(payload.offset, payload.stored_size);
    if ((payload.flags & (k_flag_lz4 | k_flag_zstd)) == 0) return bytes;
    if constexpr (k_on_windows) {
      return "";
    } else {
      return decompressed((payload.flags & k_flag_zstd) != 0 ? Compression::zstd : Compression::lz4, bytes,
                          payload.size);
    }
  }

  void read_container(uint64_t at, uint64_t end) {
    GpuModule module;
    Payload smallest;
    while (at + k_image_header <= end) {
      const std::string header = bytes_at(at, k_image_header);
      const auto header_size = number_at<uint32_t>(header, 4);
      const auto stored_size = number_at<uint64_t>(header, 8);
      const auto flags = number_at<uint64_t>(header, 40);
      if (header_size < k_image_header || header_size > end - at || stored_size > end - at - header_size) break;
      Payload payload{at + header_size, stored_size, stored_size, flags};
      if ((flags & (k_flag_lz4 | k_flag_zstd)) != 0) {
        payload.stored_size = std::min<uint64_t>(stored_size, number_at<uint32_t>(header, 16));
        payload.size = number_at<uint64_t>(header, 56);
      }
      const auto add = [&](std::string_view image_header) {
        const auto image = image_with_header(image_header);
        if (image) module.insert(*image);
        if (image && !image->is_ptx && payload.size < smallest.size) smallest = payload;
      };
      add(header);
      const bool is_bundle = number_at<uint16_t>(header, 0) == k_kind_bundle && header_size <= k_largest_header;
      const std::string whole_header = is_bundle ? bytes_at(at, header_size) : "";
      for (const std::string_view inner : bundled_headers(whole_header)) {
        payload.image_offset = number_at<uint32_t>(inner, 4);
        payload.image_size = number_at<uint32_t>(inner, 8);
        add(inner);
      }
      at += header_size + stored_size;
    }
    const std::string bytes = unpacked(smallest);
    const std::string_view cubin =
        std::string_view(bytes).substr(std::min<uint64_t>(smallest.image_offset, bytes.size()), smallest.image_size);
    if (const Version release = release_of_machine_code(cubin); release.known()) {
      m_code.toolkits.insert(release);
      ++m_code.modules_by_toolkit[release];
    }
    // Linking through nvcc adds an empty module for nvcc's default architecture.
    const bool is_empty = !cubin.empty() && cubin.size() <= k_largest_without_kernels && !contains(cubin, ".text.");
    if (!is_empty && !module.empty()) ++m_code.modules[module];
  }

  std::ifstream m_file;
  uint64_t m_size;
  uint64_t m_budget;
  GpuCode m_code;
};

}  // namespace

std::string GpuImage::name() const { return formatted("{}_{}{}", is_ptx ? "compute" : "sm", number, variant); }

void GpuCode::add(const GpuCode& other) {
  for (const auto& [module, count] : other.modules) modules[module] += count;
  for (const auto& [release, count] : other.modules_by_toolkit) modules_by_toolkit[release] += count;
  toolkits.insert(other.toolkits.begin(), other.toolkits.end());
}

GpuModule GpuCode::images() const {
  GpuModule all;
  for (const auto& [module, count] : modules) all.insert(module.begin(), module.end());
  return all;
}

GpuWay way_to_run(const GpuModule& module, const Gpu& gpu, const Driver& driver) {
  GpuWay best = GpuWay::none;
  for (const GpuImage& image : module) {
    if (!image_fits(image.number, image.variant, image.is_ptx, gpu.architecture)) continue;
    if (!image.is_ptx) return GpuWay::machine_code;
    best = std::min(best, image.needed_driver <= driver.cuda ? GpuWay::ptx : GpuWay::ptx_too_new);
  }
  return best;
}

GpuCode read_gpu_code(const Path& file, const ElfFacts& elf, uint64_t unpacking_budget) {
  const auto linked = std::ranges::find(elf.sections, ".nv_fatbin", &ElfSection::name);
  const auto relocatable = std::ranges::find(elf.sections, "__nv_relfatbin", &ElfSection::name);
  const auto read = [&](auto section, uint64_t budget) {
    return section == elf.sections.end() ? GpuCode{} : FatBinaryReader(file, budget).read(*section);
  };
  if (linked == elf.sections.end()) return read(relocatable, unpacking_budget);
  GpuCode code = read(linked, unpacking_budget);
  // The device linker writes only machine code. For another GPU the driver links again, from its inputs' PTX.
  GpuModule spare = read(relocatable, 0).images();
  std::erase_if(spare, [](const GpuImage& image) { return !image.is_ptx; });
  for (const auto& [images, count] : std::exchange(code.modules, {})) {
    GpuModule module = images;
    if (std::ranges::none_of(images, &GpuImage::is_ptx)) module.insert(spare.begin(), spare.end());
    code.modules[module] += count;
  }
  return code;
}

}  // namespace cudapick
