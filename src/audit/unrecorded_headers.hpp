#pragma once

#include "audit/identify.hpp"

namespace cudapick {

/// A bare nvcc leaves no list of headers. But where a source beside the binary includes a component that its toolkit
/// lacks, and no library tells which copy was meant, the header was the system's. Adds those headers.
void add_unrecorded_headers(AuditContext& context, Identifier& identifier, const BinaryReport& binary,
                            Ingredients& ingredients);

}  // namespace cudapick
