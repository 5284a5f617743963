#include "ops/reduction/slices.hpp"
#include "ops/reduction/summands.hpp"
#include "oracles/formula.hpp"

namespace opconform::ops {
namespace {

template <class Real>
void expect_normalized(const Call& call, Output& output) {
  const Tensor& input = call.input(0);
  const bool euclidean = call.integer("p") == 2;
  const oracles::Formula<Real> math(input.dtype(), call.allowances());
  const Summands summands(input, euclidean ? Summand::square : Summand::magnitude, call.allowances());
  const Rows rows = rows_of(call);
  for (int64_t number = 0; number < rows.count(); ++number) {
    const Row row = rows[number];
    oracles::Terms<Real> terms;
    for (int64_t place = 0; place < row.length; ++place) summands.add(terms, row[place]);
    const auto total = math.sum(summands.bound(), terms);
    const auto norm = total.high == 0 ? math.exactly(1) : euclidean ? math.sqrt(total) : total;
    for (int64_t place = 0; place < row.length; ++place)
      math.expect(output, row[place], math.divide(math.read(input, row[place]), norm));
  }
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
