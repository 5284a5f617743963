#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

struct Function {
  Acceptable (*real)(double);
  Int128 (*integer)(Int128);
};

OpSpec exact(OpSpec spec, std::string verdict, Function function) {
  spec.verdict = std::move(verdict);
  spec.reference = [function](const Call& call, Outputs outputs) {
    if (is_float(outputs[0].dtype()))
      return expect_floats(call, outputs[0], [&](double x, double) { return function.real(x); });
    expect_integers(call, outputs[0], [&](Int128 x, Int128) { return function.integer(x); });
  };
  // Where floats stop having a fraction, and so where rounding by adding a constant goes wrong.
  return unary(std::move(spec), {0.5, 1024, 0x1p22, 0x1p23, 0x1p51, 0x1p52});
}

/// ONNX keeps the sign of a zero that comes in, and is silent on one that rounding makes.
template <double (*round)(double)>
OpSpec rounding(OpSpec spec) {
  return exact(
      std::move(spec), "Exact. A zero keeps its sign; one made by rounding has either.",
      {.real = [](double x) { return x == 0 ? Acceptable::exactly(x) : equal_to(round(x)); }});
}

}  // namespace

void add_exact_unary(Catalog& catalog) {
  using enum DType;
  const DTypes with_sign = dtypes::floats() + DTypes{int32, int64, int8, int16};
  const char* of_signs = "Exact, zeros included. The least integer is unspecified.";

  catalog.add(exact(onnx_op("abs", "Abs", "the absolute value", dtypes::numbers()), of_signs,
                    {[](double x) { return Acceptable::exactly(std::abs(x)); },
                     [](Int128 x) { return x < 0 ? -x : x; }}));

  catalog.add(
      exact(onnx_op("neg", "Neg", "-x", with_sign), of_signs,
            {[](double x) { return Acceptable::exactly(-x); }, [](Int128 x) { return -x; }}));

  catalog.add(
      exact(onnx_op("sign", "Sign", "-1, 0 or 1", dtypes::numbers()),
            "Exact; a zero has either sign. NaN gives NaN or 0.",
            {[](double x) {
               return std::isnan(x) ? or_nan(equal_to(0)) : equal_to(x > 0 ? 1 : x < 0 ? -1 : 0);
             },
             [](Int128 x) { return std::clamp<Int128>(x, -1, 1); }}));

  catalog.add(exact(
      onnx_op("relu", "Relu", "max(0, x)", with_sign),
      "Exact; a zero has either sign. NaN gives NaN or 0.",
      {[](double x) { return std::isnan(x) ? or_nan(equal_to(0)) : equal_to(std::max(x, 0.0)); },
       [](Int128 x) { return std::max<Int128>(x, 0); }}));

  catalog.add(rounding<std::ceil>(onnx_op("ceil", "Ceil", "rounds up", dtypes::floats())));
  catalog.add(rounding<std::floor>(onnx_op("floor", "Floor", "rounds down", dtypes::floats())));
  catalog.add(rounding<std::nearbyint>(
      onnx_op("round", "Round", "rounds to nearest, ties to even", dtypes::floats())));
  catalog.add(rounding<std::trunc>(
      other_op("trunc", "Array API trunc", "rounds toward zero", dtypes::floats())));
}

}  // namespace opconform::ops
