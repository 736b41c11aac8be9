#pragma once

#include "audit/identify.hpp"
#include "machine/loader_model.hpp"

namespace cudapick {

/// By a file's name or soname: the driver, a toolkit's library, or one that `--with` takes.
bool is_cuda_library(const std::string& name);

/// Nothing when it is neither an ELF file nor a static library of them. It is read, never loaded.
std::optional<BinaryReport> read_binary(const Path& file);

/// Whether it holds GPU code or needs one of CUDA's libraries.
bool uses_cuda(const BinaryReport& binary);

/// The compilers that its GPU code tells of.
Ingredients compilers_in(const GpuCode& code, const Path& nvcc = {});

/// Judges programs and libraries one after another into a report.
class BinaryJudge {
 public:
  BinaryJudge(AuditContext& context, AuditReport& report, OwnChoices own = {});

  /// What went into one file, when there is no binary to look into.
  void judge(const Ingredients& ingredients, const Path& file, bool is_program = false);
  /// The same, with what the loader would add, and whether it would start and run. Libraries named in `bundled` come
  /// with it.
  void judge(BinaryReport binary, Ingredients ingredients, const Strings& bundled = {});

  Identifier& identifier() { return m_identifier; }

 private:
  void add_compilers(const BinaryReport& binary, Ingredients& ingredients);
  void note_unseen(const BinaryReport& binary, const Ingredients& ingredients);
  void follow_loader(LoaderModel& loader, BinaryReport& binary, Ingredients& ingredients, const Strings& bundled);
  void note_missing(const BinaryReport& binary, const std::string& name);
  void note_gpu_support(const Inventory& target, BinaryReport& binary, const Ingredients& ingredients);

  AuditContext& m_context;
  AuditReport& m_report;
  OwnChoices m_own;
  Identifier m_identifier;
  std::optional<LoaderModel> m_loader;
};

}  // namespace cudapick
