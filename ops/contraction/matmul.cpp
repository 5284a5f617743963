#include "ops/contraction/batched.hpp"

namespace opconform::ops {
namespace {

Marks propagate_matmul(const Call& call, const std::vector<Marks>& inputs) {
  const BatchedProduct geometry(call, 1);
  Marks marks(static_cast<size_t>(element_count(geometry.batch) * geometry.m * geometry.n));
  geometry.for_each_product([&](const oracles::MatrixProduct& product) {
    const auto [m, k, n] = std::array{size_t(product.m), size_t(product.k), size_t(product.n)};
    Marks rows(m);
    Marks columns(n);
    for (size_t i = 0; i < m * k; ++i) rows[i / k] |= inputs[0][size_t(product.left_offset) + i];
    for (size_t i = 0; i < k * n; ++i)
      columns[i % n] |= inputs[1][size_t(product.right_offset) + i];
    for (size_t i = 0; i < m * n; ++i)
      marks[size_t(product.output_offset) + i] = rows[i / n] | columns[i % n];
  });
  return marks;
}

}  // namespace

void add_matmul(Catalog& catalog) {
  OpSpec spec = onnx_op("matmul", "MatMul", "the matrix product, as in NumPy",
                        dtypes::floats() + dtypes::wide_integers());
  spec.verdict = oracles::sum_verdict;
  spec.inputs = {{"a"}, {"b"}};
  spec.rules = {{"C1", "a and b have one dtype"}};
  declare_batched_product(spec, 1);
  spec.draw = [](Draw& draw) {
    const auto [left, right] = draw_batched_product(draw);
    draw.data(left, {.terms = left.back()});
    draw.data(right, {.terms = left.back(), .never_sparse = true});
  };
  spec.signature = [](const Call& call) -> Signature {
    call.require(call.input(0).dtype() == call.input(1).dtype(), "C1");
    return {{{call.input(0).dtype(), BatchedProduct(call, 1).output}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const oracles::Contraction contraction(call.input(0), call.input(1), call.allowances());
    BatchedProduct(call, 1).for_each_product(
        [&](const auto& product) { contraction.expect(outputs[0], product); });
  };
  spec.propagate = propagate_matmul;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
