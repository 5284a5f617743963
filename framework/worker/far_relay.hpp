// The far end of a launcher.
#pragma once

#include <optional>

#include "framework/wire/channel.hpp"

namespace opconform::worker {

/// Forks, and returns only in the child, as an ordinary worker with `channel` set up. The parent
/// carries its messages over standard input and output, says how it ended, and ends it when the
/// input closes: ssh would report no signal, and would leave a hung kernel running.
void fork_behind_relay(std::optional<wire::Channel>& channel);

}  // namespace opconform::worker
