#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// With its backends and policy, and no results yet.
Report blank_report(const Backends& backends, const Policy& policy);

/// Names the grouped findings, and unless the report is a shard, holds it to its gates.
void finish_report(const spec::Catalog& catalog, Report& report);

/// Runs a finding's case by each other route of the backend's `control` variant.
void run_controls(Finding& finding, const Cell& cell, Executor& executor);

}  // namespace opconform::engine
