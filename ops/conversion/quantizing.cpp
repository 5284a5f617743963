#include "ops/conversion/quantizing.hpp"

#include "ops/conversion/narrowing.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::ops {
namespace {

bool is_power_of_two(double x) { return std::bit_cast<uint64_t>(x) << 12 == 0; }

}  // namespace

Quantizer::Quantizer(const Call& call, DType to, DType precision, bool saturate)
    : to_(to),
      lowest_(static_cast<double>(info(to).lowest)),
      highest_(static_cast<double>(info(to).highest)),
      precision_(precision),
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
  Hull sum(quotient.ideal + zero_point);
  for (const double end : {quotient.low + zero_point, quotient.high + zero_point}) {
    sum.add(end);
    sum.add(static_cast<float>(end));
    if (info(precision_).size == 2) sum.add(info(precision_).format.nearest(end));
  }
  Hull result(narrow(to_, sum.ideal, saturate_));
  if (sum.low < sum.high) {
    result.add(narrow(to_, sum.low, saturate_));
    result.add(narrow(to_, sum.high, saturate_));
  }
  // Before opset 24, the tables that this op refers to made NaN of a saturated infinity.
  if (has_one_zero(to_) && std::isinf(static_cast<float>(std::max(-sum.low, sum.high))))
    result.nan = true;
  output.expect(index, result.acceptable());
}

void Quantizer::expect(Output& output, int64_t index, double x, double scale,
                       double zero_point) const {
  const auto quantize = [&](double value) {
    return static_cast<int>(std::clamp(std::rint(value) + zero_point, lowest_, highest_));
  };
  const auto ideal_of = [&](double value) -> double {
    return is_float(to_) ? narrow(to_, value + zero_point, saturate_) : quantize(value);
  };
  // Nearly every result is the ideal one, which saves working out what else would pass.
  if (const double exact = x / scale; !std::isnan(exact)) {
    const double ideal = ideal_of(exact);
    if (output.is_recording() || output.got().real(index) == ideal) {
      return is_float(to_) ? output.expect(index, Hull(ideal).acceptable())
                           : output.expect_integer(index, static_cast<int>(ideal));
    }
  }
  const Hull hull = quotient(x, scale);
  if (hull.nan) {
    if (!std::isnan(hull.ideal) || !is_float8(to_)) return output.unspecified();
    return output.expect(index, Acceptable::exactly(not_a_number));
  }
  if (is_float(to_)) return expect_float(output, index, hull, zero_point);
  output.expect_integer_between(index, quantize(hull.low), quantize(hull.high));
}

}  // namespace opconform::ops
