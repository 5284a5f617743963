#include "ops/normalization/standardize.hpp"
#include "ops/reduction/summands.hpp"

namespace opconform::ops {
namespace {

template <class Real>
void expect_normalized(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const bool euclidean = call.integer("p") == 2;
  Norm norm{input.shape(), std::vector<bool>(input.shape().size())};
  norm.along[axis_of(call)] = true;
  const Standardizer<Real> standardizer(call, norm);
  const oracles::Formula<Real>& math = standardizer.math();
  const Summands summands(input, euclidean ? Summand::square : Summand::magnitude,
                          call.allowances());
  std::vector<oracles::Interval<Real>> factors;
  for_each_slice(norm.slices(), [&](int64_t /*slice*/, auto offsets) {
    const auto total = math.sum(summands.bound(), summands.terms<Real>(offsets));
    const auto one = math.exactly(1);
    factors.push_back(total.high == 0 ? one
                                      : math.divide(one, euclidean ? math.sqrt(total) : total));
  });
  standardizer.expect(output, std::vector<oracles::Moments<Real>>(factors.size()), factors);
}

}  // namespace

void add_lp_normalize(Catalog& catalog) {
  OpSpec spec = onnx_op("lp_normalize", "LpNormalization",
                        "divides by the L1 or L2 norm along an axis", dtypes::floats());
  spec.verdict =
      "Within what x / norm can give when each step rounds, in float32 for 16-bit floats. A row of "
      "zeros gives zeros. A row whose norm can underflow to zero is unspecified, as is one whose "
      "norm overflows, unless --strict.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"axis", int64_t{-1}}, {"p", int64_t{2}}};
  spec.rules = {axis_rule(), {"C2", "p is 1 or 2"}};
  spec.features = {terms_feature([](const Call& call) { return rows_of(call).length(); }),
                   magnitude_feature()};
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
    const size_t axis = draw.axis_attribute("axis", static_cast<int>(shape.size()), -1);
    draw.integer_attribute("p", 2, 1, 2);
    draw.data(shape, {.terms = shape[axis]});
  };
  spec.signature = [](const Call& call) {
    axis_of(call);
    call.require(call.integer("p") == 1 || call.integer("p") == 2, "C2");
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_normalized<Real>(call, outputs[0]); });
  };
  spec.propagate = [](const Call& call, const std::vector<Marks>& inputs) {
    return marks_along_rows(rows_of(call), inputs[0]);
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
