#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

/// A view of a row-major tensor of `shape`, with its axes in another order.
struct Permuted {
  Permuted(const Shape& from, const Integers& order) {
    const Shape row_major = row_major_strides(from);
    for (const int64_t axis : order) {
      shape.push_back(from[static_cast<size_t>(axis)]);
      strides.push_back(row_major[static_cast<size_t>(axis)]);
    }
  }

  void expect(Output& output, const Tensor& input) const {
    oracles::expect_view(output, input, shape, strides);
  }

  Shape shape;
  Shape strides;
};

Permuted transposed(const Call& call) {
  const Tensor& data = call.input(0);
  const Integers axes = first_integers(data.rank());
  if (!call.has("perm")) return {data.shape(), {axes.rbegin(), axes.rend()}};
  call.require(std::ranges::is_permutation(call.integers("perm"), axes), "C1");
  return {data.shape(), call.integers("perm")};
}

void draw_transpose(Draw& draw) {
  const int rank = draw.data(draw.shape()).rank();
  if (rank == 0 || !draw.present("perm", 0.85)) return;
  // Kernels have paths of their own for orders that move a single axis.
  Random& random = draw.random();
  const int64_t moved = random.chance(0.4) ? random.between(0, rank - 1) : -1;
  Integers order;
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t passed = draw.integer({"axes_passed", axis}, 0, axis, [&] {
      return moved < 0 || axis == moved ? random.between(0, axis) : 0;
    });
    order.insert(order.end() - passed, axis);
  }
  if (draw.chance("inverted", 0.5)) {
    const Integers forward = order;
    for (int64_t place = 0; const int64_t axis : forward)
      order[static_cast<size_t>(axis)] = place++;
  }
  draw.set("perm", order);
}

bool break_permutation(Draw& draw) {
  Integers order = first_integers(draw.call().inputs[0]->tensor.rank());
  if (order.size() < 2) return false;
  const int64_t way = draw.integer("flaw", 0, 2);
  order.back() = way == 0 ? 0 : std::ssize(order);
  if (way == 2) order.pop_back();
  draw.set("perm", order);
  return true;
}

OpSpec transpose() {
  OpSpec spec =
      moving_op("transpose", "Transpose", "puts the axes in another order", dtypes::all());
  spec.inputs = {{"data"}};
  spec.attributes = {{"perm", Integers(), {}, optional}};
  spec.rules = {{"C1", "perm lists each axis once, counted from the front", break_permutation}};
  spec.draw = draw_transpose;
  spec.signature = [](const Call& call) {
    return Signature{{{call.input(0).dtype(), transposed(call).shape}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    transposed(call).expect(outputs[0], call.input(0));
  };
  return spec;
}

struct Blocks {
  explicit Blocks(const Call& call) : side(call.integer("blocksize")) {
    const Shape& shape = call.input(0).shape();
    call.require(shape.size() == 4, "C1");
    call.require(side > 0 && side <= INT32_MAX, "C2");
    std::tie(n, c, h, w) = std::tuple(shape[0], shape[1], shape[2], shape[3]);
  }

  int64_t side;
  int64_t n = 0, c = 0, h = 0, w = 0;
};

/// Draws the input of an op whose `divided` axes are multiples of blocksize to the `power`.
void draw_blocks(Draw& draw, std::initializer_list<size_t> divided, int power) {
  Shape shape = draw.shape({.least_rank = 4, .most_rank = 4});
  const int64_t side = draw.integer("blocksize", 1, 64, [&] {
    const int64_t room = room_to_grow(shape, shape) * (power == 2 ? shape[1] : 1);
    const auto wanted = draw.random().among<int64_t>({1, 2, 2, 2, 3, 3, 4, 4, 5, 8});
    return wanted * wanted <= 4 * room ? wanted : 2;
  });
  draw.set("blocksize", side);
  const int64_t unit = power == 2 ? side * side : side;
  // A short axis counts whole blocks, so that there is often more than one.
  const bool multiplies = draw.chance("whole_blocks", element_count(shape) < 512 ? 0.6 : 0);
  for (const size_t axis : divided)
    shape[axis] = (multiplies ? shape[axis] : (shape[axis] + unit - 1) / unit) * unit;
  draw.data(shape);
}

OpSpec block_op(std::string name, const std::string& onnx_name, std::string summary,
                std::string divisibility) {
  OpSpec spec = moving_op(std::move(name), onnx_name, std::move(summary));
  spec.inputs = {{"input"}};
  spec.attributes = {{"blocksize", int64_t{1}, {}, required}};
  spec.rules = {{"C1", "input has the shape [N, C, H, W]",
                 [](Draw& draw) {
                   draw.reshape_input(0, {4, 4});
                   return true;
                 }},
                {"C2", "blocksize is positive",
                 [](Draw& draw) {
                   draw.set("blocksize", -draw.integer("below_zero", 0, 2));
                   return true;
                 }},
                {"C3", std::move(divisibility), [](Draw& draw) {
                   const Tensor& input = draw.call().inputs[0]->tensor;
                   draw.set("blocksize", std::ranges::max(input.shape()) + 1);
                   return input.size() > 0;
                 }}};
  return spec;
}

OpSpec depth_to_space() {
  OpSpec spec = block_op("depth_to_space", "DepthToSpace", "moves channels into blocks of pixels",
                         "the square of blocksize divides C");
  spec.attributes.push_back({"mode", "DCR", {"DCR", "CRD"}});
  spec.draw = [](Draw& draw) {
    draw_blocks(draw, {1}, 2);
    draw.option("mode", {"DCR", "CRD"});
  };
  spec.signature = [](const Call& call) {
    const auto [side, n, c, h, w] = Blocks(call);
    call.require(c % (side * side) == 0, "C3");
    return Signature{{{call.input(0).dtype(), {n, c / (side * side), h * side, w * side}}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const auto [side, n, c, h, w] = Blocks(call);
    const int64_t depth = c / (side * side);
    const Permuted view = call.text("mode") == "DCR"
                              ? Permuted({n, side, side, depth, h, w}, {0, 3, 4, 1, 5, 2})
                              : Permuted({n, depth, side, side, h, w}, {0, 1, 4, 2, 5, 3});
    view.expect(outputs[0], call.input(0));
  };
  return spec;
}

OpSpec space_to_depth() {
  OpSpec spec = block_op("space_to_depth", "SpaceToDepth",
                         "moves blocks of pixels into channels, undoing depth_to_space's mode DCR",
                         "blocksize divides H and W");
  spec.draw = [](Draw& draw) { draw_blocks(draw, {2, 3}, 1); };
  spec.signature = [](const Call& call) {
    const auto [side, n, c, h, w] = Blocks(call);
    call.require(h % side == 0 && w % side == 0, "C3");
    return Signature{
        {{call.input(0).dtype(), {n, element_count({c, side, side}), h / side, w / side}}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const auto [side, n, c, h, w] = Blocks(call);
    Permuted({n, c, h / side, side, w / side, side}, {0, 3, 5, 1, 2, 4})
        .expect(outputs[0], call.input(0));
  };
  return spec;
}

}  // namespace

void add_transpose(Catalog& catalog) {
  catalog.add(transpose());
  catalog.add(depth_to_space());
  catalog.add(space_to_depth());
}

}  // namespace opconform::ops
