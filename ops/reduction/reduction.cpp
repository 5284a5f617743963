#include "ops/reduction/reduction.hpp"

namespace opconform::ops {
namespace {

std::vector<bool> reduced_axes(const Call& call) {
  const Tensor* axes = call.optional_input(1);
  call.require(axes == nullptr || (axes->dtype() == DType::int64 && axes->rank() == 1), "C1");
  if (axes != nullptr && axes->size() > 0) return listed_axes(call, axes->integers());
  std::vector<bool> reduced(call.input(0).shape().size(),
                            call.integer("noop_with_empty_axes") == 0);
  return reduced;
}

Slices slices_of(const Call& call) { return {call.input(0).shape(), reduced_axes(call)}; }

Signature reduction_signature(const Call& call) {
  const Tensor& data = call.input(0);
  return {{{data.dtype(),
            reduced_shape(data.shape(), reduced_axes(call), call.integer("keepdims") != 0)}}};
}

void draw_reduction(Draw& draw, Reduction how) {
  const Shape shape = draw.shape({.axis_feature = "terms"});
  const int rank = static_cast<int>(shape.size());
  const bool lists_axes = draw.present("axes", 0.8);
  const std::vector<int64_t> axes = lists_axes ? draw.axes("axes", rank) : std::vector<int64_t>();
  how.hints.terms = terms_along(shape, axes);
  draw.data(shape, how.hints);
  if (how.adjust != nullptr) how.adjust(draw, how.hints.terms);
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

void expect_either_rounding(Output& output, int64_t index, Number exact, Number slack) {
  const DTypeInfo& type = info(output.dtype());
  if (!(exact - slack >= type.lowest && exact + slack <= type.highest)) return output.unspecified();
  output.expect_integer_between(index, static_cast<Int128>(std::floor(exact - slack)),
                                static_cast<Int128>(std::ceil(exact + slack)));
}

OpSpec reduction(OpSpec spec, Reduction how) {
  spec.inputs = {{"data"}, {"axes", Role::parameter, true}};
  spec.attributes = {AttributeSpec::flag("keepdims", true),
                     AttributeSpec::flag("noop_with_empty_axes", false)};
  spec.rules = {{"C1", "axes is a list of int64"},
                {"C2", "each axis lies in [-rank, rank)", break_axis_range},
                {"C3", "no axis is listed twice"}};
  spec.features = {terms_feature([](const Call& call) { return slices_of(call).length(); }),
                   {"reduced_axes", "how many axes are reduced",
                    [](const Call& call) { return slices_of(call).inner_shape.size(); }},
                   magnitude_feature()};
  spec.draw = [how](Draw& draw) { draw_reduction(draw, how); };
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
