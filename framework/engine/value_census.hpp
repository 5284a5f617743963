// Sets of value classes, with one bit for each of `value_classes`.
#pragma once

#include "framework/core/tensor.hpp"

namespace opconform::engine {

uint64_t possible_value_classes(DType dtype);

/// Every judged element passes through here, so it works on bits.
uint64_t value_classes_in(const Tensor& tensor);

}  // namespace opconform::engine
