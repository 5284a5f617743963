#include "ops/reduction/exponentials.hpp"

namespace opconform::ops {
namespace {

template <class Real>
void expect_shares(const Call& call, Output& output, bool logarithm) {
  const oracles::Formula<Real> math(output.dtype(), call.allowances());
  Exponentials<Real> exponentials(call.input(0), math);
  const Rows rows = rows_of(call);
  for (int64_t number = 0; number < rows.count(); ++number) {
    const Row row = rows[number];
    exponentials.load(row);
    for (int64_t place = 0; place < row.length; ++place) {
      math.expect(output, row[place],
                  logarithm ? exponentials.log_softmax(place) : exponentials.softmax(place));
    }
  }
}

Number spread_of(const Call& call) {
  const Tensor& input = call.input(0);
  double least = infinity;
  double greatest = -infinity;
  for (int64_t i = 0; i < input.size(); ++i) {
    least = std::fmin(least, input.real(i));
    greatest = std::fmax(greatest, input.real(i));
  }
  return greatest > least ? Number{greatest} - least : 0;
}

OpSpec softmax_op(const char* name, const char* onnx_name, const char* summary, bool logarithm) {
  OpSpec spec = onnx_op(name, onnx_name, summary, dtypes::floats());
  spec.inputs = {{"input"}};
  spec.attributes = {{"axis", int64_t{-1}}};
  spec.rules = {axis_rule()};
  spec.features = {terms_feature([](const Call& call) { return rows_of(call).length(); }),
                   {"spread", "the greatest element of the input less the least", spread_of},
                   magnitude_feature()};
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
    const int rank = static_cast<int>(shape.size());
    const bool sets_axis = draw.present("axis");
    const int64_t axis = sets_axis ? draw.axis("axis", rank) : -1;
    if (sets_axis) draw.set("axis", axis);
    draw.data(
        shape,
        {.thresholds = exp_thresholds, .terms = terms_along(shape, {axis}), .seeks_maximum = true});
  };
  spec.signature = [](const Call& call) {
    axis_of(call);
    return like_input(call);
  };
  spec.reference = [logarithm](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(), [&]<class Real>() {
      expect_shares<Real>(call, outputs[0], logarithm);
    });
  };
  spec.propagate = [](const Call& call, const std::vector<Marks>& inputs) {
    return marks_along_rows(rows_of(call), inputs[0]);
  };
  spec.in_place = true;
  spec.tolerates = {{"flushed_subnormals", "the tail needs only absolute accuracy"}};
  return spec;
}

}  // namespace

void add_softmax(Catalog& catalog) {
  const std::string shared =
      " can give when each step rounds, in float32 for 16-bit floats. A NaN makes its row NaN; a "
      "row with +inf, or all -inf, is unspecified. Unless --strict, ";
  OpSpec plain = softmax_op("softmax", "Softmax", "exp(x) / sum(exp(x)) along an axis", false);
  plain.verdict = "Within what exp(x - max) / sum(exp(x - max))" + shared +
                  "results near the least normal number need only absolute accuracy.";
  catalog.add(std::move(plain));

  OpSpec logarithm =
      softmax_op("log_softmax", "LogSoftmax", "the logarithm of softmax along an axis", true);
  logarithm.verdict = "Within what (x - max) - log(sum(exp(x - max)))" + shared +
                      "so is an element for which x - max overflows.";
  catalog.add(std::move(logarithm));
}

}  // namespace opconform::ops
