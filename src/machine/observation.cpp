#include "machine/observation.hpp"

#include "os/system.hpp"
#include "util/pattern.hpp"

namespace cudapick {

std::string kind_reply(const FileStatus& status) {
  return formatted("{}{:d}{:d}", static_cast<int>(status.type), status.is_executable, status.everyone_writes);
}

std::string stamp_reply(const FileStatus& status) {
  // Installers keep the time of modification, but cannot keep the time of change.
  return formatted("{:x} {:x} {:x} {:x}", status.inode, status.size, status.modified_ns, status.changed_ns);
}

std::string variable_reply(const Environment& environment, const std::string& name) {
  return environment.contains(name) ? digest(environment.at(name)) : "";
}

std::string output_reply(const ProcessResult& result) {
  // nvcc's temporary names differ in every run.
  const std::string text = result.how_it_ended() + result.output + result.errors;
  return digest(text.substr(0, text.find("tmpxft_")));
}

Command probe_command(Strings arguments, Environment environment) {
  Command command{.arguments = std::move(arguments), .folder = Path("/")};
  if (const auto seconds = parse_number(cleaned(value_of(environment, "CUDAPICK_TIME_LIMIT"))); seconds > 0) {
    command.time_limit = std::chrono::seconds(*seconds);
  }
  environment["LC_ALL"] = "C";
  // A sanitizer that is preloaded for the user's own program crashes nvcc, and fails compilers for their leaks.
  if (const auto preload = environment.find("LD_PRELOAD"); preload != environment.end()) {
    static const Pattern k_sanitizer(R"((.*/)?lib(clang_rt\.)?(a|hwa|l|m|t|ub)san\b[^/]*)");
    const auto is_kept = [](const std::string& library) { return !k_sanitizer.matches(library); };
    preload->second = joined(filtered(split(preload->second, ": "), is_kept), ":");
  }
  command.environment = std::move(environment);
  return command;
}

std::string describe_question(const std::string& question) {
  std::string subject = question.substr(1);
  switch (static_cast<Question>(question[0])) {
    case Question::variable: return "the variable " + subject;
    case Question::output: return formatted("what `{}` prints", subject);
    case Question::matching_names: return subject.substr(subject.find('\n') + 1);
    default: return subject;
  }
}

Strings matching_names(Strings names, std::string_view expression) {
  const Pattern wanted(expression);

  std::erase_if(names, [&](const std::string& name) { return !wanted.matches(name); });
  return names;
}

}  // namespace cudapick
