#include "runtime/start.hpp"

#include "catalog/runtime_libraries.hpp"
#include "discover/cuda_files.hpp"
#include "discover/driver.hpp"
#include "os/system.hpp"
#include "runtime/driver_faults.hpp"
#include "runtime/mending.hpp"
#include "runtime/windows/dll_directories.hpp"

namespace cudapick {
namespace {

constexpr size_t k_script_limit = 256 << 10;

/// What the plan depends on, of a command.
struct Subject {
  Path program;
  /// The CUDA libraries that its words or its script spell out.
  Strings named_libraries;
  std::optional<PythonEnvironment> python;
  std::string library_path;
};

Strings libraries_named_by(Machine& machine, const Strings& words) {
  std::string text = joined(words, " ");
  for (const std::string& word : words) {
    if (word.ends_with(".py")) text += " " + machine.read(tidy_path(word), k_script_limit).value_or("");
  }
  Strings names;
  if (!contains(text, k_on_windows ? ".dll" : ".so")) return names;
  static const Pattern k_name(R"((?:^|[^\w/\\-])(lib[\w-]+\.so(?:\.\d+)*|[\w-]+\.dll))");
  for (const Strings& found : k_name.find_all(text)) {
    if (parse_library_name(found[0])) add_once(names, found[0]);
  }
  return names;
}

/// A `.venv` that merely lies here must not get its code into a program. These tools would run it anyway.
std::optional<PythonEnvironment> python_of(Machine& machine, const Needs& needs, const Path& program, Purpose purpose) {
  if (!needs.python) {
    if (auto own = read_python(machine, program)) return own;
  }
  const bool uses_project = has(Strings{"uv", "poetry", "pdm"}, program.stem().string());
  const bool is_python = needs.python && needs.python->origin.rank == Rank::command;
  if (purpose == Purpose::building && !uses_project && !is_python) return std::nullopt;
  for (PythonEnvironment& python : find_pythons(machine, needs)) {
    if (python.is_chosen || python.found_by != ".venv" || uses_project) return std::move(python);
  }
  return std::nullopt;
}

/// Whether there are wheels that no package here asks for. They are then for code that cannot be seen.
bool has_unclaimed_wheels(const Installation& installation, const std::vector<CudaPackage>& packages) {
  std::vector<const Distribution*> claimed;
  for (const CudaPackage& package : packages) {
    if (package.distribution != nullptr && package.kind != nullptr) claimed.push_back(package.distribution);
    if (package.is("jax")) claimed.push_back(installation.find(formatted("jax-cuda{}-plugin", package.cuda.major())));
  }
  std::erase(claimed, nullptr);
  for (size_t index = 0; index < claimed.size(); ++index) {
    for (const Requirement& requirement : claimed[index]->requirements) {
      const Distribution* wheel = installation.find(requirement.name);
      if (wheel != nullptr && is_library_wheel(wheel->name)) add_once(claimed, wheel);
    }
  }
  return std::ranges::any_of(installation.libraries, [&](const WheelLibrary& library) {
    return !has(claimed, installation.find(library.package));
  });
}

class StartPlanner {
 public:
  StartPlanner(Machine& machine, const Subject& subject)
      : m_machine(machine), m_subject(subject), m_loader(machine, folders_in(subject.library_path)) {}

  Handover plan() {
    const std::vector<Path> before = m_loader.library_path();
    if (!k_on_windows) mend_driver();
    std::optional<Installation> installation;
    if (m_subject.python) installation = read_installation(m_machine, *m_subject.python);
    PathMender mender(m_machine, m_loader, installation ? &*installation : nullptr);
    const Loading program = load_program(m_machine, m_loader, m_subject.program);
    const auto is_cuda = [](const Dependency& library) { return parse_library_name(library.name).has_value(); };
    if (std::ranges::any_of(program.libraries, is_cuda)) {
      // It has libraries of its own, which the environment's must not displace.
      mender.mend([&] { return load_program(m_machine, m_loader, m_subject.program).faults; }, program.cuda_major);
    } else if (installation) {
      mend_python(*installation, mender);
    }
    for (const std::string& name : m_subject.named_libraries) mender.mend([&] { return faults_of_name(name); }, 0);
    append(m_plan.mechanisms, mender.changes());
    if (m_loader.library_path() != before) write_variable(before, installation ? &*installation : nullptr);
    if constexpr (k_on_windows) {
      if (installation) append(m_plan.variables, windows::add_dll_directories(m_machine, m_loader.python_folders()));
    }
    return std::move(m_plan);
  }

 private:
  static std::vector<Path> folders_in(const std::string& list) {
    return mapped(split(list, {&k_path_separator, 1}),
                  [](const std::string& entry) { return tidy_path(k_on_windows ? cleaned(entry) : entry); });
  }

  std::vector<LoadFault> faults_of_name(const std::string& name) {
    PaperProcess process = m_loader.process_of(m_subject.program);
    if (!m_loader.open(process, name).at(0).file.empty()) return {};
    return {{LoadFault::Kind::missing, name}};
  }

