// When a finding fails, found by varying its smallest case.
#pragma once

#include "framework/engine/explain/prober.hpp"

namespace opconform::engine {

/// Sets the finding's region, its trials and what does not matter. The calls that it makes depend
/// on the shrunk case alone, not on the seed. Failures in `taken` have other causes.
void explain(Finding& finding, const generators::Shrunk& shrunk, const Cell& cell,
             Examiner& examiner, const Regions& taken, const ProbeListener& listener);

}  // namespace opconform::engine
