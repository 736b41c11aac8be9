#pragma once

#include "explain/diagnosis.hpp"
#include "runtime/python_report.hpp"

namespace cudapick {

/// What is wrong on this machine with the packages and libraries that a log names, and with the driver if it speaks of
/// the GPU. The worst comes first. No rule has to know the log's sentences.
std::vector<PackageFault> faults_of_named_parts(Session& session, const LogReport& report);

/// `cudapick start` as a cure.
Cure cure_by_start(Session& session, const FailedCommand& failed, const std::string& proof);

}  // namespace cudapick
