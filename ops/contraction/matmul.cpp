#include "ops/elementwise/elementwise.hpp"
#include "oracles/contraction.hpp"

namespace opconform::ops {
namespace {

/// A call as a batch of matrix products; a vector counts as one row or one column.
struct Geometry {
  explicit Geometry(const Call& call) {
    const Shape& a = call.input(0).shape();
    const Shape& b = call.input(1).shape();
    call.require(call.input(0).dtype() == call.input(1).dtype(), "C1");
    call.require(!a.empty() && !b.empty(), "C2");
    m = a.size() > 1 ? a.end()[-2] : 1;
    k = a.back();
    n = b.size() > 1 ? b.back() : 1;
    call.require(k == (b.size() > 1 ? b.end()[-2] : b.back()), "C3");
    left_batch.assign(a.begin(), a.end() - std::min<int64_t>(2, std::ssize(a)));
    right_batch.assign(b.begin(), b.end() - std::min<int64_t>(2, std::ssize(b)));
    std::optional<Shape> broadcast = oracles::broadcast_shapes(left_batch, right_batch);
    call.require(broadcast.has_value(), "C4");
    batch = std::move(*broadcast);
  }

  void for_each_product(auto visit) const {
    Walk left(batch, oracles::broadcast_strides(left_batch, batch));
    Walk right(batch, oracles::broadcast_strides(right_batch, batch));
    const int64_t count = m * n == 0 ? 0 : element_count(batch);
    for (int64_t i = 0; i < count; ++i, left.advance(), right.advance()) {
      visit(oracles::MatrixProduct{m, k, n, left.offset() * m * k, right.offset() * k * n,
                                   i * m * n});
    }
  }

  int64_t m, k, n;
  Shape left_batch, right_batch, batch;
};

Signature matmul_signature(const Call& call) {
  const Geometry geometry(call);
  Shape shape = geometry.batch;
  if (call.input(0).rank() > 1) shape.push_back(geometry.m);
  if (call.input(1).rank() > 1) shape.push_back(geometry.n);
  return {{{call.input(0).dtype(), std::move(shape)}}};
}

void draw_matmul(Draw& draw) {
  const auto [batch, m, k, n] = draw.contraction();
  auto [left, right] = draw.broadcast_pair(batch, 2);
  left.insert(left.end(), {m, k});
  right.insert(right.end(), {k, n});
  const Condition* ranks = draw.where("rank");
  const bool large = draw.turn().scale != generators::Scale::ordinary;
  const double vectors = large || draw.where("shape") || (ranks && !ranks->admits(1)) ? 0 : 0.08;
  if (draw.chance("a_is_vector", vectors)) left = {k};
  if (draw.chance("b_is_vector", vectors)) right = {k};
  draw.data(left, {.terms = k});
  draw.data(right, {.terms = k, .never_sparse = true});
}

bool break_inner_extent(Draw& draw) {
  Shape shape = draw.call().inputs[0]->tensor.shape();
  shape.back() += 2;
  draw.reshape_input(0, shape);
  return true;
}

Marks propagate_matmul(const Call& call, const std::vector<Marks>& inputs) {
  const Geometry geometry(call);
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
  spec.rules = {
      {"C1", "a and b have one dtype"},
      {"C2", "neither is a scalar",
       [](Draw& draw) {
         draw.reshape_input(0, {});
         return true;
       }},
      {"C3", "the inner extents are equal", break_inner_extent},
      {"C4", "the batch shapes broadcast", [](Draw& draw) { return break_broadcast(draw, 2); }}};
  spec.features = {{"m", "rows of a", [](const Call& call) { return Geometry(call).m; }},
                   {"k", "the inner extent", [](const Call& call) { return Geometry(call).k; }},
                   {"n", "columns of b", [](const Call& call) { return Geometry(call).n; }},
                   {"broadcast", "1 if the batch shapes differ, else 0", [](const Call& call) {
                      const Geometry geometry(call);
                      return geometry.left_batch != geometry.right_batch;
                    }}};
  spec.draw = draw_matmul;
  spec.signature = matmul_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const oracles::Contraction contraction(call.input(0), call.input(1), call.allowances());
    Geometry(call).for_each_product(
        [&](const auto& product) { contraction.expect(outputs[0], product); });
  };
  spec.propagate = propagate_matmul;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
