#include "ops/reduction/reduction.hpp"

namespace opconform::ops {
namespace {

std::vector<bool> reduced_axes(const Call& call) {
  const int rank = call.input(0).rank();
  const Tensor* axes = call.optional_input(1);
  call.require(axes == nullptr || (axes->dtype() == DType::int64 && axes->rank() == 1), "C1");
  const bool listed = axes != nullptr && axes->size() > 0;
  std::vector<bool> reduced(static_cast<size_t>(rank),
                            !listed && call.integer("noop_with_empty_axes") == 0);
  for (int64_t i = 0; listed && i < axes->size(); ++i) {
    const auto axis = oracles::resolve_axis(static_cast<int64_t>(axes->integer(i)), rank);
    call.require(axis.has_value(), "C2");
    call.require(!reduced[*axis], "C3");
    reduced[*axis] = true;
  }
  return reduced;
}

oracles::Slices slices_of(const Call& call) { return {call.input(0).shape(), reduced_axes(call)}; }

Signature reduction_signature(const Call& call) {
  const Tensor& data = call.input(0);
  const std::vector<bool> reduced = reduced_axes(call);
  const bool keeps = call.integer("keepdims") != 0;
  Shape shape;
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    if (keeps || !reduced[axis]) shape.push_back(reduced[axis] ? 1 : data.shape()[axis]);
  }
  return {{{data.dtype(), std::move(shape)}}};
}

void draw_reduction(Draw& draw, bool sums) {
  const Shape shape = draw.shape({.axis_feature = "terms"});
  const int rank = static_cast<int>(shape.size());
  const bool lists_axes = draw.present("axes", 0.8);
  const std::vector<int64_t> axes = lists_axes ? draw.axes("axes", rank) : std::vector<int64_t>();
  int64_t terms = axes.empty() ? element_count(shape) : 1;
  for (const int64_t axis : axes) terms *= shape[*oracles::resolve_axis(axis, rank)];
  draw.data(shape, {.terms = terms, .seeks_maximum = !sums});
  if (lists_axes) draw.parameter(Tensor::list(DType::int64, axes));
  draw.flag("keepdims", true);
  draw.flag("noop_with_empty_axes", false);
}

bool break_axis_range(Draw& draw) {
  const int64_t axis = missing_axis(draw, draw.call().inputs[0]->tensor.rank());
  draw.call().inputs.resize(1);
  draw.parameter(Tensor::list(DType::int64, {axis}));
  return true;
}

}  // namespace

Marks marks_of_slices(const oracles::Slices& slices, const Marks& marks) {
  Marks result(static_cast<size_t>(slices.count()));
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    offsets(
        [&](int64_t i) { result[static_cast<size_t>(slice)] |= marks[static_cast<size_t>(i)]; });
  });
  return result;
}

OpSpec reduction(OpSpec spec, Reduction how) {
  spec.inputs = {{"data"}, {"axes", Role::parameter, true}};
  spec.attributes = {AttributeSpec::flag("keepdims", true),
                     AttributeSpec::flag("noop_with_empty_axes", false)};
  spec.rules = {{"C1", "axes is a list of int64"},
                {"C2", "each axis lies in [-rank, rank)", break_axis_range},
                {"C3", "no axis is listed twice"}};
  spec.features = {{"terms", "how many elements make one result",
                    [](const Call& call) { return slices_of(call).length(); }},
                   {"reduced_axes", "how many axes are reduced",
                    [](const Call& call) { return slices_of(call).inner_shape.size(); }}};
  spec.draw = [how](Draw& draw) { draw_reduction(draw, how.sums); };
  spec.signature = reduction_signature;
  spec.reference = [how](const Call& call, Outputs outputs) {
    how.expect(call, slices_of(call), outputs[0]);
  };
  spec.propagate = [](const Call& call, const std::vector<Marks>& inputs) {
    return marks_of_slices(slices_of(call), inputs[0]);
  };
  return spec;
}

}  // namespace opconform::ops
