#include "session/whole_request.hpp"

#include "catalog/libraries.hpp"
#include "catalog/variables.hpp"
#include "discover/toolkits.hpp"
#include "os/system.hpp"
#include "request/lock_file.hpp"
#include "request/needs.hpp"

namespace cudapick {
namespace {

/// A build changes folder, and the shims pick again from there.
Setting with_absolute_path(Setting setting) {
  const std::string value = cleaned(setting.value);
  const bool may_be_path = setting.key == "cuda" || setting.key == "host" || setting.key == "python" ||
                           setting.key == "compiler" || setting.key.ends_with("-root");
  if (may_be_path && (contains(value, "/") || value.starts_with('.')) && Path(value).is_relative() &&
      file_status(value).type != FileType::missing) {
    setting.value = tidy_path(value).string();
  }
  return setting;
}

bool is_named_anew(const Setting& inherited, const Request& request, const Deactivated& own) {
  for (const Setting& setting : request.all(inherited.key)) {
    const std::vector<Setting> earlier = own.request.all(setting.key);
    const auto is_same = [&](const Setting& old) { return old.origin == setting.origin && old.value == setting.value; };
    if (setting.origin.rank <= inherited.origin.rank || std::ranges::none_of(earlier, is_same)) return true;
  }
  const auto was_set_again = [&](const std::string& name) { return has(own.overridden, name); };
  return (inherited.key == "cuda" && std::ranges::any_of(variables_that(Use::pins_toolkit), was_set_again)) ||
         (inherited.key == "host" && was_set_again("CUDAHOSTCXX")) ||
         (inherited.key == "compiler" && was_set_again("CUDACXX"));
}

void add(Request& to, const Setting& setting) { to.set(setting.key, setting.value, setting.origin); }

/// A file that is found from here replaces the one that was inherited.
void add_files(Request& request, const std::vector<Setting>& inherited, Path folder) {
  auto project = folder.empty() ? std::nullopt : find_project_file(folder);
  if (!project) {
    std::error_code is_gone;
    folder = std::filesystem::current_path(is_gone);
    project = find_project_file(folder);
  }
  if (project) {
    std::erase_if(request.settings, [](const Setting& setting) { return setting.origin.rank == Rank::project_file; });
    for (const Setting& setting : project->settings) add(request, setting);
  }
  std::erase_if(request.settings, is_from_lock);
  const Setting* locked = request.strongest("locked");
  if (locked == nullptr || !is_switched_on(*locked)) return;
  std::vector<Setting> lock;
  if (const Path file = find_lock_file(folder, project); !file.empty()) {
    lock = read_lock_file(file);
  } else if (std::ranges::copy_if(inherited, std::back_inserter(lock), is_from_lock); lock.empty()) {
    throw Error::bad_input(formatted("{} needs a {}, and there is none in {}", locked->origin.source, k_lock_file_name,
                                     project ? project->path.parent_path().string() : "this folder or above it"),
                           "write one with `cudapick lock`");
  }
  for (const Setting& setting : lock) add(request, setting);
  check_against_lock(request);
}

}  // namespace

Request whole_request(const Request& asked, const Deactivated& own, Inheritance inheritance,
                      const Path& project_folder) {
  Request request;
  for (const Setting& setting : asked.settings) add(request, with_absolute_path(setting));
  for (const RequestKey& key : request_keys()) {
    const std::string variable = "CUDAPICK_" + uppercase(key.name);
    const std::string value = value_of(own.environment, variable);
    if (!cleaned(value).empty()) add(request, with_absolute_path({key.name, value, {Rank::setting, 0, variable}}));
  }
  Request whole = request;
  std::vector<Setting> inherited;
  if (inheritance != Inheritance::none) inherited = own.request.settings;
  for (const Setting& setting : inherited) {
    // The variables are still there, and have just been read.
    if (setting.origin.rank == Rank::setting) continue;
    if (inheritance == Inheritance::whole || !is_named_anew(setting, request, own)) add(whole, setting);
  }
  // A build that enters another project's folder must go on with the toolchain that it was started with.
  if (inheritance != Inheritance::whole) add_files(whole, inherited, project_folder);
  return whole;
}

}  // namespace cudapick
