#pragma once

#include <gmock/gmock.h>

#include "catalog/codes.hpp"
#include "resolve/choose.hpp"

namespace cudapick {

inline Version version_of(const std::string& text) { return Version::parse(text).value(); }

inline Origin variable(const std::string& name, int order = 0) { return {Rank::variable, order, name}; }
inline const Origin k_on_path{Rank::search_path, 0, "PATH"};
inline const Origin k_default_compiler{Rank::preference, 9, "the default", Via::default_compiler};
inline const Origin k_elsewhere{Rank::other, 0, "/opt"};

/// An inventory with the bounds of the real releases, for testing the rules of choice.
struct FakeMachine {
  Inventory inventory{.system = {"debian", "", {{12}}, "x86_64"}};

  FakeMachine& cuda(const std::string& version, const Origin& origin = k_elsewhere) {
    Toolkit toolkit{{version_of(version), {origin}}, "/opt/cuda-" + version};
    toolkit.nvcc = toolkit.root / "bin/nvcc";
    const auto from = [&](const char* release) { return toolkit.version >= version_of(release); };
    toolkit.gcc.highest = from("13") ? 15 : (from("12.8") ? 14 : (from("12.4") ? 13 : (from("12") ? 12 : 11)));
    toolkit.clang.highest = from("12.4") ? 17 : 14;
    toolkit.architectures = from("13") ? std::vector{75, 80, 86, 89, 90} : std::vector{50, 61, 75, 80, 86, 89, 90};
    if (from("12.8")) toolkit.architectures.push_back(120);
    inventory.toolkits.push_back(toolkit);
    return *this;
  }

  FakeMachine& compiler(Family family, const std::string& version, const Origin& origin) {
    Compiler found{{version_of(version), {origin}}, family};
    found.cxx = formatted("/usr/bin/{}-{}", family == Family::gcc ? "g++" : "clang++", found.version.major());
    inventory.compilers.push_back(found);
    if (origin == k_default_compiler) inventory.project_compiler = found;
    return *this;
  }
  FakeMachine& gcc(const std::string& version, const Origin& origin = k_elsewhere) {
    return compiler(Family::gcc, version, origin);
  }
  FakeMachine& clang(const std::string& version, const Origin& origin = k_elsewhere) {
    return compiler(Family::clang, version, origin);
  }

  FakeMachine& library(const std::string& name, const std::string& version, int cuda,
                       const Origin& origin = k_elsewhere) {
    Library copy{{version_of(version), {origin}}, name, version_of(version), {{cuda, 0}}};
    copy.prefix = formatted("/opt/{}-{}-cu{}", name, version, cuda);
    copy.file = copy.prefix / "lib" / ("lib" + name + ".so");
    inventory.libraries.push_back(copy);
    return *this;
  }

  FakeMachine& gpu(int architecture, const std::string& driver) {
    inventory.driver = Driver{version_of(driver), "/usr/lib/libcuda.so.1", {{"GPU", architecture}}};
    return *this;
  }

  [[nodiscard]] Answer pick(const Request& request = {}, const Prover& prove = leave_unproved) const {
    return choose(inventory, parse_needs(request), prove);
  }
};

/// `12.4 g++-12`, or the code of the refusal.
inline std::string outcome(const Answer& answer) {
  if (!answer.toolchain) return answer.findings.at(0).code;
  return formatted("{} {}", answer.toolchain->toolkit.version.release(), answer.toolchain->host.cxx.filename());
}

inline Strings codes(const Answer& answer) {
  return mapped(answer.findings, [](const Finding& finding) { return std::string(finding.code); });
}

}  // namespace cudapick
