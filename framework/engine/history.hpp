#pragma once

#include "framework/engine/trail.hpp"

namespace opconform::engine {

/// For a finding whose case passes alone: looks for few earlier calls after which it fails, and
/// gives them to it as its history. It may also get another case, since its own was shrunk in a
/// worker that was already spoilt. `leads` are those of the block that met it.
void find_history(Finding& finding, const Cell& cell, std::span<const Lead> leads, const Plan& plan,
                  uint64_t seed);

}  // namespace opconform::engine
