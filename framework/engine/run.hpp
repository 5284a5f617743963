#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

struct Progress {
  int64_t done = 0;
  int64_t planned = 0;
  int64_t failed = 0;
  std::string doing;  ///< The backend and op that were last finished with.
};

/// Called by one thread at a time.
using ProgressListener = std::function<void(const Progress&)>;

/// Draws and judges every selected case on every backend.
Report run(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
           const Policy& policy, const ProgressListener& listener);

}  // namespace opconform::engine
