// SIGINT and SIGTERM, as a request to stop and report.
#pragma once

#include <string>

#include "framework/core/report.hpp"

namespace opconform::engine {

/// Thrown out of any wait for a worker once a signal has come. It is no std::exception, so that
/// nothing takes it for a fault.
struct Interrupted {};

/// From now on a signal is only noted. Another, a second or more later, ends the process at once.
void catch_interruptions();

/// The signal that has come, or 0.
int interruption();

/// If a signal has come, the report says so.
void note_interruption(Report& report);

/// If a signal has come, the process dies of it now, so that a shell's loop around it stops too.
void end_if_interrupted();

}  // namespace opconform::engine
