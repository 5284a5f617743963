#include "ops/elementwise/pointwise.hpp"
#include "oracles/interval.hpp"

namespace opconform::ops {
namespace {

namespace limits = oracles::ulp_limits;

OpSpec within_limit(OpSpec spec, oracles::UlpLimit limit, auto function) {
  spec.verdict = ulp_verdict(limit);
  spec.reference = [=](const Call& call, Outputs outputs) {
    const double ulps = limit.of(outputs[0].dtype());
    const bool signals = has_signalling_nan(call);
    oracles::with_wider_type(outputs[0].dtype(), [&]<class Real>() {
      expect_costly_floats(call, outputs[0], [&](double a, double b) -> oracles::Near<Real> {
        const Real exact = function(Real{a}, Real{b});
        if (signals && (std::isnan(a) || std::isnan(b))) return {.exact = exact, .nan = true};
        return {exact, exact == 0 && (a == 0 || std::isinf(b)) ? 0 : ulps};
      });
    });
  };
  return binary(std::move(spec));
}

OpSpec copy_sign() {
  OpSpec spec =
      other_op("copysign", "Array API copysign", "|a| with the sign of b", dtypes::floats());
  spec.verdict = "Exact; the sign bit of a NaN in b counts.";
  spec.reference = [](const Call& call, Outputs outputs) {
    expect_floats(call, outputs[0],
                  [](double a, double b) { return Acceptable::exactly(std::copysign(a, b)); });
  };
  return binary(std::move(spec));
}

template <class Real>
void expect_log_add_exp(const Call& call, Output& output) {
  using Value = oracles::Interval<Real>;
  const oracles::Arithmetic<Real> math(output.dtype(), call.allowances());
  expect_costly_floats(call, output, [&](double a, double b) {
    if (std::isnan(a) || std::isnan(b)) return Acceptable::exactly(not_a_number);
    const auto [less, more] = std::minmax(a, b);
    if (std::isinf(less) || std::isinf(more)) return equal_to(more);
    const Value gap = math.subtract(Value::exactly(less), Value::exactly(more));
    return math.acceptable(math.add(Value::exactly(more), math.log1p(math.exp(gap))));
  });
}

OpSpec log_add_exp() {
  OpSpec spec =
      other_op("logaddexp", "Array API logaddexp", "log(exp(a) + exp(b))", dtypes::floats());
  spec.verdict = "Within what max + log1p(exp(min - max)) can give when each step rounds.";
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_log_add_exp<Real>(call, outputs[0]); });
  };
  return binary(std::move(spec));
}

}  // namespace

void add_two_arguments(Catalog& catalog) {
  catalog.add(within_limit(
      other_op("atan2", "Array API atan2", "the angle of the point (b, a)", dtypes::floats()),
      limits::atan2, [](auto a, auto b) { return std::atan2(a, b); }));
  catalog.add(
      within_limit(other_op("hypot", "Array API hypot",
                            "sqrt(a^2 + b^2), with no overflow on the way", dtypes::floats()),
                   limits::hypot, [](auto a, auto b) { return std::hypot(a, b); }));
  catalog.add(copy_sign());
  catalog.add(log_add_exp());
}

}  // namespace opconform::ops
