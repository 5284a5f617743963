#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

/// Nothing where the result is a fraction, or overflows.
Exact integer_power(Int128 base, Number exponent) {
  if (!std::isfinite(exponent) || exponent != std::rint(exponent)) return std::nullopt;
  if (base == 1 || base == -1) return base == 1 || std::fmod(exponent, 2) == 0 ? 1 : -1;
  if (exponent < 0) return std::nullopt;
  if (base == 0) return exponent == 0 ? 1 : 0;
  Int128 power = 1;
  for (int done = 0; done < exponent; ++done) {
    if (__builtin_mul_overflow(power, base, &power)) return std::nullopt;
  }
  return power;
}

template <class Real>
oracles::Near<Real> real_power(const Output& output, double base, Number exponent) {
  Number exact = 0;
  if (std::isnan(exponent) || std::abs(exponent) < 0x1p53) {
    exact = std::pow(Real{base}, static_cast<Real>(exponent));
  } else {
    // A double would lose the parity of such an integer, and glibc's powl mistakes -2^63.
    const bool odd = std::isfinite(exponent) && std::fmod(exponent, 2) != 0;
    const Number size = std::abs(base);
    const bool extreme = size == 0 || std::isinf(size);
    exact = extreme ? std::pow(std::abs(base), static_cast<double>(exponent))
                    : std::pow(size, exponent);
    if (odd && std::signbit(base)) exact = -exact;
  }
  if (base == 0 || base == 1 || exponent == 0 || std::isinf(base) || std::isinf(exponent))
    return {static_cast<Real>(exact)};
  return {static_cast<Real>(exact), oracles::ulp_limits::pow.of(output.dtype())};
}

template <class Real>
void expect_real_power(const Call& call, Output& output, int64_t index, double base,
                       Number exponent, bool signals) {
  oracles::Near<Real> power = real_power<Real>(output, base, exponent);
  power.nan = signals && (std::isnan(base) || std::isnan(exponent));
  if (output.settles(output.got().real(index), power)) return;
  const Acceptable acceptable = in_full(output, power);
  if (output.is_recording() || output.admits(index, acceptable))
    return output.expect(index, acceptable);
  // A kernel may bring the exponent to the base's dtype, or to the one that it computes in.
  const auto or_zero = [&](Number x) {
    return call.allowances().flush_subnormals &&
                   output.format().is_subnormal(static_cast<double>(x))
               ? x * 0
               : x;
  };
  for (const FloatFormat* format :
       {&output.format(), info(output.dtype()).size < 8 ? &float32_format : &float64_format}) {
    const Acceptable other =
        in_full(output, real_power<Real>(output, static_cast<double>(or_zero(base)),
                                         or_zero(format->nearest(exponent))));
    if (output.admits(index, other)) return output.expect(index, other);
  }
  output.expect(index, acceptable);
}

template <class Real>
void expect_powers(const Call& call, Output& output) {
  const Tensor& bases = call.input(0);
  const Tensor& exponents = call.input(1);
  const bool signals = has_signalling_nan(call);
  Walk x = walk_of(call, 0, output.shape());
  Walk y = walk_of(call, 1, output.shape());
  for (int64_t i = 0; i < output.size(); ++i, x.advance(), y.advance()) {
    const Number exponent = exponents.number(y.offset());
    if (is_float(output.dtype())) {
      expect_real_power<Real>(call, output, i, bases.real(x.offset()), exponent, signals);
    } else if (const Exact power = integer_power(bases.integer(x.offset()), exponent)) {
      output.expect_integer(i, *power);
    } else {
      output.unspecified();
    }
  }
}

/// Kernels have paths of their own for these, and most others overflow an integer.
void use_common_exponents(Draw& draw) {
  Input& exponents = *draw.call().inputs[1];
  const bool whole = is_integral(draw.dtype());
  if (draw.where("values") != nullptr || !draw.random().chance(whole ? 0.8 : 0.5)) return;
  for (int64_t i = 0; i < exponents.tensor.size(); ++i) {
    exponents.tensor.set(
        i,
        whole
            ? draw.random().among({0.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 7.0, 19.0, 30.0, 39.0, 62.0})
            : draw.random().among({2.0, 3.0, 0.5, -0.5, -1.0, -2.0, 0.0, 1.0, 4.0, 1.5, 17.0}));
  }
  repeat_along_broadcast_axes(exponents.tensor, exponents.layout);
}

void draw_pow(Draw& draw) {
  static const DTypes numbers = dtypes::numbers();
  const auto [left, right] = draw.broadcast_pair(draw.shape());
  const bool mixed = draw.chance("mixed", 0.35);
  draw.data(left, {.mostly_positive = draw.random().chance(0.5)});
  draw.data(mixed ? draw.dtype_among("exponent_dtype", numbers) : draw.dtype(), right);
  use_common_exponents(draw);
}

Number largest_power(const Call& call) {
  const Shape shape = common_shape(call, "C2");
  Walk a = walk_of(call, 0, shape);
  Walk b = walk_of(call, 1, shape);
  double largest = 0;
  for (int64_t left = element_count(shape); left > 0; --left, a.advance(), b.advance()) {
    const double power =
        std::pow(std::abs(call.input(0).real(a.offset())), call.input(1).real(b.offset()));
    if (power <= 0x1p63) largest = std::max(largest, power);
  }
  return largest;
}

Signature pow_signature(const Call& call) {
  const Tensor& exponents = call.input(1);
  call.require(std::ranges::count(dtypes::numbers(), exponents.dtype()) > 0, "C1");
  Signature signature{{{call.input(0).dtype(), common_shape(call, "C2")}}};
  for (int64_t i = 0; i < exponents.size() && is_integral(call.input(0).dtype()); ++i) {
    if (exponents.real(i) < 0) signature.standing = Standing::unsettled;
  }
  return signature;
}

}  // namespace

void add_pow(Catalog& catalog) {
  OpSpec spec = binary(onnx_op("pow", "Pow", "a to the power b",
                               dtypes::floats() + DTypes{DType::int32, DType::int64}));
  spec.verdict = ulp_verdict(oracles::ulp_limits::pow) +
                 " The exponent may first be rounded to the base's dtype. Integers are exact, and "
                 "unspecified where the result is a fraction or overflows; a negative exponent for "
                 "them may be refused.";
  spec.rules[0].text = "b is a float of 16 bits or more, or an integer";
  spec.features.push_back(
      {"mixed", "1 if the dtypes of a and b differ, else 0",
       [](const Call& call) { return call.input(0).dtype() != call.input(1).dtype(); }});
  spec.features.push_back({"power", "the largest |a ^ b| up to 2^63", largest_power});
  spec.draw = draw_pow;
  spec.signature = pow_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_powers<Real>(call, outputs[0]); });
  };
  spec.tolerates = {
      {"too_many_ulps", "the limit is 16 ULP"},
      {"low_precision_inputs", "a wider exponent may be rounded to a 16-bit base's dtype"}};
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
