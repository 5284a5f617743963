// A mistake in a spec is told as that spec's, never as a backend's.
#pragma once

#include "framework/spec/op_spec.hpp"

namespace opconform::spec {

/// Runs `work`, and puts the spec's name on any fault that is not the user's or the machine's.
void blaming_spec(const OpSpec& spec, const std::function<void()>& work);

/// That of this thread's innermost `blaming_spec`; null outside any. A signal handler may ask.
const OpSpec* spec_at_work();

}  // namespace opconform::spec
