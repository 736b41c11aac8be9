#pragma once

#include "handover/variables.hpp"

// The variables that vcvarsall.bat sets, without which neither cl nor nvcc finds the standard library or the SDK.
namespace cudapick::windows {

/// What vcvarsall sets for the toolset; of a list, only the entries that it adds. Empty when it fails, and `failure`
/// then says how.
Environment toolset_variables(Machine& machine, const Compiler& host, std::string* failure = nullptr);

/// Makes the environment that of the toolset's developer shell. False when it is that already.
bool enter_developer_shell(Machine& machine, const Compiler& host, VariableEdits& edits);

/// For the child that `toolset_variables` has the batch file start.
std::string variables_report(const Environment& environment);

/// Puts at the end of a list of folders those that it lacks.
void append_entries(VariableEdits& edits, const std::string& name, const Strings& more);
/// Takes the entries that `is_unwanted` picks out of a list of folders. False when there are none.
bool drop_entries(VariableEdits& edits, const std::string& name, const std::function<bool(const Path&)>& is_unwanted);

}  // namespace cudapick::windows
