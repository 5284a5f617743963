#include <utility>

#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

constexpr int64_t inferred = -1;

bool copies(const Call& call, int64_t written) {
  return written == 0 && call.integer("allowzero") == 0;
}

Signature reshape_signature(const Call& call) {
  const Tensor& data = call.input(0);
  Shape shape = read_list(call, 1, "C1");
  call.require(std::ranges::count(shape, inferred) <= 1 &&
                   std::ranges::all_of(shape, [](int64_t extent) { return extent >= inferred; }),
               "C2");
  const auto open = std::ranges::find(shape, inferred);
  call.require(
      open == shape.end() || call.integer("allowzero") == 0 || std::ranges::count(shape, 0) == 0,
      "C3");
  // Copied axes cancel out, which gives -1 a meaning even beside an empty one.
  Shape had = data.shape();
  Shape stated;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (copies(call, shape[axis])) {
      call.require(axis < had.size(), "C4");
      shape[axis] = std::exchange(had[axis], 1);
    } else if (shape[axis] != inferred) {
      stated.push_back(shape[axis]);
    }
  }
  Signature signature;
  if (open != shape.end()) {
    if (std::ranges::count(shape, 0) > 0) {
      *open = 0;
      signature = {.standing = Standing::trapping, .alternatives = {shape}};
    }
    *open = element_count(had) / element_count(stated);
  }
  call.require(element_count(shape) == data.size(), "C5");
  signature.outputs = {{data.dtype(), shape}};
  return signature;
}

int64_t largest_divisor(int64_t number, int64_t most) {
  while (number % most != 0) --most;
  return most;
}

/// Another shape with as many elements: each axis stays, joins the one before it, or splits.
Shape draw_regrouped(Draw& draw, const Shape& from) {
  Shape shape;
  for (int axis = 0; const int64_t extent : from) {
    const int64_t change = draw.integer({"regrouped", axis}, 0, 2);
    if (change == 1 && !shape.empty()) {
      shape.back() *= extent;
    } else if (change == 2 && std::ssize(shape) + std::ssize(from) - axis < max_rank) {
      const int64_t factor = largest_divisor(extent, draw.integer({"factor", axis}, 1, 16));
      shape.insert(shape.end(), {factor, extent / factor});
    } else {
      shape.push_back(extent);
    }
    ++axis;
  }
  if (draw.chance("reversed", 0.25)) std::ranges::reverse(shape);
  if (draw.chance("without_ones", 0.2)) std::erase(shape, 1);
  if (std::ssize(shape) < max_rank && draw.chance("trailing_one", 0.15)) shape.push_back(1);
  return shape;
}

void draw_reshape(Draw& draw) {
  const Shape from = draw.shape();
  draw.data(from);
  Shape shape = draw_regrouped(draw, from);
  const bool zero_is_zero = draw.flag("allowzero", false);
  const int64_t open = draw.integer("inferred_axis", 0, std::ssize(shape), [&] {
    return draw.random().chance(0.5) ? 0 : draw.random().between(0, std::ssize(shape));
  });
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const bool same = axis < from.size() && from[axis] == shape[axis];
    if (static_cast<int64_t>(axis) + 1 == open || (shape[axis] == 0 && !zero_is_zero && !same)) {
      shape[axis] = inferred;
    } else if (same && !zero_is_zero && draw.chance({"copied", static_cast<int>(axis)}, 0.4)) {
      shape[axis] = 0;
    }
  }
  const auto open_count = std::ranges::count(shape, inferred);
  if (open_count > (zero_is_zero && std::ranges::count(shape, 0) > 0 ? 0 : 1))
    throw generators::Rejected();
  draw.parameter(Tensor::list(DType::int64, shape));
}

bool copy_a_missing_axis(Draw& draw) {
  Shape shape = draw.call().inputs[0]->tensor.shape();
  shape.push_back(0);
  draw.set("allowzero", int64_t{0});
  return replace_list(draw, 1, shape);
}

}  // namespace

void add_reshape(Catalog& catalog) {
  OpSpec spec =
      moving_op("reshape", "Reshape", "the same elements in another shape", dtypes::all());
  spec.verdict += " A -1 beside a copied extent of 0 has no one meaning, and may be refused.";
  spec.inputs = {{"data"}, {"shape", Role::parameter}};
  spec.attributes = {AttributeSpec::flag("allowzero", false)};
  spec.rules = {{"C1", "shape is a list of int64"},
                {"C2", "at most one extent is -1, and none is less",
                 [](Draw& draw) { return replace_list(draw, 1, {inferred, inferred}); }},
                {"C3", "with allowzero, shape does not hold both 0 and -1",
                 [](Draw& draw) {
                   draw.set("allowzero", int64_t{1});
                   return replace_list(draw, 1, {0, inferred});
                 }},
                {"C4", "a 0 that copies an extent has one to copy", copy_a_missing_axis},
                {"C5", "the output has as many elements as data", [](Draw& draw) {
                   const int64_t more = draw.call().inputs[0]->tensor.size() + 1;
                   return replace_list(
                       draw, 1,
                       draw.chance("indivisible", 0.5) ? Shape{more, inferred} : Shape{more});
                 }}};
  spec.draw = draw_reshape;
  spec.signature = reshape_signature;
  spec.reference = expect_same_elements;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
