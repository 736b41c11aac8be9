#include "os/system.hpp"

#include <uv.h>

#include <array>

#include "os/windows/program.hpp"

namespace cudapick {
Environment process_environment() {
  Environment environment;
  uv_env_item_t* items = nullptr;
  int count = 0;
  if (uv_os_environ(&items, &count) != 0) throw std::bad_alloc();
  for (int i = 0; i < count; ++i) {
    std::string name = items[i].name;
    if constexpr (k_on_windows) name = windows::variable_name(name);
    environment.emplace(std::move(name), items[i].value);
  }
  uv_os_free_environ(items, count);
  return environment;
}

std::string value_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

Path own_program() {
  std::array<char, 4096> buffer{};
  size_t size = buffer.size();
  uv_exepath(buffer.data(), &size);
  if constexpr (k_on_windows) return windows::program_behind_shim(buffer.data());
  return buffer.data();
}

std::string host_name() {
  std::array<char, UV_MAXHOSTNAMESIZE> buffer{};
  size_t size = buffer.size();
  uv_os_gethostname(buffer.data(), &size);
  return buffer.data();
}

std::string processor_name() {
  uv_utsname_t names{};
  uv_os_uname(&names);
  return names.machine;
}

bool is_terminal(Stream stream) { return uv_guess_handle(static_cast<uv_file>(stream)) == UV_TTY; }

LoadedLibrary::LoadedLibrary(const Path& file) {
  uv_lib_t library{};
  if (uv_dlopen(file.string().c_str(), &library) != 0) throw Error::cannot_load(uv_dlerror(&library));
  m_handle = library.handle;
}

void* LoadedLibrary::symbol(const std::string& name) const {
  uv_lib_t library{static_cast<decltype(uv_lib_t::handle)>(m_handle), nullptr};
  void* address = nullptr;
  if (uv_dlsym(&library, name.c_str(), &address) != 0) throw Error::cannot_load(uv_dlerror(&library));
  return address;
}

std::string multiarch_name() { return replaced(processor_name(), "ppc", "powerpc") + "-linux-gnu"; }

}  // namespace cudapick
