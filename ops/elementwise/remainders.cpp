#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

Exact truncated_remainder(Int128 a, Int128 b) { return b == 0 ? Exact() : a % b; }

Exact floored_remainder(Int128 a, Int128 b) {
  if (b == 0) return std::nullopt;
  const Int128 rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Exact floored_quotient(Int128 a, Int128 b) {
  return b == 0 ? Exact() : (a - *floored_remainder(a, b)) / b;
}

/// Exact in any precision; this one has an instruction for it.
double rest_of(double a, double b) { return static_cast<double>(std::fmod(Number{a}, Number{b})); }

Acceptable real_remainder(const FloatFormat& format, double a, double b) {
  const double rest = rest_of(a, b);
  if (rest == 0) return a == 0 ? Acceptable::exactly(std::copysign(0.0, b)) : equal_to(0);
  return Acceptable::rounded(format, (rest < 0) != (b < 0) ? rest + b : rest);
}

/// Libraries floor either the true quotient or the rounded one.
Acceptable real_floor_quotient(const FloatFormat& format, double a, double b) {
  const Number quotient = Number{a} / b;
  if (std::isinf(a)) return or_nan(Acceptable::exactly(static_cast<double>(quotient)));
  if (a == 0 || !std::isfinite(quotient)) return Acceptable::exactly(static_cast<double>(quotient));
  // Here the steps of Python's method no longer round to the right integer.
  if (std::abs(quotient) * format.epsilon >= 0.25)
    return Acceptable::within_ulps(format, std::floor(quotient), 4);
  const double rest = rest_of(a, b);
  const Number whole =
      std::rint((Number{a} - rest) / b) - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
  Acceptable acceptable = equal_to(static_cast<double>(whole));
  acceptable.high = std::max(acceptable.high, std::floor(format.nearest(quotient)));
  acceptable.radius = acceptable.high - acceptable.low;
  return acceptable;
}

OpSpec division(OpSpec spec, std::string verdict,
                Acceptable (*real)(const FloatFormat&, double, double),
                Exact (*integer)(Int128, Int128)) {
  spec.verdict = std::move(verdict);
  spec.reference = [=](const Call& call, Outputs outputs) {
    if (is_integral(outputs[0].dtype())) return expect_integers(call, outputs[0], integer);
    expect_floats(call, outputs[0],
                  [&](double a, double b) { return real(outputs[0].format(), a, b); });
  };
  return binary(std::move(spec), true);
}

Number largest_quotient(const Call& call) {
  const Shape shape = common_shape(call, "C2");
  Walk a = walk_of(call, 0, shape);
  Walk b = walk_of(call, 1, shape);
  Number largest = 0;
  for (int64_t left = element_count(shape); left > 0; --left, a.advance(), b.advance()) {
    const Number quotient = call.input(0).number(a.offset()) / call.input(1).number(b.offset());
    if (std::isfinite(quotient)) largest = std::max(largest, std::abs(quotient));
  }
  return largest;
}

OpSpec mod() {
  OpSpec spec = onnx_op("mod", "Mod", "the remainder, with the sign of b, or of a if fmod",
                        dtypes::numbers());
  spec.verdict = "Exact; a zero has either sign. Integers with fmod may be refused.";
  spec = binary(std::move(spec), true);
  spec.attributes = {AttributeSpec::flag("fmod", false)};
  spec.rules.push_back({"C3", "fmod is 1 for floats"});
  spec.draw = [operands = spec.draw](Draw& draw) {
    operands(draw);
    if (is_float(draw.dtype())) return draw.set("fmod", int64_t{1});
    draw.flag("fmod", false);
  };
  spec.signature = [of_operands = spec.signature](const Call& call) {
    Signature signature = of_operands(call);
    const bool floats = is_float(call.input(0).dtype());
    const bool fmod = call.integer("fmod") != 0;
    call.require(fmod || !floats, "C3");
    // The text keeps fmod for floats, but ONNX's own vectors use it on integers.
    if (fmod && !floats) signature.standing = std::max(signature.standing, Standing::unsettled);
    return signature;
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    if (is_float(outputs[0].dtype()))
      return expect_floats(call, outputs[0],
                           [](double a, double b) { return equal_to(rest_of(a, b)); });
    expect_integers(call, outputs[0],
                    call.integer("fmod") != 0 ? truncated_remainder : floored_remainder);
  };
  return spec;
}

}  // namespace

void add_remainders(Catalog& catalog) {
  for (OpSpec spec :
       {mod(),
        division(
            other_op("remainder", "Array API remainder", "a - floor(a / b) * b, with the sign of b",
                     dtypes::numbers()),
            "Correctly rounded. A zero dividend gives the sign of b; any other zero has either.",
            real_remainder, floored_remainder),
        division(
            other_op("floor_divide", "Array API floor_divide", "floor(a / b)", dtypes::numbers()),
            "The floor of the true quotient or of the rounded one; within 4 ULP where floats "
            "are a quarter or more apart. An infinite dividend may give NaN.",
            real_floor_quotient, floored_quotient)}) {
    spec.features.push_back({"quotient", "the largest finite |a / b|", largest_quotient});
    catalog.add(std::move(spec));
  }
}

}  // namespace opconform::ops
