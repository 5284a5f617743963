// The whole command line, over the built-in ops and one more.
#include "framework/cli/command_line.hpp"
#include "ops/builtin.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "oracles/interval.hpp"

using namespace opconform;

namespace {

template <class Real>
void expect_soft_cap(const ops::Call& call, ops::Output& output) {
  using Value = oracles::Interval<Real>;
  const oracles::Arithmetic<Real> math(output.dtype(), call.allowances());
  const Value cap = Value::exactly(call.real("cap"));
  for (int64_t i = 0; i < output.size(); ++i) {
    const double x = call.input(0).real(i);
    if (std::isfinite(x)) {
      const Value squashed = math.tanh(math.divide(Value::exactly(x), cap));
      output.expect(i, math.acceptable(math.multiply(cap, squashed)));
    } else {
      output.expect(i, ops::Acceptable::rounded(output.format(), cap.ideal * std::tanh(x)));
    }
  }
}

spec::Catalog my_catalog() {
  spec::Catalog catalog = ops::builtin_catalog();
  catalog.add({
      .name = "soft_cap",
      .summary = "cap * tanh(x / cap)",
      .standard = "its summary",
      .verdict = "Within what the formula can give when each step rounds.",
      .dtypes = {DType::float32, DType::float64},
      .inputs = {{"x"}},
      .attributes = {{"cap", 1.0}},
      .rules = {{"C1", "cap is positive"}},
      .draw =
          [](ops::Draw& draw) {
            draw.data(draw.shape());
            if (draw.present("cap"))
              draw.set("cap", static_cast<double>(draw.integer("cap", 1, 50)));
          },
      .signature =
          [](const ops::Call& call) {
            call.require(call.real("cap") > 0, "C1");
            return ops::like_input(call);
          },
      .reference =
          [](const ops::Call& call, ops::Outputs outputs) {
            oracles::with_wider_type(
                outputs[0].dtype(), [&]<class Real>() { expect_soft_cap<Real>(call, outputs[0]); });
          },
      .propagate = ops::propagate_elementwise,
      .tolerates = {{"too_many_ulps", "three steps together may be that far off"}},
  });
  return catalog;
}

}  // namespace

int main(int argc, char** argv) { return cli::run_command_line(argc, argv, my_catalog); }
