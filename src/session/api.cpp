#include "catalog/titles.hpp"
#include "cudapick/cudapick.hpp"
#include "os/system.hpp"
#include "request/needs.hpp"
#include "session/whole_request.hpp"

namespace cudapick {
namespace {

Session open_session(const Request& request, const Options& options) {
  const Strings keys = mapped(request_keys(), &RequestKey::name);
  for (const Setting& setting : request.settings) {
    if (setting.origin.rank == Rank::flag && !has(keys, setting.key))
      refuse_setting(setting, "there is no such setting", remedy_for_slip(setting.key, keys));
  }
  Environment environment = options.environment ? *options.environment : process_environment();
  const std::string name = options.program.empty() ? "cudapick" : options.program.string();
  Path program = Machine(environment, {}, CacheUse::none).find_program(name);
  if (program.empty()) {
    throw Error::bad_input(formatted("the program `{}` was not found", name),
                           "put cudapick on PATH, or name it in Options::program");
  }
  return {request,
          {std::move(environment), real_path(program), options.use_cache ? CacheUse::read_and_write : CacheUse::none}};
}

}  // namespace

Choice pick(const Request& request, const Options& options) {
  Session session = open_session(request, options);
  Choice choice{session.pick()};
  if (choice.toolchain) choice.environment = session.environment_for(*choice.toolchain, session.request());
  return choice;
}

Inventory inventory(const Options& options) { return open_session({}, options).inventory(); }

std::string summary(const Toolchain& toolchain) { return found_line(toolchain); }

}  // namespace cudapick
