// Every statistical test here is made of counts, and these are their tails. Each p-value is an
// upper bound at any sample size; none rests on a normal approximation.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace opconform::oracles::statistics {

/// A probability, known only this well since good generators differ in how they round.
struct Chance {
  double least = 0;
  double most = 1;

  static Chance between(double low, double high) {
    return {std::clamp(low, 0.0, 1.0), std::clamp(high, 0.0, 1.0)};
  }
  static Chance near(double value, double slack) { return between(value - slack, value + slack); }

  Chance opposite() const { return {1 - most, 1 - least}; }
  /// Of this event but not `part`, which lies inside it.
  Chance without(Chance part) const { return between(least - part.most, most - part.least); }
  /// Of this event, given that it or `other` happens.
  Chance against(Chance other) const {
    return {least == 0 ? 0 : least / (least + other.most),
            other.least == 0 ? 1 : most / (most + other.least)};
  }
};

/// How often something happened in trials whose chances, given the trials before, are bounded by
/// numbers fixed in advance. Counts from independent calls add up.
struct Count {
  int64_t hits = 0;
  int64_t trials = 0;
  double least = 0;  ///< The sum of the trials' least chances.
  double most = 0;

  /// `chance` may be the mean of unequal ones.
  static Count of(int64_t hits, int64_t trials, Chance chance) {
    const auto scale = static_cast<double>(trials);
    return {hits, trials, chance.least * scale, chance.most * scale};
  }

  Count& operator+=(const Count& other) {
    return *this = {hits + other.hits, trials + other.trials, least + other.least,
                    most + other.most};
  }

  /// How far the hits lie outside what is expected.
  double excess() const {
    const auto seen = static_cast<double>(hits);
    return std::max({seen - most, least - seen, 0.0});
  }
};

using Counts = std::span<const Count>;

/// How a test's counts make one p-value.
enum class Statistic : uint8_t {
  binomial,     ///< One count, on both sides.
  chi_square,   ///< Nested splits of a histogram, each a count given those before it.
  largest_gap,  ///< One sample's counts below each of some rising edges.
};

double p_value(Statistic statistic, Counts counts);

/// A few nanoseconds a count: true only where `p_value` would not be small.
bool unremarkable(Statistic statistic, Counts counts);

/// Each split's exact tail as a chi-square with one degree of freedom, summed.
double chi_square(Counts splits);

/// The count that lies farthest from what is expected.
const Count& farthest(Counts counts);

/// The distance from 0 that a standard normal passes with probability `p`.
double sigmas(double p);

}  // namespace opconform::oracles::statistics
