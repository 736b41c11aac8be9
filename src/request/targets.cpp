#include "request/targets.hpp"

#include "catalog/driver_branches.hpp"
#include "util/pattern.hpp"

namespace cudapick {
namespace {

constexpr size_t k_most_targets = 256;
constexpr const char* k_target_example = "write `sm_80 sm_90 driver=12.2`, and if need be `aarch64` and `glibc=2.28`";

/// As `uname -m` would say; empty for any other word.
std::string processor_named(const std::string& word) {
  if (word == "aarch64" || word == "arm64") return "aarch64";
  if (word == "x86_64" || word == "x86-64" || word == "amd64") return "x86_64";
  return word == "ppc64le" ? word : "";
}

Strings description_words(std::string_view item) {
  static const Pattern k_spaced_sign(R"(\s*=\s*)");
  return split(k_spaced_sign.replace_all(lowercase(item.substr(0, item.find('@'))), "="), " \t;\"'");
}

/// `nvidia-smi` shows both the driver's own version and its CUDA release, and either will do.
Version cuda_of_typed_driver(const Version& typed) {
  if (typed.major() >= 100) return cuda_of_driver(typed);
  return typed.major() >= 9 ? typed.release() : Version{};
}

/// False for a word that means nothing.
bool add_target_word(const std::string& word, Target& target) {
  const size_t sign = word.find('=');
  const std::string key = sign == std::string::npos ? "" : word.substr(0, sign);
  const std::string value = word.substr(sign + 1);
  if ((key.empty() || key == "processor") && !processor_named(value).empty()) {
    target.processor = processor_named(value);
    return true;
  }
  if (key.empty() || key == "arch") {
    const ArchitectureList list = parse_architectures(value).value_or(ArchitectureList{});
    // After other words, a bare 12.2 is more likely a driver that lacks its key than a GPU.
    if (list.named.empty() || (key.empty() && !value.starts_with("sm") && contains(value, "."))) return false;
    add_once(target.architectures, list.named[0].number);
    return true;
  }
  const Version version = Version::parse(value).value_or(Version{});
  if (key == "driver") return (target.cuda = cuda_of_typed_driver(version)).known();
  if (key == "glibc") return (target.glibc = version).known();
  if (key == "glibcxx") return (target.runtime.glibcxx = version).known();
  return key == "cxxabi" && (target.runtime.cxxabi = version).known();
}

Target parse_target(const Setting& setting, const std::string& item) {
  if (!is_target_description(item)) {
    refuse_setting(setting, "here a target is described, and cannot be a file or a partition",
                   formatted("{}; a snapshot or a partition belongs in --target or CUDAPICK_TARGET", k_target_example));
  }
  const size_t at = item.find('@');
  Target target{at == std::string::npos ? formatted("the target `{}`", item) : item.substr(at + 1)};
  for (const std::string& word : description_words(item)) {
    if (!add_target_word(word, target))
      refuse_setting(setting, formatted("`{}` describes no GPU, driver, processor or glibc", word), k_target_example);
  }
  std::ranges::sort(target.architectures);
  return target;
}

}  // namespace

Strings target_items(std::string_view value) {
  static const Pattern k_more_architectures(R"(\d[\d.]*[af]?(\s.*)?)");
  Strings items;
  for (const std::string& piece : split(cleaned(value), ",\r\n")) {
    const std::string item = cleaned(piece);
    const bool continues = !items.empty() && is_target_description(items.back()) && !contains(items.back(), "@") &&
                           k_more_architectures.matches(item);
    if (continues) {
      items.back() += " arch=" + item;
    } else if (!item.empty()) {
      items.push_back(item);
    }
  }
  return items;
}

bool is_target_description(std::string_view item) {
  static const Pattern k_first_word(R"(sm_?\d+[af]?|(arch|driver|processor|glibc|glibcxx|cxxabi)=[^/\\]*)");
  const Strings words = description_words(item);
  return !words.empty() && (k_first_word.matches(words[0]) || !processor_named(words[0]).empty());
}

std::vector<Target> parse_targets(const Setting& setting) {
  const Strings items = target_items(setting.value);
  if (items.size() > k_most_targets)
    throw Error::bad_input(formatted("{} names more than {} targets", setting.origin.source, k_most_targets),
                           "name one machine of each kind");
  return mapped(items, [&](const std::string& item) { return parse_target(setting, item); });
}

std::string description_of(const Target& target) {
  static const Pattern k_separator(R"([,\r\n"'])");
  Strings words = mapped(target.architectures, [](int number) { return formatted("sm_{}", number); });
  const auto add = [&](const char* key, const Version& version) {
    if (version.known()) words.push_back(formatted("{}={}", key, version));
  };
  add("driver", target.cuda);
  if (!target.processor.empty()) words.push_back("processor=" + target.processor);
  add("glibc", target.glibc);
  add("glibcxx", target.runtime.glibcxx);
  add("cxxabi", target.runtime.cxxabi);
  return formatted("{} @{}", joined(words, " "), k_separator.replace_all(target.name, "_"));
}

Strings targets_as_typed(const Setting& setting) {
  Strings typed;
  for (const std::string& item : target_items(setting.value)) add_once(typed, item.substr(item.find('@') + 1));
  return typed;
}

void add_targets(Needs& needs) {
  const Setting* setting = needs.request.strongest("target");
  if (setting == nullptr) return;
  needs.targets = parse_targets(*setting);
  for (const Target& target : needs.targets) {
    if (target.processor.empty()) continue;
    if (needs.processor && needs.processor->name != target.processor) {
      throw Error::bad_input(formatted("{} names machines with two processors, {} and {}", setting->origin.source,
                                       needs.processor->name, target.processor),
                             "build once for each");
    }
    needs.processor = {target.processor, setting->origin};
  }
  if (!needs.architectures || !needs.architectures->native) return;
  std::vector<Architecture>& named = needs.architectures->named;
  for (const Target& target : needs.targets) {
    for (const int gpu : target.architectures) {
      if (!has(mapped(named, &Architecture::number), gpu)) named.push_back({gpu});
      needs.architectures->native = false;
    }
  }
}

}  // namespace cudapick
