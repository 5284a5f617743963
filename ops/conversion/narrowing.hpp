// How ONNX rounds a number to the floats that lack an infinity or that saturate.
#pragma once

#include "framework/core/dtype.hpp"

namespace opconform::ops {

/// One of the four that have a sign.
inline bool is_float8(DType dtype) {
  return dtype >= DType::float8_e4m3fn && dtype <= DType::float8_e5m2fnuz;
}

inline bool has_one_zero(DType dtype) {
  return dtype == DType::float8_e4m3fnuz || dtype == DType::float8_e5m2fnuz;
}

/// Rounds once, to nearest even. What overflows becomes the largest value in float4_e2m1fn, and in
/// a float8 if `saturate`; otherwise infinity, or NaN where there is none. NaN stays NaN.
template <class Real>
double narrow(DType to, Real x, bool saturate) {
  const FloatFormat& format = info(to).format;
  const double rounded = format.nearest(x);
  if (std::isinf(rounded) && info(to).size == 1) {
    if (saturate || to == DType::float4_e2m1fn) return std::copysign(format.max, rounded);
    return to == DType::float8_e5m2 ? rounded : not_a_number;
  }
  return rounded == 0 && has_one_zero(to) ? 0 : rounded;
}

}  // namespace opconform::ops
