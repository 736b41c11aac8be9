#include "machine/machine.hpp"
#include "os/windows/registry.hpp"

namespace cudapick {

std::map<std::string, std::string> Machine::registry(const std::string& key) {
  windows::RegistryKey entries = windows::read_registry(key);
  note(Question::registry, key, windows::registry_digest(entries));
  return entries;
}

}  // namespace cudapick
