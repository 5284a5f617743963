#pragma once

#include "framework/engine/minimize.hpp"

namespace opconform::engine {

/// For the first case of a block, which has ended its worker. If every call of the op does that,
/// this is the cell's finding: shrinking and explaining would cost many workers and tell nothing.
/// The op is put to the test once a run, on calls that do not depend on which block asks.
std::optional<Finding> finding_if_doomed(const Cell& cell, Examiner& examiner,
                                         const Witness& witness);

}  // namespace opconform::engine
