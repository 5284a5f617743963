#pragma once

#include <functional>
#include <optional>

namespace opconform::engine {

/// Hands out 0, 1, 2 and so on, each once, among threads; nothing when they are used up.
using NextTask = std::function<std::optional<size_t>()>;

/// Runs `job` on up to `jobs` threads. The first exception stops the handing out, and is rethrown.
void share_tasks(size_t tasks, int jobs, const std::function<void(const NextTask&)>& job);

}  // namespace opconform::engine
