// Where the standard can be read in several ways, a kernel must follow one of them throughout.
#pragma once

#include <functional>
#include <span>

#include "oracles/output.hpp"

namespace opconform::oracles {

/// Holds the outputs to whichever of `count` readings they come nearest; the first is the ideal.
/// `expect` states what is acceptable under one reading.
void expect_some_reading(std::span<Output> outputs, const Allowances& allowances, size_t count,
                         const std::function<void(size_t, std::span<Output>)>& expect);

}  // namespace opconform::oracles
