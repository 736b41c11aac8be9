#include "os/system.hpp"
#include "sources/package_manager.hpp"

namespace cudapick {
namespace {

/// The conda project's own library. Its interface may change with each minor version.
const std::string k_rattler_requirement = "py-rattler>=0.15,<0.31";

constexpr const char* k_rattler_script =
#include "sources/conda_by_rattler.py.inc"
    ;

/// conda-forge on a machine that has only pip or uv. The library is fetched when the first question is asked.
class Rattler : public PackageManager {
 public:
  Rattler(Machine& machine, const Path& python, std::unique_ptr<PackageManager> wheels, const Path& downloads)
      : PackageManager({}, "py-rattler", {}, downloads),
        m_wheels(std::move(wheels)),
        m_library(downloads / "cache" / ("py-rattler-" + digest(machine.real(python).string()).substr(0, 8))),
        m_conda(conda_manager(machine,
                              {python.string(), "-I", "-c", k_rattler_script, m_library.string(), "--subdir",
                               "linux-" + replaced(processor_name(), "x86_64", "64")},
                              name(), downloads)) {}

  [[nodiscard]] std::string source() const override { return m_conda->source(); }
  std::vector<Version> toolkits(const VersionRange& wanted) override { return ready().toolkits(wanted); }
  std::optional<Offer> offer(const Wanted& part) override { return ready().offer(part); }
  void install(const Offer& offer, const Path& prefix) override { ready().install(offer, prefix); }

 private:
  PackageManager& ready() {
    if (file_status(m_library).type == FileType::folder) return *m_conda;
    // It gets its name only when it is whole. If another process was quicker, that one's serves.
    const Path unfinished = formatted("{}.{}", m_library, std::chrono::system_clock::now().time_since_epoch().count());
    std::error_code ignored;
    try {
      m_wheels->install({.part = {.kind = Wanted::Kind::host, .name = name()}, .requirements = {k_rattler_requirement}},
                        unfinished);
    } catch (const Error&) {
      std::filesystem::remove_all(unfinished, ignored);
      throw;
    }
    std::filesystem::rename(unfinished, m_library, ignored);
    std::filesystem::remove_all(unfinished, ignored);
    return *m_conda;
  }

  std::unique_ptr<PackageManager> m_wheels;
  Path m_library;
  std::unique_ptr<PackageManager> m_conda;
};

}  // namespace

std::unique_ptr<PackageManager> rattler_manager(Machine& machine, const Path& python,
                                                std::unique_ptr<PackageManager> wheels, const Path& downloads) {
  return std::make_unique<Rattler>(machine, python, std::move(wheels), downloads);
}

}  // namespace cudapick
