// The bit patterns of floats of 16 bits and fewer.
#pragma once

#include <span>

#include "framework/core/dtype.hpp"

namespace opconform {

double decode_minifloat(DType dtype, uint16_t bits);

/// `value` must already lie on the dtype's grid. Infinity becomes NaN where the dtype has none,
/// and both become the largest value in float4_e2m1fn. float8_e8m0fnu drops the sign, and takes
/// zero for its least value.
uint16_t encode_minifloat(DType dtype, double value);

/// By bit pattern.
std::span<const float> float16_values();

}  // namespace opconform
