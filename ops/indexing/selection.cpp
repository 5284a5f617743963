#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

/// The row-major indices of the elements that are not zero, among the first `count`.
Integers nonzero_places(const Tensor& tensor, int64_t count) {
  const int64_t parts = is_complex(tensor.dtype()) ? 2 : 1;
  Integers places;
  for (int64_t i = 0; i < count; ++i) {
    if (tensor.real(i * parts) != 0 || (parts == 2 && tensor.real(2 * i + 1) != 0)) places.push_back(i);
  }
  return places;
}

/// The input's shape and the axis that is compressed, once flattened if there is none.
std::pair<Shape, size_t> compressed_axis(const Call& call) {
  const Tensor& input = call.input(0);
  call.require(input.rank() >= 1 && call.input(1).rank() == 1 && call.input(1).dtype() == DType::boolean, "C1");
  if (!call.has("axis")) return {{input.size()}, 0};
  return {input.shape(), read_axis(call, input.rank(), "C2")};
}

Integers kept_positions(const Call& call, int64_t extent) {
  return nonzero_places(call.input(1), std::min(call.input(1).size(), extent));
}

void draw_compress(Draw& draw) {
  const Tensor& input = draw.data(draw.shape({.least_rank = 1}));
  const auto axis = draw_optional_axis(draw, input.rank());
  const int64_t extent = axis ? input.shape()[*axis] : input.size();
  Random& random = draw.random();
  const int64_t shortfall = draw.integer("shortfall", -2, extent, [&]() -> int64_t {
    const int kind = random.weighted({65, 30, 5});
    return kind == 0 ? 0 : kind == 1 ? sample_count(random, extent) : random.between(-2, -1);
  });
  draw.data(DType::boolean, {extent - shortfall});
  const double share = random.among({0.5, 0.5, 0.5, 0.9, 0.9, 0.1, 1.0, 0.0});
  rework_data(draw, [&](Tensor& condition, int64_t i) { condition.set_integer(i, random.chance(share)); });
}

OpSpec compress() {
  OpSpec spec = moving_op("compress", "Compress",
                          "the slices along an axis, or the elements, where a condition holds");
  spec.verdict += " A condition longer than the axis may be refused; if not, its excess is ignored.";
  spec.inputs = {{"input"}, {"condition"}};
  spec.attributes = {{"axis", int64_t{0}, {}, optional}};
  spec.rules = {{"C1", "input is no scalar, and condition is a list of bool"}, axis_rule("C2")};
  spec.draw = draw_compress;
  spec.signature = [](const Call& call) {
    const auto [shape, axis] = compressed_axis(call);
    const int64_t kept = std::ssize(kept_positions(call, shape[axis]));
    return Signature{{{call.input(0).dtype(), with_extent(shape, axis, kept)}},
                     call.input(1).size() > shape[axis] ? Standing::unsettled : Standing::valid};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const auto [shape, axis] = compressed_axis(call);
    oracles::expect_taken(outputs[0], call.input(0), shape[axis], Around(shape, axis).inner,
                          kept_positions(call, shape[axis]));
  };
  return spec;
}

void draw_nonzero(Draw& draw) {
  const int64_t parts = is_complex(draw.data(draw.shape()).dtype()) ? 2 : 1;
  Random& random = draw.random();
  const double share = random.among({0.0, 0.1, 0.5, 0.5, 0.9, 0.99});
  rework_data(draw, [&](Tensor& x, int64_t i) {
    for (int64_t lane = i * parts; lane < (i + 1) * parts; ++lane) {
      if (random.chance(share)) x.set(lane, random.chance(0.2) ? -0.0 : 0.0);
    }
  });
}

OpSpec nonzero() {
  OpSpec spec = onnx_op("nonzero", "NonZero",
                        "the coordinates of the elements that are not zero, one row for each axis",
                        dtypes::movable());
  spec.verdict = "Exact, in row-major order. NaN is not zero, and -0.0 is. A scalar gives no rows.";
  spec.inputs = {{"x"}};
  spec.draw = draw_nonzero;
  spec.signature = [](const Call& call) {
    const Tensor& x = call.input(0);
    return Signature{{{DType::int64, {x.rank(), std::ssize(nonzero_places(x, x.size()))}}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const Tensor& x = call.input(0);
    const Integers places = nonzero_places(x, x.size());
    const Shape strides = row_major_strides(x.shape());
    int64_t index = 0;
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      for (const int64_t place : places)
        outputs[0].expect_integer(index++, place / strides[axis] % x.shape()[axis]);
    }
  };
  return spec;
}

}  // namespace

void add_selection(Catalog& catalog) {
  catalog.add(compress());
  catalog.add(nonzero());
}

}  // namespace opconform::ops
