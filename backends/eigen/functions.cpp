#include <unsupported/Eigen/SpecialFunctions>

#include "elementwise.hpp"
#include "ops.hpp"

namespace opconform::eigen {

void add_functions(const oc_setup& setup) {
  add_unary<Floats>(setup, "exp", [](const auto& x) { return x.exp(); });
  add_unary<Floats>(setup, "expm1", [](const auto& x) { return x.expm1(); });
  add_unary<Floats>(setup, "log", [](const auto& x) { return x.log(); });
  add_unary<Floats>(setup, "log1p", [](const auto& x) { return x.log1p(); });
  add_unary<Floats>(setup, "log2", [](const auto& x) { return x.log2(); });
  add_unary<Floats>(setup, "log10", [](const auto& x) { return x.log10(); });
  add_unary<Floats>(setup, "sqrt", [](const auto& x) { return x.sqrt(); });
  add_unary<Floats>(setup, "rsqrt", [](const auto& x) { return x.rsqrt(); });
  add_unary<Floats>(setup, "sin", [](const auto& x) { return x.sin(); });
  add_unary<Floats>(setup, "cos", [](const auto& x) { return x.cos(); });
  add_unary<Floats>(setup, "tan", [](const auto& x) { return x.tan(); });
  add_unary<Floats>(setup, "asin", [](const auto& x) { return x.asin(); });
  add_unary<Floats>(setup, "acos", [](const auto& x) { return x.acos(); });
  add_unary<Floats>(setup, "atan", [](const auto& x) { return x.atan(); });
  add_unary<Floats>(setup, "sinh", [](const auto& x) { return x.sinh(); });
  add_unary<Floats>(setup, "cosh", [](const auto& x) { return x.cosh(); });
  add_unary<Floats>(setup, "tanh", [](const auto& x) { return x.tanh(); });
  add_unary<Floats>(setup, "asinh", [](const auto& x) { return x.asinh(); });
  add_unary<Floats>(setup, "acosh", [](const auto& x) { return x.acosh(); });
  add_unary<Floats>(setup, "atanh", [](const auto& x) { return x.atanh(); });
  add_unary<Floats>(setup, "erf", [](const auto& x) { return x.erf(); });
  add_unary<Floats>(setup, "sigmoid", [](const auto& x) { return x.logistic(); });
  add_unary<Floats>(setup, "reciprocal", [](const auto& x) { return x.inverse(); });
  add_unary<Floats>(setup, "ceil", [](const auto& x) { return x.ceil(); });
  add_unary<Floats>(setup, "floor", [](const auto& x) { return x.floor(); });
  add_unary<Floats>(setup, "round", [](const auto& x) { return x.rint(); });
  add_unary<Floats>(setup, "isnan", [](const auto& x) { return x.isNaN(); });
}

}  // namespace opconform::eigen
