#pragma once

#include "framework/core/audit_result.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// Judges faulty versions of each selected spec's own reference, on the spec's own cases. Throws
/// SpecError if a spec rejects its own reference.
std::vector<AuditedCell> audit(const spec::Catalog& catalog, const Selection& selection);

}  // namespace opconform::engine
