#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

Signature squeeze_signature(const Call& call) {
  const Tensor& data = call.input(0);
  Shape bare = data.shape();
  std::erase(bare, 1);
  if (call.optional_input(1) == nullptr) return {{{data.dtype(), bare}}};
  const auto axes = read_axes(call, read_list(call, 1, "C1"), data.rank(), "C2", "C3");
  if (axes.empty()) return {{data.type()}, Standing::unsettled, {bare}};
  Shape shape = data.shape();
  for (const size_t axis : axes) {
    call.require(shape[axis] == 1, "C4");
    shape[axis] = -1;
  }
  std::erase(shape, -1);
  return {{{data.dtype(), shape}}};
}

void draw_squeeze(Draw& draw) {
  Shape shape = draw.shape();
  const int rank = static_cast<int>(shape.size());
  const bool lists_axes = draw.present("axes");
  Integers axes = draw.axes("axes", rank);
  const auto extent_of = [&](int64_t axis) -> int64_t& {
    return shape[*oracles::resolve_axis(axis, rank)];
  };
  if (draw.where("shape") != nullptr || draw.turn().scale != generators::Scale::ordinary)
    std::erase_if(axes, [&](int64_t axis) { return extent_of(axis) != 1; });
  for (const int64_t axis : axes) extent_of(axis) = 1;
  draw.data(shape);
  if (lists_axes) draw.parameter(Tensor::list(DType::int64, axes));
}

bool squeeze_a_long_axis(Draw& draw) {
  const Shape shape = draw.call().inputs[0]->tensor.shape();
  const auto found = std::ranges::find_if(shape, [](int64_t extent) { return extent != 1; });
  return found != shape.end() && replace_list(draw, 1, {found - shape.begin()});
}

OpSpec squeeze() {
  OpSpec spec = moving_op("squeeze", "Squeeze", "removes axes of extent 1", dtypes::all());
  spec.verdict += " An empty list of axes may remove none or all of them, or be refused.";
  spec.inputs = {{"data"}, {"axes", Role::parameter, true}};
  spec.rules = {
      {"C1", "axes is a list of int64"},
      {"C2", "each axis lies in [-rank, rank)",
       [](Draw& draw) { return break_listed_axis(draw, 1, draw.call().inputs[0]->tensor.rank()); }},
      {"C3", "no axis is listed twice"},
      {"C4", "each listed axis has extent 1", squeeze_a_long_axis}};
  spec.draw = draw_squeeze;
  spec.signature = squeeze_signature;
  spec.reference = expect_same_elements;
  return spec;
}

Signature unsqueeze_signature(const Call& call) {
  const Tensor& data = call.input(0);
  const Integers listed = read_list(call, 1, "C1");
  auto axes = read_axes(call, listed, data.rank() + static_cast<int>(listed.size()), "C2", "C3");
  std::ranges::sort(axes);
  Shape shape = data.shape();
  for (const size_t axis : axes) shape.insert(shape.begin() + static_cast<ptrdiff_t>(axis), 1);
  return {{{data.dtype(), shape}}, axes.empty() ? Standing::unsettled : Standing::valid};
}

void draw_unsqueeze(Draw& draw) {
  constexpr int most_added = 4;
  const int rank = draw.data(draw.shape({.most_rank = max_rank - most_added})).rank();
  const auto added = static_cast<int>(draw.integer(
      "added", 0, most_added, [&] { return draw.random().weighted({3, 42, 30, 15, 10}); }));
  Integers unused = first_integers(rank + added);
  Integers axes;
  for (int slot = 0; slot < added; ++slot) {
    const auto picked =
        unused.begin() + draw.integer({"place", -1, slot}, 0, std::ssize(unused) - 1);
    axes.push_back(*picked - (draw.chance({"from_back", -1, slot}, 0.4) ? rank + added : 0));
    unused.erase(picked);
  }
  draw.parameter(Tensor::list(DType::int64, axes));
}

OpSpec unsqueeze() {
  OpSpec spec = moving_op("unsqueeze", "Unsqueeze", "inserts axes of extent 1", dtypes::all());
  spec.verdict += " An empty list of axes may be refused.";
  spec.inputs = {{"data"}, {"axes", Role::parameter}};
  spec.rules = {{"C1", "axes is a list of int64"},
                {"C2", "each axis is one of the output's",
                 [](Draw& draw) {
                   const auto& inputs = draw.call().inputs;
                   const auto added = static_cast<int>(inputs[1]->tensor.size());
                   return break_listed_axis(draw, 1, inputs[0]->tensor.rank() + added);
                 }},
                {"C3", "no axis is listed twice", [](Draw& draw) {
                   const int64_t from_back = -draw.call().inputs[0]->tensor.rank() - 2;
                   return replace_list(draw, 1,
                                       {0, draw.chance("other_spelling", 0.5) ? from_back : 0});
                 }}};
  spec.draw = draw_unsqueeze;
  spec.signature = unsqueeze_signature;
  spec.reference = expect_same_elements;
  return spec;
}

}  // namespace

void add_squeeze(Catalog& catalog) {
  catalog.add(squeeze());
  catalog.add(unsqueeze());
}

}  // namespace opconform::ops
