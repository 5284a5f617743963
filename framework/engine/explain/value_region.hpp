// Which values of the data a failure needs.
#pragma once

#include "framework/engine/explain/prober.hpp"

namespace opconform::engine {

struct ValueRegion {
  Conditions conditions;
  Trials inside;
  Trials outside;
  bool sharp = true;  ///< All values inside it were seen to fail.
};

/// Puts other values in the place of the one that the failing case cannot do without.
ValueRegion explain_values(const Cell& cell, const Finding& finding, Prober& prober);

}  // namespace opconform::engine
