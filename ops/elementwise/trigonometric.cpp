#include <numbers>

#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {

namespace limits = oracles::ulp_limits;

void add_trigonometric(Catalog& catalog) {
  // Near multiples of pi / 2 the result cancels, and far out range reduction changes its method.
  using std::numbers::pi;
  const std::vector<double> turns{pi / 4, pi / 2,    pi,    3 * pi / 2, 2 * pi,  25 * pi,
                                  355,    1000 * pi, 39000, 117435.992, 1e6 * pi};
  const std::vector<double> within_one{1e-4, 0.5, 0.625, 0.8, 0.975};

  catalog.add(elementary(
      onnx_op("sin", "Sin", "the sine", dtypes::floats()),
      {.real = [](auto x) { return std::sin(x); }, .limit = limits::sin, .thresholds = turns}));

  catalog.add(elementary(
      onnx_op("cos", "Cos", "the cosine", dtypes::floats()),
      {.real = [](auto x) { return std::cos(x); }, .limit = limits::cos, .thresholds = turns}));

  catalog.add(elementary(
      onnx_op("tan", "Tan", "the tangent", dtypes::floats()),
      {.real = [](auto x) { return std::tan(x); }, .limit = limits::tan, .thresholds = turns}));

  catalog.add(elementary(onnx_op("asin", "Asin", "the inverse sine", dtypes::floats()),
                         {.real = [](auto x) { return std::asin(x); },
                          .limit = limits::asin,
                          .thresholds = within_one}));

  catalog.add(elementary(onnx_op("acos", "Acos", "the inverse cosine", dtypes::floats()),
                         {.real = [](auto x) { return std::acos(x); },
                          .limit = limits::acos,
                          .thresholds = within_one}));

  catalog.add(elementary(onnx_op("atan", "Atan", "the inverse tangent", dtypes::floats()),
                         {.real = [](auto x) { return std::atan(x); },
                          .limit = limits::atan,
                          .thresholds = {1e-4, 0.41421356, 1, 2.41421356}}));
}

}  // namespace opconform::ops
