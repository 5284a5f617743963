#pragma once

#include "oracles/formula.hpp"

namespace opconform::oracles {

template <class Real>
struct Moments {
  Interval<Real> mean;
  Interval<Real> variance;  ///< Of the population.
};

/// What the two-pass formula or Welford's updates can give, in any order, for values of `dtype`.
///
/// Both err in the variance by about n u |mean| sigma. The one-pass E[x^2] - E[x]^2 errs by
/// u mean^2, and so falls outside once the mean is some n times the spread.
template <class Real>
Moments<Real> moments_of(std::span<const double> values, DType dtype, const Formula<Real>& math);

/// The mean of the squares, added in any order.
template <class Real>
Interval<Real> mean_square_of(std::span<const double> values, DType dtype,
                              const Formula<Real>& math);

}  // namespace opconform::oracles
