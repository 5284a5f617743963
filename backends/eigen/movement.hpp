// Eigen's Tensor kernels that move elements along one axis. Each result lies in `memory`, if given.
#pragma once

#include "dense.hpp"

namespace opconform::eigen {

void copy(const Dense& from, const Dense& to);

Dense slice(const Dense& input, size_t axis, int64_t first, int64_t count, void* memory = nullptr);

Dense strided_slice(const Dense& input, size_t axis, int64_t first, int64_t count, int64_t step,
                    void* memory);

/// `value` points to one element of the input's dtype.
Dense pad_with(const Dense& input, size_t axis, int64_t before, int64_t after, const void* value,
               void* memory = nullptr);

Dense tile(const Dense& input, size_t axis, int64_t times, void* memory = nullptr);

Dense reverse(const Dense& input, size_t axis, void* memory = nullptr);

/// Axis i of the result is axis `order[i]` of the input.
Dense transpose(const Dense& input, const std::vector<int64_t>& order, void* memory = nullptr);

Dense concatenate(const Dense& left, const Dense& right, size_t axis, void* memory = nullptr);

/// Tiles the axes of extent 1, by NumPy's rule.
Dense broadcast(const Dense& input, const Shape& shape);

}  // namespace opconform::eigen
