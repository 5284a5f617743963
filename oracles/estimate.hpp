// A quicker stand-in for intervals, for the step of a formula that every element takes.
#pragma once

#include "oracles/interval.hpp"

namespace opconform::oracles {

/// What one step can do to a value.
struct Rounding {
  double relative = 0;
  double absolute = 0;
  double limit = infinity;  ///< Past it, the value overflows.
};

/// A finite value, and how far from it a kernel's can be. The operators are exact.
template <class Real>
struct Estimate {
  Real ideal = 0;
  double error = 0;
  bool overflowed = false;

  static Estimate of(const Interval<Real>& x) {
    return {x.ideal, static_cast<double>(std::max(x.high - x.ideal, x.ideal - x.low)),
            x.overflowed};
  }
  Interval<Real> interval() const { return {ideal, ideal - error, ideal + error, overflowed}; }
  double magnitude() const { return std::abs(static_cast<double>(ideal)) + error; }

  Estimate loosened(double more) const { return {ideal, error + more, overflowed}; }
  Estimate after(const Rounding& step) const {
    const double most = magnitude();
    return {ideal, error + most * step.relative + step.absolute,
            overflowed || !(most <= step.limit)};
  }

  Estimate operator+(const Estimate& other) const {
    return {ideal + other.ideal, error + other.error, overflowed || other.overflowed};
  }
  Estimate operator-(const Estimate& other) const {
    return {ideal - other.ideal, error + other.error, overflowed || other.overflowed};
  }
  Estimate operator*(const Estimate& other) const {
    return {ideal * other.ideal,
            error * other.magnitude() + std::abs(static_cast<double>(ideal)) * other.error,
            overflowed || other.overflowed};
  }
};

}  // namespace opconform::oracles
