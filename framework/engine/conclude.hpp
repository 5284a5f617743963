#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// With its backends and policy, and no results yet.
Report blank_report(const Backends& backends, const Policy& policy);

/// Runs a finding's case by each other route of the backend's `control` variant.
void run_controls(Finding& finding, const Cell& cell, Executor& executor);

}  // namespace opconform::engine
