// Holds a spec's generator and signature to what the spec declares. A kernel that was sent any
// other call would be blamed for refusing it.
#pragma once

#include "framework/spec/op_spec.hpp"

namespace opconform::spec {

/// Of a call that was drawn for a cell of `dtype`, and is meant to be valid. Throws SpecError.
void check_drawn_call(const OpSpec& spec, const Case& call, DType dtype);

/// Of what the spec says that such a call returns. Throws SpecError.
void check_signature(const Case& call, const Signature& signature);

}  // namespace opconform::spec
