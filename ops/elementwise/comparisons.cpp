#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

OpSpec comparison(OpSpec spec, auto compare) {
  spec.verdict = "Exact, as in IEEE 754: the zeros are equal, and NaN compares false.";
  spec.reference = [compare](const Call& call, Outputs outputs) {
    if (is_float(call.input(0).dtype())) return expect_truths(call, outputs[0], compare);
    expect_integers(call, outputs[0], compare);
  };
  return predicate(binary(std::move(spec)));
}

OpSpec classification(OpSpec spec) {
  spec.verdict = "Exact.";
  return predicate(unary(std::move(spec)));
}

}  // namespace

void add_comparisons(Catalog& catalog) {
  const DTypes numbers = dtypes::numbers();
  catalog.add(comparison(onnx_op("equal", "Equal", "a == b", numbers + DTypes{DType::boolean}),
                         std::equal_to()));
  catalog.add(comparison(onnx_op("greater", "Greater", "a > b", numbers), std::greater()));
  catalog.add(comparison(onnx_op("greater_equal", "GreaterOrEqual", "a >= b", numbers),
                         std::greater_equal()));
  catalog.add(comparison(onnx_op("less", "Less", "a < b", numbers), std::less()));
  catalog.add(
      comparison(onnx_op("less_equal", "LessOrEqual", "a <= b", numbers), std::less_equal()));

  const DTypes floats = dtypes::floats() + dtypes::float8s();
  OpSpec isnan = classification(onnx_op("isnan", "IsNaN", "whether each element is NaN", floats));
  isnan.reference = [](const Call& call, Outputs outputs) {
    expect_truths(call, outputs[0], [](double x, double) { return std::isnan(x); });
  };
  catalog.add(std::move(isnan));

  OpSpec isinf =
      classification(onnx_op("isinf", "IsInf", "whether each element is infinite", floats));
  isinf.attributes = {AttributeSpec::flag("detect_negative", true),
                      AttributeSpec::flag("detect_positive", true)};
  isinf.draw = [](Draw& draw) {
    draw.data(draw.shape());
    draw.flag("detect_negative", true);
    draw.flag("detect_positive", true);
  };
  isinf.reference = [](const Call& call, Outputs outputs) {
    const bool negative = call.integer("detect_negative") != 0;
    const bool positive = call.integer("detect_positive") != 0;
    expect_truths(call, outputs[0],
                  [&](double x, double) { return std::isinf(x) && (x < 0 ? negative : positive); });
  };
  catalog.add(std::move(isinf));
}

}  // namespace opconform::ops
