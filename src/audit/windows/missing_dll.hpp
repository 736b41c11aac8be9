#pragma once

#include "audit/audit.hpp"

namespace cudapick::windows {

/// Says where the DLL is on this machine, or else what has it.
std::string remedy_for_missing_dll(AuditContext& context, const std::string& name);

}  // namespace cudapick::windows
