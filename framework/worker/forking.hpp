// A worker that has loaded its backend and run nothing can be the origin of others. A copy of it
// is ready in milliseconds, where importing a framework takes seconds.
#pragma once

#include <sys/types.h>

#include <optional>

#include "framework/wire/channel.hpp"

namespace opconform::worker {

/// fork(), with whatever the process's runtime must do around it.
using Fork = pid_t (*)();

/// For a backend that knows that its library, once loaded, works in a copy of the process.
void allow_forking(Fork fork);

/// Also false if loading started a thread: a fork would leave its locks held for ever.
bool can_fork();

/// Forks whenever the judge asks, until it hangs up. Returns only in a copy, which is then a child
/// of the judge with a process group, a log and a `channel` of its own.
void fork_on_request(std::optional<wire::Channel>& channel);

}  // namespace opconform::worker
