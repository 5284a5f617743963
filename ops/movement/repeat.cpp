#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

Signature expand_signature(const Call& call) {
  const Shape target = read_list(call, 1, "C1");
  call.require(std::ranges::all_of(target, [](int64_t extent) { return extent >= 0; }), "C1");
  const auto shape = oracles::broadcast_shapes(call.input(0).shape(), target);
  call.require(shape.has_value(), "C2");
  return {{{call.input(0).dtype(), *shape}}};
}

void draw_expand(Draw& draw) {
  const Shape shape = draw.shape();
  const Shape from = draw.data(draw.broadcastable_to(shape, 0)).shape();
  Shape target = draw.chance("partial_shape", 0.4) ? draw.broadcastable_to(shape, 1) : shape;
  if (target.size() == shape.size() && std::ssize(shape) < max_rank &&
      draw.chance("stacked", 0.3)) {
    target.insert(
        target.begin(),
        draw.extent("copies", 0, sample_count(draw.random(), room_to_grow(shape, shape))));
  }
  reject_if_vast(from, target);
  draw.parameter(Tensor::list(DType::int64, target));
}

OpSpec expand() {
  OpSpec spec = moving_op("expand", "Expand", "broadcasts a tensor against a shape");
  spec.inputs = {{"input"}, {"shape", Role::parameter}};
  spec.rules = {{"C1", "shape is a list of int64, none of them negative",
                 // Not -1, which several libraries read as "as it was".
                 [](Draw& draw) { return replace_list(draw, 1, {-2}); }},
                {"C2", "the input's shape and shape broadcast", [](Draw& draw) {
                   const Shape& shape = draw.call().inputs[0]->tensor.shape();
                   return !shape.empty() &&
                          replace_list(draw, 1, {shape.back() + draw.integer("longer_by", 1, 2)});
                 }}};
  spec.draw = draw_expand;
  spec.signature = expand_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const Shape& shape = outputs[0].shape();
    oracles::expect_view(outputs[0], call.input(0), shape,
                         oracles::broadcast_strides(call.input(0).shape(), shape));
  };
  return spec;
}

Signature tile_signature(const Call& call) {
  const Integers repeats = read_list(call, 1, "C1");
  TensorType tiled = call.input(0).type();
  call.require(repeats.size() == tiled.shape.size(), "C2");
  for (size_t axis = 0; axis < repeats.size(); ++axis) {
    call.require(repeats[axis] >= 0, "C3");
    tiled.shape[axis] = element_count({tiled.shape[axis], repeats[axis]});
  }
  return {{tiled}};
}

void draw_tile(Draw& draw) {
  const Shape shape = draw.shape();
  const int rank = draw.data(shape).rank();
  Random& random = draw.random();
  // Kernels copy whole blocks when only some axes repeat. Any axis may be first to take the room.
  const double share = random.among({0.4, 0.7, 1.0});
  const int64_t first = random.between(0, std::max(rank - 1, 0));
  Shape tiled = shape;
  Integers repeats(shape.size());
  for (int64_t turn = 0; turn < rank; ++turn) {
    const auto axis = static_cast<size_t>((first + turn) % rank);
    int64_t planned = random.chance(share) ? sample_count(random, room_to_grow(shape, tiled)) : 1;
    if (const Condition* asked = draw.where("repeats")) planned = draw.narrow(*asked, planned);
    repeats[axis] = draw.extent({"repeats", static_cast<int>(axis)}, 0, planned);
    tiled[axis] = element_count({shape[axis], repeats[axis]});
  }
  reject_if_vast(shape, tiled);
  draw.parameter(Tensor::list(DType::int64, repeats));
}

void expect_tiled(const Call& call, Outputs outputs) {
  const Tensor& input = call.input(0);
  const Shape row_major = row_major_strides(input.shape());
  Shape shape, strides;
  for (size_t axis = 0; const int64_t repeats : call.input(1).integers()) {
    shape.insert(shape.end(), {repeats, input.shape()[axis]});
    strides.insert(strides.end(), {0, row_major[axis++]});
  }
  oracles::expect_view(outputs[0], input, shape, strides);
}

OpSpec tile() {
  OpSpec spec = moving_op("tile", "Tile", "repeats a tensor along each axis");
  spec.inputs = {{"input"}, {"repeats", Role::parameter}};
  spec.rules = {{"C1", "repeats is a list of int64"},
                {"C2", "there is one repeat for each axis",
                 [](Draw& draw) { return lengthen_input(draw, 1); }},
                {"C3", "no repeat is negative", [](Draw& draw) {
                   Tensor& repeats = draw.call().inputs[1]->tensor;
                   if (repeats.size() == 0) return false;
                   repeats.set_integer(0, -2);
                   return draw.call().inputs[0]->tensor.size() > 0;
                 }}};
  spec.draw = draw_tile;
  spec.signature = tile_signature;
  spec.reference = expect_tiled;
  return spec;
}

}  // namespace

void add_repeat(Catalog& catalog) {
  catalog.add(expand());
  catalog.add(tile());
}

}  // namespace opconform::ops
