#pragma once

#include "framework/engine/plan.hpp"
#include "framework/engine/worker_executor.hpp"

namespace opconform::engine {

/// Tells the calls that a known rule says may write out of bounds, if the backend keeps tensors
/// where no guard page stops that. Such a call can pass, and leave a heap that kills a later one.
/// Empty if there are none, or if a new worker would cost seconds. The cell must outlive it.
WorkerExecutor::Spoils known_overruns(const Cell& cell);

}  // namespace opconform::engine
