#pragma once

#include "machine/loader_model.hpp"

// Where Windows looks for a DLL. There are no run paths: the process and the way of loading decide.
namespace cudapick::windows {

/// The folder that a variable such as PROGRAMFILES names, or its usual place in a shell that lacks it.
Path system_folder(Machine& machine, const std::string& variable, const char* usual_name);
std::vector<Path> system_dll_folders(Machine& machine);

/// The program's own folder. For a virtual environment's Python it is that of the Python that it starts.
std::vector<Path> program_dll_folders(Machine& machine, const Path& program);

/// What the Python package around a binary gives to `os.add_dll_directory`, as far as its source tells.
std::vector<Path> folders_added_by_package(Machine& machine, const Path& binary);

/// The folders, in order, for all that loading `file` brings in. Python loads an extension without PATH.
std::vector<Path> dll_search_order(Machine& machine, const Path& file, const PaperProcess& process,
                                   const LoaderModel& loader);

/// Whether it is one of those that Microsoft's Visual C++ redistributable installs.
bool is_redistributable(std::string_view dll);
inline constexpr const char* k_install_redistributable =
    "install the Visual C++ runtime: `winget install --id Microsoft.VCRedist.2015+.x64`";

}  // namespace cudapick::windows
