#include "ops/reduction/slices.hpp"
#include "oracles/moments.hpp"

namespace opconform::ops {
namespace {

std::vector<bool> reduced_axes(const Call& call) {
  if (call.has("axis")) {
    call.require(!call.integers("axis").empty(), "C1");
    return listed_axes(call, call.integers("axis"));
  }
  std::vector<bool> all(call.input(0).shape().size(), true);
  return all;
}

Slices slices_of(const Call& call) { return {call.input(0).shape(), reduced_axes(call)}; }

template <class Real>
void expect_variances(const Call& call, Output& output) {
  const Tensor& x = call.input(0);
  const Slices slices = slices_of(call);
  const oracles::Formula<Real> math(x.dtype(), call.allowances());
  const auto count = math.exactly(static_cast<Real>(slices.length()));
  const auto freedom = math.subtract(count, math.finite().constant(call.real("correction")));
  Acceptable undefined = Acceptable::exactly(not_a_number);
  undefined.infinities = true;
  std::vector<double> values;
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    if (freedom.ideal <= 0) return output.expect(slice, undefined);
    values.clear();
    offsets([&](int64_t i) { values.push_back(x.real(i)); });
    const auto variance = oracles::moments_of<Real>(values, x.dtype(), math).variance;
    auto result = math.divide(math.multiply(variance, count), freedom);
    if (std::isfinite(result.ideal)) result = math.finite().not_negative(result);
    math.expect(output, slice, result);
  });
}

void draw_var(Draw& draw) {
  const Shape shape = draw.shape({.axis_feature = "terms"});
  std::vector<int64_t> axes;
  if (draw.present("axis", 0.8)) axes = draw.axes("axis", static_cast<int>(shape.size()));
  if (!axes.empty()) draw.set("axis", axes);
  draw.data(shape, {.terms = terms_along(shape, axes)});
  draw.real_attribute("correction", 0, {1, 1, 0, 0.5, 2});
  draw.flag("keepdims", false);
}

bool break_axis_range(Draw& draw) {
  draw.set("axis", std::vector{missing_axis(draw, draw.call().inputs[0]->tensor.rank())});
  return true;
}

}  // namespace

void add_var(Catalog& catalog) {
  OpSpec spec = other_op("var", "Array API var", "variances along axes", dtypes::floats());
  spec.verdict =
      "Within what the two-pass formula or Welford's updates can give, in float32 for 16-bit "
      "floats. A NaN gives NaN, and a slice with an infinity is unspecified. With no more elements "
      "than the correction, NaN and infinity pass.";
  spec.inputs = {{"x"}};
  spec.attributes = {{"axis", std::vector<int64_t>(), {}, optional},
                     {"correction", 0.0},
                     AttributeSpec::flag("keepdims", false)};
  spec.rules = {{"C1", "axis, if given, lists at least one axis"},
                {"C2", "each axis lies in [-rank, rank)", break_axis_range},
                {"C3", "no axis is listed twice"}};
  spec.features = {terms_feature([](const Call& call) { return slices_of(call).length(); }),
                   magnitude_feature()};
  spec.draw = draw_var;
  spec.tolerates = {
      {"too_many_ulps", "its two divisions are allowed 3 ULP each, and its other steps 2 or more"}};
  spec.signature = [](const Call& call) -> Signature {
    const Tensor& x = call.input(0);
    return {
        {{x.dtype(), reduced_shape(x.shape(), reduced_axes(call), call.integer("keepdims") != 0)}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_variances<Real>(call, outputs[0]); });
  };
  spec.propagate = [](const Call& call, const std::vector<Marks>& inputs) {
    return marks_of_slices(slices_of(call), inputs[0]);
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
