// The shards of one run, put together again.
#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// Of all that decides which cases are drawn and how they are judged. It leaves out what may differ
/// from one machine to the next: paths, devices, jobs and time limits.
std::string plan_digest(const Plan& plan, const Report& blank, const Policy& policy);

struct ShardReport {
  std::string path;
  Report report;
};

/// The report of the unsharded run. Throws InputError unless each shard of one run is there once.
Report merge(const spec::Catalog& catalog, std::vector<ShardReport> shards);

}  // namespace opconform::engine
