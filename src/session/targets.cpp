#include "session/targets.hpp"

#include "machine/typed_path.hpp"
#include "os/system.hpp"
#include "request/targets.hpp"
#include "session/slurm.hpp"
#include "session/snapshot.hpp"

namespace cudapick {
namespace {

Target read_target(const Path& file, const std::string& name, bool needs_gpu) {
  const Inventory snapshot = read_snapshot(file);
  if (snapshot.system.processor.empty())
    throw Error::bad_input(formatted("{} does not say what machine it is of", name),
                           "make it again with `cudapick snapshot > FILE`");
  if ((snapshot.system.id == "windows") != k_on_windows) {
    throw Error::bad_input(
        formatted("{} is a snapshot of another operating system", name),
        "build on that system; to take only its GPU and driver, write `--target \"sm_86 driver=12.4\"`");
  }
  Target target = target_of(snapshot, name);
  if (needs_gpu && target.architectures.empty()) {
    throw Error::bad_input(formatted("{} shows no GPU", name),
                           "take the snapshot where the GPU is visible, such as inside a job or a container that has "
                           "it, or name the architectures with `--arch`");
  }
  return target;
}

/// Puts together again the file names that hold a comma.
Strings with_whole_file_names(const Strings& items) {
  Strings whole;
  for (const std::string& item : items) {
    whole.push_back(item);
    for (const char* comma : {",", ", "}) {
      if (whole.size() < 2 || is_file(whole.end()[-2]) || !is_file(whole.end()[-2] + comma + item)) continue;
      whole.pop_back();
      whole.back() += comma + item;
      break;
    }
  }
  return whole;
}

class TargetReader {
 public:
  TargetReader(const Deactivated& own, const SessionOptions& options, bool needs_gpu)
      : m_options(options), m_machine(own.environment, options.program, options.cache_use), m_needs_gpu(needs_gpu) {}

  std::string described(const Setting& setting) {
    Strings descriptions;
    for (const std::string& item : with_whole_file_names(target_items(setting.value))) {
      for (const std::string& description : descriptions_of(setting, item)) add_once(descriptions, description);
    }
    return joined(descriptions, ",");
  }

 private:
  Strings descriptions_of(const Setting& setting, const std::string& item) {
    constexpr std::string_view k_slurm = "slurm:";
    if (is_target_description(item)) return {item};
    if (lowercase(item).starts_with(k_slurm))
      return describe_partition(m_machine, cleaned(item.substr(k_slurm.size())), m_options);
    if (item == "-") return {description_of(read_target(item, "standard input", m_needs_gpu))};
    const std::vector<Path> files = typed_paths(m_machine, item);
    return mapped(files, [&](const Path& file) {
      if (const FileType type = file_status(file).type; type == FileType::missing || type == FileType::folder) {
        refuse_setting(setting, formatted("there is no file {}", file),
                       "name a file from `cudapick snapshot`, `slurm:PARTITION` or `aarch64`, or describe the machine "
                       "as in \"sm_80 driver=12.2\"");
      }
      return description_of(read_target(file, files.size() == 1 ? item : file.string(), m_needs_gpu));
    });
  }

  const SessionOptions& m_options;
  Machine m_machine;
  bool m_needs_gpu;
};

/// The variable is read again in every process of a build, where its relative path or its pipe may lead nowhere.
const Setting* described_earlier(const Setting& setting, const Deactivated& own, Inheritance inheritance) {
  const Setting* earlier = own.request.strongest("target");
  if (setting.origin.rank != Rank::setting || earlier == nullptr || earlier->origin != setting.origin) return nullptr;
  if (inheritance == Inheritance::whole) return earlier;
  const auto is_out_of_reach = [&](const std::string& item) {
    return !is_file(item) && (earlier->value + ",").find(formatted("@{},", item)) != std::string::npos;
  };
  const bool is_kept =
      inheritance == Inheritance::defaults && std::ranges::all_of(target_items(setting.value), is_out_of_reach);
  return is_kept ? earlier : nullptr;
}

}  // namespace

Request with_described_targets(Request request, const Deactivated& own, const SessionOptions& options) {
  const std::vector<Setting> all = request.all("target");
  if (all.empty()) return request;
  Setting setting = all[0];
  const auto equals = filtered(all, [&](const Setting& other) { return other.origin == setting.origin; });
  setting.value = joined(mapped(equals, &Setting::value), ",");

  const Setting* earlier = described_earlier(setting, own, options.inheritance);
  const bool needs_gpu = request.strongest("arch") == nullptr;
  const std::string value =
      earlier != nullptr ? earlier->value : TargetReader(own, options, needs_gpu).described(setting);
  std::erase_if(request.settings, [](const Setting& one) { return one.key == "target"; });
  return request.set("target", value, setting.origin);
}

}  // namespace cudapick
