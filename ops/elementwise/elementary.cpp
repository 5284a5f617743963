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

  catalog.add(elementary(other_op("rsqrt", "PyTorch torch.rsqrt", "1 / sqrt(x)", dtypes::floats()),
                         {.real = [](auto x) { return 1 / std::sqrt(x); },
                          .limit = limits::rsqrt,
                          .mostly_positive = true}));

  catalog.add(elementary(onnx_op("reciprocal", "Reciprocal", "1 / x", dtypes::floats()),
                         {.real = [](auto x) { return 1 / x; }, .limit = limits::divide}));

  catalog.add(elementary(
      other_op("expm1", "Array API expm1", "exp(x) - 1, accurate near 0", dtypes::floats()),
      {.real = [](auto x) { return std::expm1(x); },
       .limit = limits::expm1,
       .thresholds = {1e-8, 0.3465736, 11.09, 17.33, 37.43, 88.72284, 709.782712893384}}));

  // Range reduction splits each binade at the square root of 2.
  const std::vector<double> splits{0.70710678, 1, 1.41421356};
  catalog.add(elementary(onnx_op("log", "Log", "the natural logarithm", dtypes::floats()),
                         {.real = [](auto x) { return std::log(x); },
                          .limit = limits::log,
                          .thresholds = splits,
                          .mostly_positive = true}));

  catalog.add(
      elementary(other_op("log2", "Array API log2", "the logarithm to base 2", dtypes::floats()),
                 {.real = [](auto x) { return std::log2(x); },
                  .limit = limits::log2,
                  .thresholds = splits,
                  .mostly_positive = true}));

  catalog.add(
      elementary(other_op("log10", "Array API log10", "the logarithm to base 10", dtypes::floats()),
                 {.real = [](auto x) { return std::log10(x); },
                  .limit = limits::log10,
                  .thresholds = splits,
                  .mostly_positive = true}));

  catalog.add(elementary(
      other_op("log1p", "Array API log1p", "log(1 + x), accurate near 0", dtypes::floats()),
      {.real = [](auto x) { return std::log1p(x); },
       .limit = limits::log1p,
       .thresholds = {1e-16, 1e-8, 0.29289322, 0.41421356, 0.8},
       .mostly_positive = true}));

  // Where fits change, and where the result rounds to 1.
  OpSpec erf = elementary(onnx_op("erf", "Erf", "the error function", dtypes::floats()),
                          {.real = [](auto x) { return std::erf(x); },
                           .limit = limits::erf,
                           .thresholds = {1e-4, 0.84375, 0.921875, 1.25, 3.925, 5.93}});
  erf.tolerates = {{"too_many_ulps", "the limit is 16 ULP"}};
  catalog.add(std::move(erf));
}

}  // namespace opconform::ops
