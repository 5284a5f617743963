// Functions of one float that are a formula of several steps, and inherit its bound.
#pragma once

#include "ops/elementwise/pointwise.hpp"
#include "oracles/interval.hpp"

namespace opconform::ops {

/// A real attribute.
struct Coefficient {
  const char* name;
  double by_default;
  std::array<double, 3> usual;  ///< The simplest first. Others are drawn between them.
};

struct Activation {
  std::vector<Coefficient> coefficients;
  std::vector<double> thresholds;
  bool branches = false;  ///< It compares, so the standard says nothing of NaN.
};

/// All but the reference.
OpSpec activation_shell(OpSpec spec, const Activation& activation);

/// What a formula is written with.
template <class Real>
class Formula : public oracles::Arithmetic<Real> {
 public:
  using Value = oracles::Interval<Real>;

  Formula(const Call& call, const Activation& activation)
      : oracles::Arithmetic<Real>(call.input(0).dtype(), call.allowances()) {
    for (size_t i = 0; i < activation.coefficients.size(); ++i)
      coefficients[i] = this->constant(call.real(activation.coefficients[i].name));
  }

  static Value number(Real x) { return Value::exactly(x); }

  /// Shipping kernels take the tails from a value near 1, and so are only `ulps` of 1 accurate.
  Value with_tail(const Value& x, double ulps) const {
    return this->tail(x, ulps * this->working().epsilon);
  }

  /// The tail is that of (1 + tanh(x / 2)) / 2.
  Value sigmoid(const Value& x) const {
    const bool negative = x.ideal < 0;
    const Value power = this->exp(negative ? x : this->negate(x));
    const Value share = this->divide(negative ? power : number(1), this->add(number(1), power));
    return this->minimum(this->not_negative(with_tail(share, 3)), number(1));
  }

  /// For an exact `x`. The tail is that of log(1 + exp(x)).
  Value softplus(const Value& x) const {
    const Value rest = this->log1p(this->exp(number(-std::abs(x.ideal))));
    return this->not_negative(with_tail(x.ideal > 0 ? this->add(x, rest) : rest, 4));
  }

  /// For a negative `x`. The tail is that of exp(x) - 1.
  Value exp_less_one(const Value& x) const { return with_tail(this->expm1(x), 3); }

  Value clamp_to_unit(const Value& x) const {
    return this->maximum(number(0), this->minimum(number(1), x));
  }

  /// `above` where `x` exceeds `limit`, else `otherwise`; either where a rounded limit decides.
  Value past(Real x, const Value& limit, const Value& above, const Value& otherwise) const {
    if (x > limit.high) return above;
    if (x <= limit.low) return otherwise;
    return x > limit.ideal ? this->either(above, otherwise) : this->either(otherwise, above);
  }

  /// What passes for `formula(*this, x)`, which must be the standard's own for an infinite x.
  Acceptable judge(double x, bool branches, auto formula) const {
    if (std::isnan(x)) return branches ? Acceptable::anything() : Acceptable::exactly(x);
    const Value y = formula(*this, number(x));
    if (std::isfinite(x) || (!y.overflowed && std::isfinite(y.ideal))) return this->acceptable(y);
    if (std::isnan(y.ideal)) return Acceptable::anything();
    if (std::isinf(y.ideal)) return Acceptable::exactly(static_cast<double>(y.ideal));
    return this->acceptable(with_tail(this->constant(y.ideal), 1));
  }

  std::array<Value, 2> coefficients;
};

/// The reference for `formula(math, x)`, a generic lambda over a `Formula` and an interval.
void expect_formula(const Call& call, Output& output, const Activation& activation, auto formula) {
  oracles::with_wider_type(output.dtype(), [&]<class Real>() {
    const Formula<Real> math(call, activation);
    expect_costly_floats(call, output, [&](double x, double) {
      return math.judge(x, activation.branches, formula);
    });
  });
}

/// Completes the spec of an activation.
OpSpec activation(OpSpec spec, const Activation& how, auto formula) {
  spec.reference = [=](const Call& call, Outputs outputs) {
    expect_formula(call, outputs[0], how, formula);
  };
  return activation_shell(std::move(spec), how);
}

}  // namespace opconform::ops
