#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

bool is_nonzero(const Tensor& tensor, int64_t i) {
  if (is_complex(tensor.dtype())) return tensor.real(2 * i) != 0 || tensor.real(2 * i + 1) != 0;
  return is_integral(tensor.dtype()) ? tensor.integer(i) != 0 : tensor.real(i) != 0;
}

/// Among the first `count` elements.
int64_t count_nonzero(const Tensor& tensor, int64_t count) {
  int64_t found = 0;
  for (int64_t i = 0; i < std::min(count, tensor.size()); ++i)
    found += int64_t{is_nonzero(tensor, i)};
  return found;
}

/// The input's shape and the axis that is compressed, once flattened if there is none.
std::pair<Shape, size_t> compressed_axis(const Call& call) {
  const Tensor& input = call.input(0);
  call.require(
      input.rank() >= 1 && call.input(1).rank() == 1 && call.input(1).dtype() == DType::boolean,
      "C1");
  if (!call.has("axis")) return {{input.size()}, 0};
  return {input.shape(), read_axis(call, input.rank(), "C2")};
}

Integers kept_positions(const Tensor& condition, int64_t extent) {
  Integers positions;
  for (int64_t i = 0; i < std::min(extent, condition.size()); ++i) {
    if (is_nonzero(condition, i)) positions.push_back(i);
  }
  return positions;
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
  rework_data(
      draw, [&](Tensor& condition, int64_t i) { condition.set_integer(i, random.chance(share)); });
}

OpSpec compress() {
  OpSpec spec = moving_op("compress", "Compress",
                          "the slices along an axis, or the elements, where a condition holds");
  spec.verdict +=
      " A condition longer than the axis may be refused; if not, its excess is ignored.";
  spec.inputs = {{"input"}, {"condition"}};
  spec.attributes = {{"axis", int64_t{0}, {}, optional}};
  spec.rules = {{"C1", "input is no scalar, and condition is a list of bool"}, axis_rule("C2")};
  spec.draw = draw_compress;
  spec.signature = [](const Call& call) {
    const auto [shape, axis] = compressed_axis(call);
    const int64_t kept = count_nonzero(call.input(1), shape[axis]);
    return Signature{{{call.input(0).dtype(), with_extent(shape, axis, kept)}},
                     call.input(1).size() > shape[axis] ? Standing::unsettled : Standing::valid};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const auto [shape, axis] = compressed_axis(call);
    oracles::expect_taken(outputs[0], call.input(0), shape[axis], Around(shape, axis).inner,
                          kept_positions(call.input(1), shape[axis]));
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
    return Signature{{{DType::int64, {x.rank(), count_nonzero(x, x.size())}}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const Tensor& x = call.input(0);
    if (outputs[0].size() == 0) return;
    const int64_t count = outputs[0].shape()[1];
    Shape place(x.shape().size());
    for (int64_t i = 0, column = 0; i < x.size(); ++i) {
      if (is_nonzero(x, i)) {
        for (int64_t row = 0; const int64_t coordinate : place)
          outputs[0].expect_integer(count * row++ + column, coordinate);
        ++column;
      }
      for (size_t axis = place.size(); axis-- > 0;) {
        if (++place[axis] < x.shape()[axis]) break;
        place[axis] = 0;
      }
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
