#include "ops/contraction/batched.hpp"

#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {
namespace {

bool break_inner_extent(Draw& draw) {
  Shape shape = draw.call().inputs[0]->tensor.shape();
  shape.back() += 2;
  draw.reshape_input(0, shape);
  return true;
}

}  // namespace

BatchedProduct::BatchedProduct(const Call& call, size_t right_slot) {
  const Shape& a = call.input(0).shape();
  const Shape& b = call.input(right_slot).shape();
  call.require(!a.empty() && !b.empty(), "C2");
  m = a.size() > 1 ? a.end()[-2] : 1;
  k = a.back();
  n = b.size() > 1 ? b.back() : 1;
  call.require(k == (b.size() > 1 ? b.end()[-2] : b.back()), "C3");
  left_batch.assign(a.begin(), a.end() - std::min<int64_t>(2, std::ssize(a)));
  right_batch.assign(b.begin(), b.end() - std::min<int64_t>(2, std::ssize(b)));
  std::optional<Shape> broadcast = oracles::broadcast_shapes(left_batch, right_batch);
  call.require(broadcast.has_value(), "C4");
  output = batch = std::move(*broadcast);
  if (a.size() > 1) output.push_back(m);
  if (b.size() > 1) output.push_back(n);
}

void BatchedProduct::for_each_product(
    const std::function<void(const oracles::MatrixProduct&)>& visit) const {
  Walk left(batch, oracles::broadcast_strides(left_batch, batch));
  Walk right(batch, oracles::broadcast_strides(right_batch, batch));
  const int64_t count = m * n == 0 ? 0 : element_count(batch);
  for (int64_t i = 0; i < count; ++i, left.advance(), right.advance()) {
    visit({m, k, n, left.offset() * m * k, right.offset() * k * n, i * m * n});
  }
}

void declare_batched_product(OpSpec& spec, size_t right_slot) {
  spec.rules.insert(spec.rules.end(),
                    {{"C2", "neither a nor b is a scalar",
                      [](Draw& draw) {
                        draw.reshape_input(0, {});
                        return true;
                      }},
                     {"C3", "the inner extents are equal", break_inner_extent},
                     {"C4", "the batch shapes broadcast", [right_slot](Draw& draw) {
                        auto& inputs = draw.call().inputs;
                        std::swap(inputs[1], inputs[right_slot]);
                        const bool broken = break_broadcast(draw, 2);
                        std::swap(inputs[1], inputs[right_slot]);
                        return broken;
                      }}});
  const auto read = [right_slot](const Call& call) { return BatchedProduct(call, right_slot); };
  spec.features = {{"m", "rows of a", [read](const Call& call) { return read(call).m; }},
                   {"k", "the inner extent", [read](const Call& call) { return read(call).k; }},
                   {"n", "columns of b", [read](const Call& call) { return read(call).n; }},
                   {"products", "how many matrix products the batch holds",
                    [read](const Call& call) { return element_count(read(call).batch); }},
                   {"broadcast", "1 if the batch shapes differ, else 0", [read](const Call& call) {
                      const BatchedProduct geometry = read(call);
                      return geometry.left_batch != geometry.right_batch;
                    }}};
}

std::array<Shape, 2> draw_batched_product(Draw& draw) {
  const auto [batch, m, k, n] = draw.contraction();
  auto [left, right] = draw.broadcast_pair(batch, 2);
  left.insert(left.end(), {m, k});
  right.insert(right.end(), {k, n});
  const Condition* ranks = draw.where("rank");
  const bool large = draw.turn().scale != generators::Scale::ordinary;
  const double vectors = large || draw.where("shape") || (ranks && !ranks->admits(1)) ? 0 : 0.08;
  if (draw.chance("a_is_vector", vectors)) left = {k};
  if (draw.chance("b_is_vector", vectors)) right = {k};
  return {left, right};
}

}  // namespace opconform::ops
