#pragma once

#include "ops/vocabulary.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::ops {

/// A function of real numbers in both precisions that oracles use, from one generic lambda.
struct RealFunction {
  template <class Generic>
  RealFunction(Generic function) : narrow(function), wide(function) {}

  double operator()(double x) const { return narrow(x); }
  Number operator()(Number x) const { return wide(x); }

  double (*narrow)(double);
  Number (*wide)(Number);
};

struct Elementary {
  RealFunction real;
  oracles::UlpLimit limit;
  std::vector<double> thresholds;
  bool mostly_positive = false;
};

/// What passes under a limit, in words.
std::string ulp_verdict(const oracles::UlpLimit& limit);

/// Completes the spec of a function of one float that is held to a limit in ULP. One that is named
/// like a function of the C library must be that function.
OpSpec elementary(OpSpec spec, Elementary function);

/// `OpSpec::propagate` for inputs that broadcast to the output.
Marks propagate_elementwise(const Call& call, const std::vector<Marks>& inputs);

/// Breaks the rule that two data inputs broadcast, apart from their last `trailing` axes.
bool break_broadcast(Draw& draw, size_t trailing);

}  // namespace opconform::ops
