#pragma once

#include <map>

#include "os/files.hpp"
#include "os/process.hpp"

namespace cudapick {

/// What was asked about a subject.
enum class Question : char {
  /// Whether it exists, what it is and who may run or write it.
  kind = 'k',
  /// Whether a file's contents or a folder's names have changed.
  stamp = 's',
  /// The names that match a pattern, in a folder that changes often. The subject is the pattern, a line feed, the
  /// folder.
  matching_names = 'n',
  real_path = 'r',
  link_target = 'l',
  /// For files in /proc, whose stamps mean nothing.
  contents = 'c',
  variable = 'v',
  /// The values and subkeys of a key in Windows' registry.
  registry = 'g',
  /// What a wrapper script prints, which no file's stamp can vouch for. The subject is a command line.
  output = 'o',
};

/// The question's letter followed by its subject, and the reply.
using Observations = std::map<std::string, std::string>;

std::string kind_reply(const FileStatus& status);
std::string stamp_reply(const FileStatus& status);
std::string variable_reply(const Environment& environment, const std::string& name);
std::string output_reply(const ProcessResult& result);

/// A probe with messages in English, away from the project's folder.
Command probe_command(Strings arguments, Environment environment);

/// `the variable PATH`, for a key of Observations.
std::string describe_question(const std::string& question);

Strings matching_names(Strings names, std::string_view expression);

}  // namespace cudapick
