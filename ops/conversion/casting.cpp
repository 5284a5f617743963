#include "ops/conversion/casting.hpp"

#include "ops/conversion/narrowing.hpp"

namespace opconform::ops {
namespace {

/// Whether a kernel may read `x` as zero.
bool may_flush(const Call& call, double x) {
  return call.allowances().flush_subnormals && info(call.input(0).dtype()).format.is_subnormal(x);
}

void expect_truth(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  for (int64_t i = 0; i < input.size(); ++i) {
    const double x = input.real(i);
    output.expect_integer_between(i, x != 0 && !may_flush(call, x) ? 1 : 0, x != 0 ? 1 : 0);
  }
}

void expect_low_bits(const Tensor& input, Output& output) {
  const DTypeInfo& type = info(output.dtype());
  const Int128 modulus = Int128{1} << type.bits;
  const bool is_signed = type.lowest < 0;
  for (int64_t i = 0; i < input.size(); ++i) {
    const Int128 low = input.integer(i) & (modulus - 1);
    output.expect_integer(i, is_signed && low >= modulus / 2 ? low - modulus : low);
  }
}

void expect_truncated(const Tensor& input, Output& output) {
  for (int64_t i = 0; i < input.size(); ++i) {
    if (const double x = input.real(i); std::abs(x) < 0x1p63) {
      output.expect_integer(i, static_cast<int64_t>(x));
    } else if (std::abs(x) < 0x1p64) {
      output.expect_integer(i, static_cast<Int128>(x));
    } else {
      output.unspecified();
    }
  }
}

/// Cast's text names no rounding. ONNX's pages on these dtypes round to nearest, and its own test
/// vectors truncate.
void expect_truncated_or_rounded(const Tensor& input, Output& output) {
  const auto lowest = static_cast<double>(info(output.dtype()).lowest);
  const auto highest = static_cast<double>(info(output.dtype()).highest);
  for (int64_t i = 0; i < input.size(); ++i) {
    const double x = input.real(i);
    const double rounded = std::round(x);
    if (lowest <= rounded && rounded <= highest) {
      const auto [low, high] = std::minmax({static_cast<int>(x), static_cast<int>(rounded)});
      output.expect_integer_between(i, low, high);
    } else {
      output.unspecified();
    }
  }
}

template <class Real>
void expect_rounded(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const DType to = output.dtype();
  const bool saturate = call.integer("saturate") != 0;
  for (int64_t i = 0; i < input.size(); ++i) {
    const auto x = input.as<Real>(i);
    const auto rough = static_cast<double>(x);
    if (std::isnan(x) && to == DType::float4_e2m1fn) {
      // ONNX's page on this dtype makes it 6, and its own test vectors make it zero.
      output.unspecified();
    } else if (input.dtype() == to && output.admits(i, Acceptable::exactly(rough))) {
      // A cast that is left out does not saturate an infinity.
      output.expect(i, Acceptable::exactly(rough));
    } else if (may_flush(call, rough) && output.admits(i, Acceptable::exactly(rough * 0))) {
      output.expect(i, Acceptable::exactly(rough * 0));
    } else {
      output.expect(i, Acceptable::exactly(narrow(to, x, saturate)));
    }
  }
}

template <class Real>
void expect_power_of_two(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const FloatFormat& format = output.format();
  const bool saturate = call.integer("saturate") != 0;
  const bool up = call.text("round_mode") == "up";
  const bool nearest = call.text("round_mode") == "nearest";
  for (int64_t i = 0; i < input.size(); ++i) {
    const auto x = input.as<Real>(i);
    if (std::isnan(x)) {
      output.expect(i, Acceptable::exactly(not_a_number));
    } else if (std::signbit(x) || may_flush(call, input.real(i))) {
      output.unspecified();
    } else if (const Real held = std::clamp<Real>(x, format.min_normal, format.max); held != x) {
      Acceptable acceptable =
          Acceptable::exactly(saturate ? static_cast<double>(held) : not_a_number);
      // Without saturation the standard speaks only of rounding to nearest.
      if (!saturate && !nearest) acceptable.low = acceptable.high = static_cast<double>(held);
      output.expect(i, acceptable);
    } else {
      const double below = static_cast<double>(format.ulp(x));
      const bool rises = up ? x > below : nearest && x >= 1.5 * below;
      output.expect(i, Acceptable::exactly(rises ? 2 * below : below));
    }
  }
}

template <class Real>
void expect_float(const Call& call, Output& output) {
  if (output.dtype() == DType::float8_e8m0fnu) return expect_power_of_two<Real>(call, output);
  expect_rounded<Real>(call, output);
}

}  // namespace

void expect_cast(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const DType to = output.dtype();
  if (to == DType::boolean) return expect_truth(call, output);
  if (is_float(to)) {
    // A double holds every input but the 64-bit integers.
    if (is_integral(input.dtype()) && info(input.dtype()).size == 8)
      return expect_float<Number>(call, output);
    return expect_float<double>(call, output);
  }
  if (is_integral(input.dtype())) return expect_low_bits(input, output);
  if (info(to).bits < 8) return expect_truncated_or_rounded(input, output);
  expect_truncated(input, output);
}

}  // namespace opconform::ops
