// An op with an attribute, whose reference goes through the elements by itself.
#include "ops/elementwise/elementwise.hpp"
#include "oracles/interval.hpp"

using namespace opconform;
using namespace opconform::ops;

namespace {

template <class Real>
void expect_soft_cap(const Call& call, Output& output) {
  using Value = oracles::Interval<Real>;
  const oracles::Arithmetic<Real> math(output.dtype(), call.allowances());
  const Value cap = Value::exactly(call.real("cap"));
  for (int64_t i = 0; i < output.size(); ++i) {
    const double x = call.input(0).real(i);
    if (std::isfinite(x)) {
      const Value squashed = math.tanh(math.divide(Value::exactly(x), cap));
      output.expect(i, math.acceptable(math.multiply(cap, squashed)));
    } else {
      output.expect(i, Acceptable::rounded(output.format(), cap.ideal * std::tanh(x)));
    }
  }
}

}  // namespace

void add_soft_cap(Catalog& catalog) {
  OpSpec spec =
      other_op("soft_cap", "its summary", "cap * tanh(x / cap)", {DType::float32, DType::float64});
  spec.verdict = "Within what the formula can give when each step rounds.";
  spec.inputs = {{"x"}};
  spec.attributes = {{"cap", 1.0}};
  spec.rules = {{"C1", "cap is positive"}};
  spec.draw = [](Draw& draw) {
    draw.data(draw.shape());
    if (draw.present("cap")) draw.set("cap", static_cast<double>(draw.integer("cap", 1, 50)));
  };
  spec.signature = [](const Call& call) {
    call.require(call.real("cap") > 0, "C1");
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_soft_cap<Real>(call, outputs[0]); });
  };
  spec.propagate = propagate_elementwise;
  spec.tolerates = {{"too_many_ulps", "three steps together may be that far off"}};
  catalog.add(std::move(spec));
}
