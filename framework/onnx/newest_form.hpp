// The way back from older_forms.hpp.
#pragma once

#include "framework/onnx/stored_call.hpp"

namespace opconform::onnx {

/// Rewrites a call from the form of its opset to its op's newest form, with the same meaning. Its
/// opset rises to the oldest that a model can be built for. Throws Unreadable where the older form
/// says something that the newest cannot.
void raise_to_newest_form(StoredCall& call);

}  // namespace opconform::onnx
