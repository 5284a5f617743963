#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {

namespace limits = oracles::ulp_limits;

void add_elementary(Catalog& catalog) {
  // Overflow, the least normal result and underflow in float16, float32 and float64; ln(2) / 2.
  catalog.add(
      elementary(onnx_op("exp", "Exp", "e to the power of each element", dtypes::floats()),
                 {.real = [](auto x) { return std::exp(x); },
                  .limit = limits::exp,
                  .thresholds = {11.09, 9.704, 17.33, 88.72284, 87.33655, 103.972, 709.782712893384,
                                 708.396418532264, 745.133219101941, 0.3465736}}));

  catalog.add(
      elementary(onnx_op("sqrt", "Sqrt", "the square root of each element", dtypes::floats()),
                 {.real = [](auto x) { return std::sqrt(x); },
                  .limit = limits::sqrt,
                  .mostly_positive = true}));

  // Where tanh(x) rounds to x, where series give way to exp, where it rounds to 1, and where
  // exp(2x) overflows.
  catalog.add(elementary(
      onnx_op("tanh", "Tanh", "the hyperbolic tangent of each element", dtypes::floats()),
      {.real = [](auto x) { return std::tanh(x); },
       .limit = limits::tanh,
       .thresholds = {0.0004, 0.55, 0.625, 4.5, 9.01, 19.06, 44.36, 354.9}}));
}

}  // namespace opconform::ops
