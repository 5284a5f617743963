// Random ops that fill a new tensor, whose shape is an attribute or that of an input.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// The output of either form. Requires the rule C1 of shapes, and C2: the dtype is one of the op's.
TensorType filled_output(const Call& call);

/// Adds an op with the attributes `shape` and `dtype`, and its counterpart that copies them from an
/// input. `spec` has neither, nor C1 and C2, and its `draw` sets only the parameters of its law.
void add_filling_ops(Catalog& catalog, const OpSpec& spec);

}  // namespace opconform::ops
