#pragma once

#include "audit/identify.hpp"
#include "machine/loader_model.hpp"

namespace cudapick {

/// Nothing when it is not an ELF file. It is read, never loaded.
std::optional<BinaryReport> read_binary(const Path& file);

/// Whether it holds GPU code or needs one of CUDA's libraries.
bool uses_cuda(const BinaryReport& binary);

/// The compilers that its GPU code tells of.
Ingredients compilers_in(const GpuCode& code, const Path& nvcc = {});

/// Judges programs and libraries one after another into a report.
class BinaryJudge {
 public:
  BinaryJudge(AuditContext& context, AuditReport& report, bool is_own_choice = false);

  /// What went into one file, when there is no binary to look into.
  void judge(const Ingredients& ingredients, const Path& file, bool is_program = false);
  /// The same, with what the loader would add, and whether it would start and run. Libraries named in `bundled` come
  /// with it.
  void judge(BinaryReport binary, Ingredients ingredients, const Strings& bundled = {});

  Identifier& identifier() { return m_identifier; }

 private:
  void follow_loader(LoaderModel& loader, BinaryReport& binary, Ingredients& ingredients, const Strings& bundled);
  void note_missing(const BinaryReport& binary, const std::string& name);
  void note_gpu_support(const Inventory& target, BinaryReport& binary, const Ingredients& ingredients);

  AuditContext& m_context;
  AuditReport& m_report;
  bool m_is_own_choice;
  Identifier m_identifier;
  std::optional<LoaderModel> m_loader;
};

}  // namespace cudapick
