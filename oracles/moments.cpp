#include "oracles/moments.hpp"

namespace opconform::oracles {

template <class Real>
Moments<Real> moments_of(std::span<const double> values, DType dtype, const Formula<Real>& math) {
  using Math = Formula<Real>;
  if (values.empty()) return {Math::indeterminate(), Math::indeterminate()};
  const auto count = static_cast<Real>(values.size());
  Real total = 0;
  Real magnitude = 0;
  for (const double x : values) {
    total += x;
    magnitude += std::abs(x);
  }
  if (!std::isfinite(magnitude)) {
    // Either formula takes an infinity from itself.
    const Interval<Real> both =
        std::isnan(magnitude) ? Math::exactly(not_a_number) : Math::indeterminate();
    return {both, both};
  }
  const Real mean = total / count;
  Real squares = 0;
  for (const double x : values) squares += (x - mean) * (x - mean);
  const Real variance = squares / count;

  // Every term counts, since a running mean rounds at a zero too. The further roundings are a
  // cast, a difference, its square and a division.
  const double roundoff = math.working().unit_roundoff() + std::numeric_limits<Real>::epsilon();
  const Real relative = accumulated_error(std::ssize(values) + 8, roundoff);
  const Real lost = (count + 1) * math.underflow();
  const Real drift = relative * magnitude / count + lost + math.flushable(dtype);
  // A mean that is off by d adds d^2 in two passes, and up to 2 sqrt(2) d sigma as it runs.
  const Real running = 3 * drift * std::sqrt(variance);
  const Real low = (variance - running) * std::max<Real>(1 - relative, 0) - lost;
  const Real high = (variance + running + drift * drift) * (1 + relative) + lost;
  const bool sum_overflows = magnitude * (1 + relative) > math.working().max;
  // Two values can be twice as far from each other as from the mean.
  const bool squares_overflow = sum_overflows || 4 * count * high > math.working().max;
  return {{mean, mean - drift, mean + drift, sum_overflows},
          {variance, std::max<Real>(low, 0), high, squares_overflow}};
}

template <class Real>
Interval<Real> mean_square_of(std::span<const double> values, DType dtype,
                              const Formula<Real>& math) {
  Real total = 0;
  int64_t nonzero = 0;
  for (const double x : values) {
    total += Real{x} * x;
    nonzero += x != 0 ? 1 : 0;
  }
  Interval<Real> sum = math.exactly(total);
  if (std::isfinite(total)) {
    // A cast, which counts twice, and the square round too.
    const double roundoff = math.working().unit_roundoff() + std::numeric_limits<Real>::epsilon();
    const Real lost = 2 * math.underflow() + math.flushable(dtype) * math.flushable(dtype);
    sum = math.finite().not_negative(math.loosen(
        sum, total * accumulated_error(nonzero + 2, roundoff) + static_cast<Real>(nonzero) * lost));
    sum.overflowed = sum.high > math.working().max;
  }
  return math.mean(sum, static_cast<Real>(values.size()));
}

template Moments<double> moments_of(std::span<const double>, DType, const Formula<double>&);
template Moments<Number> moments_of(std::span<const double>, DType, const Formula<Number>&);
template Interval<double> mean_square_of(std::span<const double>, DType, const Formula<double>&);
template Interval<Number> mean_square_of(std::span<const double>, DType, const Formula<Number>&);

}  // namespace opconform::oracles
