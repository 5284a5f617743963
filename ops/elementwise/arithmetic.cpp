#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {

void add_arithmetic(Catalog& catalog) {
  catalog.add(arithmetic(onnx_op("add", "Add", "a + b", dtypes::numbers()),
                         {.real = [](double a, double b) { return a + b; },
                          .integer = [](Int128 a, Int128 b) { return Exact(a + b); }}));

  catalog.add(arithmetic(onnx_op("sub", "Sub", "a - b", dtypes::numbers()),
                         {.real = [](double a, double b) { return a - b; },
                          .integer = [](Int128 a, Int128 b) { return Exact(a - b); }}));

  catalog.add(arithmetic(
      onnx_op("mul", "Mul", "a * b", dtypes::numbers()),
      {.real = [](double a, double b) { return a * b; },
       .integer = [](Int128 a,
                     Int128 b) { return __builtin_mul_overflow(a, b, &a) ? Exact() : a; }}));

  catalog.add(
      arithmetic(onnx_op("div", "Div", "a / b; integers round toward zero", dtypes::numbers()),
                 {.real = [](double a, double b) { return a / b; },
                  .integer = [](Int128 a, Int128 b) { return b == 0 ? Exact() : a / b; },
                  .divides = true}));
}

}  // namespace opconform::ops
