// How ONNX rounds a number to the floats that lack an infinity or that saturate.
#pragma once

#include "framework/core/dtype.hpp"

namespace opconform::ops {

/// One of the four that have a sign.
inline bool is_float8(DType dtype) {
  return dtype >= DType::float8_e4m3fn && dtype <= DType::float8_e5m2fnuz;
}

/// Rounds once, to nearest even. What overflows becomes the largest value in float4_e2m1fn, and in
/// a float8 if `saturate`; otherwise infinity, or NaN where there is none. NaN stays NaN.
double narrow(DType to, Number x, bool saturate);

}  // namespace opconform::ops
