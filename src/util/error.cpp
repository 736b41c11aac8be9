#include <ostream>

#include "cudapick/finding.hpp"

namespace cudapick {

std::ostream& operator<<(std::ostream& stream, const Code& code) { return stream << code.name(); }

Error::Error(Finding finding, ExitStatus status)
    : std::runtime_error(finding.message), m_finding(std::move(finding)), m_status(status) {}

Error Error::bad_input(std::string message, std::string remedy) {
  return Error({Code("bad-input"), Severity::error, std::move(message), std::move(remedy)}, ExitStatus::bad_input);
}

Error Error::cannot_write(std::string message, std::string remedy) {
  return Error({Code("cannot-write"), Severity::error, std::move(message), std::move(remedy)});
}

Error Error::cannot_load(std::string message) {
  return Error({Code("cannot-load"), Severity::error, std::move(message)});
}

Error Error::shortage(std::string message, std::string remedy) {
  return Error({Code("trial-interrupted"), Severity::error, std::move(message), std::move(remedy)});
}

}  // namespace cudapick
