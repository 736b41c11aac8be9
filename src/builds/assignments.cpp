#include "builds/assignments.hpp"

#include "machine/typed_path.hpp"

namespace cudapick {

Request request_from_assignments(Machine& machine, Request request, const Strings& words) {
  static const Pattern k_assignment(R"((?s)CXX:*=(.*))");
  if (words.empty() || !has(Strings{"make", "gmake", "configure", "env"}, Path(words[0]).filename())) return request;
  std::string value;
  for (const std::string& word : words) {
    if (const auto assigned = k_assignment.match(word)) value = assigned->front();
  }
  // One that only make can spell out, such as `$(CROSS)g++`, is left to it.
  const Strings command = typed_command(machine, value);
  if (!command.empty() && !machine.find_program(command[0]).empty())
    request.set("cxx", value, {Rank::command, 0, "the command's CXX"});
  return request;
}

}  // namespace cudapick
