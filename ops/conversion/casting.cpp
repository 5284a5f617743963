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
    if (const double x = input.real(i); std::abs(x) < 0x1p64) {
      output.expect_integer(i, static_cast<Int128>(x));
    } else {
      output.unspecified();
    }
  }
}

/// ONNX's pages on these dtypes round to nearest even, and its own test vectors truncate.
void expect_truncated_or_rounded(const Tensor& input, Output& output) {
  const DTypeInfo& type = info(output.dtype());
  for (int64_t i = 0; i < input.size(); ++i) {
    const double x = input.real(i);
    const double rounded = std::rint(x);
    if (type.lowest <= rounded && rounded <= type.highest) {
      const auto [low, high] = std::minmax({static_cast<int>(x), static_cast<int>(rounded)});
      output.expect_integer_between(i, low, high);
    } else {
      output.unspecified();
    }
  }
}

void expect_rounded(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const DType to = output.dtype();
  const bool saturate = call.integer("saturate") != 0;
  const bool plain = info(to).size > 1 && is_float(input.dtype());
  for (int64_t i = 0; i < input.size(); ++i) {
    const double x = input.real(i);
    if (std::isnan(x) && to == DType::float4_e2m1fn) {
      // ONNX's page on this dtype makes it 6, and its own test vectors make it zero.
      output.unspecified();
    } else if (may_flush(call, x) && output.admits(i, Acceptable::exactly(x * 0))) {
      output.expect(i, Acceptable::exactly(x * 0));
    } else {
      output.expect(i, plain ? Acceptable::rounded(output.format(), x)
                             : Acceptable::exactly(narrow(to, input.number(i), saturate)));
    }
  }
}

void expect_power_of_two(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const DTypeInfo& type = info(output.dtype());
  const bool saturate = call.integer("saturate") != 0;
  const bool up = call.text("round_mode") == "up";
  const bool nearest = call.text("round_mode") == "nearest";
  for (int64_t i = 0; i < input.size(); ++i) {
    const Number x = input.number(i);
    if (std::isnan(x)) {
      output.expect(i, Acceptable::exactly(not_a_number));
    } else if (std::signbit(x) || may_flush(call, input.real(i))) {
      output.unspecified();
    } else if (const Number held = std::clamp(x, type.lowest, type.highest); held != x) {
      Acceptable acceptable =
          Acceptable::exactly(saturate ? static_cast<double>(held) : not_a_number);
      // Without saturation the standard speaks only of rounding to nearest.
      if (!saturate && !nearest) acceptable.low = acceptable.high = static_cast<double>(held);
      output.expect(i, acceptable);
    } else {
      const double below = std::ldexp(1.0, std::ilogb(x));
      const bool rises = up ? x > below : nearest && x >= 1.5 * below;
      output.expect(i, Acceptable::exactly(rises ? 2 * below : below));
    }
  }
}

}  // namespace

void expect_cast(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const DType to = output.dtype();
  if (to == DType::boolean) return expect_truth(call, output);
  if (to == DType::float8_e8m0fnu) return expect_power_of_two(call, output);
  if (is_float(to)) return expect_rounded(call, output);
  if (is_integral(input.dtype())) return expect_low_bits(input, output);
  if (info(to).bits < 8) return expect_truncated_or_rounded(input, output);
  expect_truncated(input, output);
}

}  // namespace opconform::ops
