#include "oracles/statistics/counts.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

namespace opconform::oracles::statistics {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// The chance of `hits` or more.
double upper_tail(int64_t hits, int64_t trials, double mean) {
  const auto seen = static_cast<double>(hits);
  if (seen <= mean) return 1;
  if (mean <= 0) return 0;
  // The binomial bounds trials of unequal chances only from one past the mean (Hoeffding's
  // theorem). Short of that, Markov's inequality holds.
  if (seen < mean + 1) return mean / seen;
  const auto all = static_cast<double>(trials);
  return boost::math::ibeta(seen, all - seen + 1, mean / all, InDouble());
}

double binomial_p_value(const Count& count) {
  const double above = upper_tail(count.hits, count.trials, count.most);
  const double below = upper_tail(count.trials - count.hits, count.trials,
                                  static_cast<double>(count.trials) - count.least);
  return std::min(1.0, 2 * std::min(above, below));
}

/// The Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant.
double largest_gap_p_value(Counts counts) {
  const Count& widest = farthest(counts);
  const double gap = widest.excess();
  if (gap == 0) return 1;
  return std::min(1.0, 2 * std::exp(-2 * gap * gap / static_cast<double>(widest.trials)));
}

/// Pearson's term for one count, in squared standard deviations.
double rough_square(const Count& count) {
  const double excess = count.excess();
  if (excess == 0) return 0;
  const double mean = static_cast<double>(count.hits) > count.most ? count.most : count.least;
  const double variance = mean * (1 - mean / static_cast<double>(count.trials));
  return excess * excess / std::max(variance, std::numeric_limits<double>::min());
}

}  // namespace

double sigmas(double p) {
  if (p >= 1) return 0;
  return std::numbers::sqrt2 * boost::math::erfc_inv(std::max(p, 1e-300), InDouble());
}

double chi_square(Counts splits) {
  double sum = 0;
  for (const Count& split : splits) sum += std::pow(sigmas(binomial_p_value(split)), 2);
  return sum;
}

const Count& farthest(Counts counts) {
  return *std::ranges::max_element(counts, {}, &Count::excess);
}

double p_value(Statistic statistic, Counts counts) {
  if (statistic == Statistic::binomial) return binomial_p_value(counts.front());
  if (statistic == Statistic::largest_gap) return largest_gap_p_value(counts);
  return boost::math::gamma_q(static_cast<double>(counts.size()) / 2, chi_square(counts) / 2,
                              InDouble());
}

bool unremarkable(Statistic statistic, Counts counts) {
  if (statistic == Statistic::largest_gap) return largest_gap_p_value(counts) > 0.01;
  double sum = 0;
  for (const Count& count : counts) sum += rough_square(count);
  const auto freedom = static_cast<double>(counts.size());
  return sum < freedom + 3 * std::sqrt(2 * freedom) + 4;
}

}  // namespace opconform::oracles::statistics
