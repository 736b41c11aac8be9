#pragma once

namespace cudapick {

/// For a program's start. A closed standard stream would go to the next file that is opened, and what is printed into
/// that file. This holds its number: it still cannot be written, and is closed again for the user's command.
void hold_closed_streams();

}  // namespace cudapick
