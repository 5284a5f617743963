#include "ops/conversion/narrowing.hpp"

namespace opconform::ops {

double narrow(DType to, Number x, bool saturate) {
  const FloatFormat& format = info(to).format;
  const double rounded = format.nearest(x);
  if (std::isinf(rounded) && info(to).size == 1) {
    if (saturate || to == DType::float4_e2m1fn) return std::copysign(format.max, rounded);
    return to == DType::float8_e5m2 ? rounded : not_a_number;
  }
  const bool has_one_zero = to == DType::float8_e4m3fnuz || to == DType::float8_e5m2fnuz;
  return rounded == 0 && has_one_zero ? 0 : rounded;
}

}  // namespace opconform::ops
