#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {

namespace limits = oracles::ulp_limits;

void add_hyperbolic(Catalog& catalog) {
  // exp(x) overflows a little before these do.
  const std::vector<double> overflows{1e-4, 1, 11.09, 11.78, 88.73, 89.41, 709.79, 710.47};

  catalog.add(elementary(onnx_op("sinh", "Sinh", "the hyperbolic sine", dtypes::floats()),
                         {.real = [](auto x) { return std::sinh(x); },
                          .limit = limits::sinh,
                          .thresholds = overflows}));

  catalog.add(elementary(onnx_op("cosh", "Cosh", "the hyperbolic cosine", dtypes::floats()),
                         {.real = [](auto x) { return std::cosh(x); },
                          .limit = limits::cosh,
                          .thresholds = overflows}));

  catalog.add(elementary(onnx_op("asinh", "Asinh", "the inverse hyperbolic sine", dtypes::floats()),
                         {.real = [](auto x) { return std::asinh(x); },
                          .limit = limits::asinh,
                          .thresholds = {1e-4, 1, 0x1p12, 0x1p28}}));

  catalog.add(
      elementary(onnx_op("acosh", "Acosh", "the inverse hyperbolic cosine", dtypes::floats()),
                 {.real = [](auto x) { return std::acosh(x); },
                  .limit = limits::acosh,
                  .thresholds = {1, 2, 0x1p12, 0x1p28},
                  .mostly_positive = true}));

  catalog.add(
      elementary(onnx_op("atanh", "Atanh", "the inverse hyperbolic tangent", dtypes::floats()),
                 {.real = [](auto x) { return std::atanh(x); },
                  .limit = limits::atanh,
                  .thresholds = {1e-4, 0.5, 0.8, 1}}));

  // Where tanh(x) rounds to x, where series give way to exp, where it rounds to 1, and where
  // exp(2x) overflows.
  catalog.add(elementary(
      onnx_op("tanh", "Tanh", "the hyperbolic tangent of each element", dtypes::floats()),
      {.real = [](auto x) { return std::tanh(x); },
       .limit = limits::tanh,
       .thresholds = {0.0004, 0.55, 0.625, 4.5, 9.01, 19.06, 44.36, 354.9}}));
}

}  // namespace opconform::ops
