#include "ops/conversion/quantizing.hpp"

#include "ops/conversion/narrowing.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::ops {
namespace {

bool is_power_of_two(double x) { return std::bit_cast<uint64_t>(x) << 12 == 0; }

}  // namespace

Quantizer::Quantizer(const Call& call, DType precision, bool saturate)
    : precision_(precision),
      saturate_(saturate),
      flushed_below_(call.allowances().flush_subnormals
                         ? std::max(info(call.input(0).dtype()).format.min_normal,
                                    info(precision).format.min_normal)
                         : 0) {}

Hull Quantizer::quotient(double x, double scale) const {
  Hull hull(x / scale);
  const double single = static_cast<float>(x) / static_cast<float>(scale);
  hull.add(single);
  // Many kernels multiply by the reciprocal, which is exact only for a power of two.
  if (!is_power_of_two(scale)) {
    const double error = oracles::ulp_limits::divide.single * float32_format.epsilon;
    hull.add(single * (1 - error));
    hull.add(single * (1 + error));
  }
  if (is_integral(precision_)) hull.add(std::trunc(hull.ideal));
  if (info(precision_).size == 2) {
    const FloatFormat& format = info(precision_).format;
    hull.add(format.nearest(hull.low));
    hull.add(format.nearest(hull.high));
    const double rounded_operands = format.nearest(x) / format.nearest(scale);
    hull.add(rounded_operands);
    hull.add(format.nearest(rounded_operands));
  }
  if (std::abs(x) < flushed_below_) hull.add(0);
  if (std::abs(scale) < flushed_below_) hull.add(not_a_number);
  return hull;
}

void Quantizer::expect_float(Output& output, int64_t index, const Hull& quotient,
                             double zero_point) const {
  const DType to = output.dtype();
  Hull sum(quotient.ideal + zero_point);
  for (const double end : {quotient.low + zero_point, quotient.high + zero_point}) {
    sum.add(end);
    sum.add(static_cast<float>(end));
    if (info(precision_).size == 2) sum.add(info(precision_).format.nearest(end));
  }
  Hull result(narrow(to, sum.ideal, saturate_));
  if (sum.low < sum.high) {
    result.add(narrow(to, sum.low, saturate_));
    result.add(narrow(to, sum.high, saturate_));
  }
  // Before opset 24, the tables that this op refers to made NaN of a saturated infinity.
  const bool is_fnuz = to == DType::float8_e4m3fnuz || to == DType::float8_e5m2fnuz;
  if (is_fnuz && std::isinf(static_cast<float>(std::max(-sum.low, sum.high)))) result.nan = true;
  output.expect(index, result.acceptable());
}

void Quantizer::expect(Output& output, int64_t index, double x, double scale,
                       double zero_point) const {
  const Hull hull = quotient(x, scale);
  const DTypeInfo& type = info(output.dtype());
  if (hull.nan) {
    if (!std::isnan(hull.ideal) || !is_float8(output.dtype())) return output.unspecified();
    return output.expect(index, Acceptable::exactly(not_a_number));
  }
  if (is_float(output.dtype())) return expect_float(output, index, hull, zero_point);
  const auto quantize = [&](double value) {
    return static_cast<int>(std::clamp(std::rint(value) + zero_point,
                                       static_cast<double>(type.lowest),
                                       static_cast<double>(type.highest)));
  };
  if (output.is_recording()) return output.expect_integer(index, quantize(hull.ideal));
  output.expect_integer_between(index, quantize(hull.low), quantize(hull.high));
}

}  // namespace opconform::ops
