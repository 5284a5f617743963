#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {

void add_arithmetic(Catalog& catalog) {
  const DTypes numbers = dtypes::numbers();
  catalog.add(arithmetic(onnx_op("add", "Add", "a + b", numbers), std::plus(), std::plus()));
  catalog.add(arithmetic(onnx_op("sub", "Sub", "a - b", numbers), std::minus(), std::minus()));
  catalog.add(arithmetic(
      onnx_op("mul", "Mul", "a * b", numbers), std::multiplies(),
      [](Int128 a, Int128 b) { return __builtin_mul_overflow(a, b, &a) ? Exact() : a; }));
  catalog.add(arithmetic(
      onnx_op("div", "Div", "a / b; integers round toward zero", numbers), std::divides(),
      [](Int128 a, Int128 b) { return b == 0 ? Exact() : a / b; }, true));
}

}  // namespace opconform::ops