  void mend_python(const Installation& installation, PathMender& mender) {
    const std::vector<CudaPackage> packages = find_cuda_packages(m_machine, installation);
    const CudaPackage* torch = !packages.empty() && packages[0].is("torch") ? packages.data() : nullptr;
    mender.put_wheels_before_older_copies();
    for (const CudaPackage& package : packages) {
      if (package.is_cpu_only) continue;
      const auto load = [&] { return load_package(m_machine, m_loader, installation, package, torch); };
      if (const Loading loading = load(); !loading.faults.empty())
        mender.mend([&] { return load().faults; }, loading.cuda_major);
    }
    if (has_unclaimed_wheels(installation, packages))
      mender.add_wheels(0, "no installed package would lead the loader to all of them");
  }

  /// Takes a stub or a compatibility library that does not start out of the driver's way.
  void mend_driver() {
    std::vector<Path> path = m_loader.library_path();
    const std::vector<Path> drivers = driver_libraries(m_machine, path);
    if (drivers.empty()) return;
    std::erase_if(path, [&](const Path& folder) {
      if (folder.filename() != "stubs" || std::ranges::none_of(m_machine.names(folder), is_driver_library))
        return false;
      m_plan.mechanisms.push_back({MechanismKind::search_paths, formatted("{} is taken off", folder),
                                   "its libcuda is only for linking, and would hide the driver"});
      return true;
    });
    m_loader.set_library_path(path);
    PaperProcess process;
    const Path given = m_loader.open(process, "libcuda.so.1").at(0).file;
    const auto is_given = [&](const Path& copy) { return m_machine.same_file(copy, given); };
    if (std::ranges::all_of(drivers, is_given)) return;

    Path working = drivers[0];
    if (const auto first = ask_driver(m_machine, working, Visibility::all); !first || first->status != 0)
      working = working_driver_behind(m_machine, path);
    if (working.empty() || is_given(working)) return;
    path.insert(path.begin(), linked_folder(working.parent_path(), is_driver_library));
    m_loader.set_library_path(path);
    m_plan.mechanisms.push_back({MechanismKind::search_paths,
                                 formatted("the driver in {} comes first", working.parent_path()),
                                 given.empty() ? "the loader finds none" : formatted("{} does not start", given)});
  }

  /// A folder of links to some of another's files, so that the rest of them stay out of the program's way.
  Path linked_folder(const Path& folder, bool (*is_wanted)(std::string_view)) {
    const Strings names = filtered(m_machine.names(folder), is_wanted);
    Path links = m_machine.data_folder() / "links" / digest(folder.string() + "\n" + joined(names, "\n"));
    for (const std::string& name : names) {
      if (m_machine.platform().link_target(links / name).empty()) write_link(links / name, folder / name);
    }
    m_machine.watch(links);
    m_own_folders.push_back(links);
    return links;
  }

  /// The user's entries keep their spelling, empty and relative ones included.
  void write_variable(const std::vector<Path>& before, const Installation* installation) {
    if (installation != nullptr) append(m_own_folders, installation->library_folders(0));
    Strings entries;
    const Strings typed = split_exactly(m_subject.library_path, k_path_separator);
    for (const Path& folder : m_loader.library_path()) {
      const auto own = std::ranges::find_if(
          typed, [&](const std::string& entry) { return !entry.empty() && tidy_path(entry) == folder; });
      if (has(before, folder) && own != typed.end()) {
        entries.push_back(*own);
      } else if (k_on_windows || has(m_own_folders, folder) || is_dedicated_folder(m_machine, folder)) {
        entries.push_back(folder.string());
      } else {
        const auto is_cuda = [](std::string_view name) { return parse_library_name(name).has_value(); };
        entries.push_back(linked_folder(folder, is_cuda).string());
      }
    }
    if (!m_subject.library_path.empty() && has(typed, "")) entries.emplace_back();
    m_plan.variables = {{library_path_variable(), std::nullopt, k_path_separator}};
    if (!entries.empty()) m_plan.variables[0].value = joined(entries, {&k_path_separator, 1});
  }

  Machine& m_machine;
  const Subject& m_subject;
  LoaderModel m_loader;
  Handover m_plan;
  /// Those that hold nothing but what the program is to get.
  std::vector<Path> m_own_folders;
};

}  // namespace

Handover plan_start(Machine& machine, const Needs& needs, const Command& command, Purpose purpose) {
  Subject subject{tidy_path(command.arguments.at(0)), libraries_named_by(machine, command.arguments), std::nullopt,
                  value_of(command.environment, library_path_variable())};
  const std::string key = formatted("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", host_name(), machine.real("."),
                                    subject.program, joined(subject.named_libraries, " "), subject.library_path,
                                    static_cast<int>(purpose), needs.python ? needs.python->value : "",
                                    machine.variable("VIRTUAL_ENV"), machine.variable("CONDA_PREFIX"));
  return machine.remember<Handover>("start", key, [&](Machine& inner) {
    subject.python = python_of(inner, needs, subject.program, purpose);
    return StartPlanner(inner, subject).plan();
  });
}

Environment started(Environment environment, const Handover& plan) {
  for (const VariableChange& change : plan.variables) {
    environment.erase(change.name);
    if (change.value) environment[change.name] = *change.value;
  }
  return environment;
}

}  // namespace cudapick
