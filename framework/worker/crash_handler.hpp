#pragma once

#include "framework/wire/channel.hpp"
#include "framework/worker/call_runner.hpp"

namespace opconform::worker {

/// On a fatal signal, records in `progress` a touch on one of the guards of `runner` (if any),
/// prints a backtrace to standard error, and lets the signal end the process.
void install_crash_handler(wire::Progress& progress, const CallRunner* runner);

}  // namespace opconform::worker
