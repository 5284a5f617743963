// Many lanes of a tensor at once, for loops that are too hot for one call a lane.
#pragma once

#include "framework/core/tensor.hpp"

namespace opconform {

/// From lane `first` on. Floats round once; integers are truncated, and keep their low bits.
void store_lanes(Tensor& tensor, int64_t first, std::span<const double> values);

/// From lane `first` on, as `Tensor::real` and `Tensor::integer` give them.
void load_lanes(const Tensor& tensor, int64_t first, std::span<double> values);
void load_lanes(const Tensor& tensor, int64_t first, std::span<Int128> values);

}  // namespace opconform
