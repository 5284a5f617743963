// The conditions that a survey may state, and how far-fetched each is.
#pragma once

#include "framework/engine/survey/evidence.hpp"

namespace opconform::engine {

/// Plain conditions on each feature that the evidence has at several values. With `single_modes`,
/// none names two modes that have different stems.
Conditions plain_conditions(const Cell& cell, Evidence& evidence, bool single_modes);

/// Its first word. Modes that share one, as SAME_UPPER and SAME_LOWER do, share their code too.
std::string_view stem_of(std::string_view mode);

/// What it takes to write a condition down, in bits.
double bits_of(const Condition& condition);

}  // namespace opconform::engine
