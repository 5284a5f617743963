#include "ops/normalization/standardize.hpp"

namespace opconform::ops {
namespace {

const std::vector<int64_t> image_axes{0, 2, 3};

Norm norm_of(const Call& call) {
  call.require(!call.integers("axes").empty(), "C1");
  return {call.input(0).shape(), listed_axes(call, call.integers("axes"))};
}

template <class Real>
void expect_standardized(const Call& call, Output& output) {
  const Standardizer<Real> standardizer(call, norm_of(call));
  const oracles::Formula<Real>& math = standardizer.math();
  const auto moments = standardizer.moments();
  // ONNX's text has no guard against a zero deviation, and its function body adds this one.
  const oracles::Interval<Real> guard{0, 0, Real{1.01e-9}};
  std::vector<oracles::Interval<Real>> factors;
  factors.reserve(moments.size());
  for (const auto& each : moments)
    factors.push_back(math.divide(math.exactly(1), math.add(math.sqrt(each.variance), guard)));
  standardizer.expect(output, moments, factors);
}

void draw_call(Draw& draw) {
  const bool lists_axes = draw.present("axes");
  const Shape shape = draw.shape({.least_rank = lists_axes ? 1 : 4, .axis_feature = "terms"});
  std::vector<int64_t> axes = image_axes;
  if (lists_axes) {
    axes = draw.axes("axes", static_cast<int>(shape.size()));
    if (axes.empty()) axes = {0};
    draw.set("axes", axes);
  }
  draw.data(shape, {.terms = terms_along(shape, axes)});
}

}  // namespace

void add_mean_variance_norm(Catalog& catalog) {
  OpSpec spec = norm_op(onnx_op("mean_variance_norm", "MeanVarianceNormalization",
                                "(x - mean) / sqrt(variance) over some axes", dtypes::floats()),
                        norm_of);
  spec.verdict += " The deviation may have 1e-9 added, and a constant slice is unspecified.";
  spec.inputs = {{"x"}};
  spec.attributes = {{"axes", image_axes}};
  spec.rules = {{"C1", "axes lists at least one axis"},
                {"C2", "each axis lies in [-rank, rank)"},
                {"C3", "no axis is listed twice"}};
  spec.draw = draw_call;
  spec.tolerates = {
      {"too_many_ulps", "its root and its two divisions are allowed 3 ULP each"},
      {"flushed_subnormals", "a subnormal result is far below the rounding of the mean"}};
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_standardized<Real>(call, outputs[0]); });
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
