#pragma once

#include "framework/core/timing.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {

struct Progress {
  int64_t done = 0;
  int64_t planned = 0;
  int64_t failed = 0;
  Timing last;  ///< Of the block that has just been finished.
};

/// Called by one thread at a time.
using ProgressListener = std::function<void(const Progress&)>;

/// Draws and judges every selected case on every backend.
Report run(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
           const Policy& policy, const ProgressListener& listener);

}  // namespace opconform::engine
