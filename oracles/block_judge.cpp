#include "oracles/block_judge.hpp"

#include <numeric>

#include "framework/core/lanes.hpp"
#include "framework/core/vectorised.hpp"

namespace opconform::oracles {
namespace {

struct Outcome {
  bool passes;
  double ulps = 0;
  double share = 0;
};

// Unlike && and ||, these take no branch, which would keep a loop from being vectorised.
bool all(auto... tests) { return (tests & ...) != 0; }
bool either(bool a, bool b) { return (a | b) != 0; }
bool both_nan(double a, double b) { return all(std::isnan(a), std::isnan(b)); }

/// Non-negative doubles are ordered like their bits, and only an integer maximum is vectorised.
int64_t bits_of(double x) { return std::bit_cast<int64_t>(x); }

}  // namespace

BlockJudge::Places BlockJudge::pass(int64_t first, size_t count, auto outcome_of) {
  if (output_.is_recording()) {
    std::iota(left_.begin(), left_.end(), 0);
    return Places(left_).first(count);
  }
  load_lanes(output_.got(), first, std::span(got_).first(count));
  const Accuracy accuracy = vectorised([=, this] {
    int64_t passes = 0;
    int64_t ulps = 0;
    int64_t share = 0;
    for (size_t i = 0; i < count; ++i) {
      const Outcome outcome = outcome_of(i, got_[i]);
      const int64_t mask = outcome.passes ? -1 : 0;
      passed_[i] = mask;
      passes -= mask;
      ulps = std::max(ulps, bits_of(outcome.ulps) & mask);
      share = std::max(share, bits_of(outcome.share) & mask);
    }
    return Accuracy{std::bit_cast<double>(ulps), std::bit_cast<double>(share), passes};
  });
  output_.count_passed(accuracy);
  size_t left = 0;
  for (size_t i = 0; left + static_cast<size_t>(accuracy.judged_elements) < count; ++i) {
    left_[left] = static_cast<uint8_t>(i);
    left += passed_[i] == 0 ? 1 : 0;
  }
  return Places(left_).first(left);
}

BlockJudge::Places BlockJudge::pass_rounded(int64_t first, std::span<const double> exact) {
  const FloatFormat format = output_.format();
  const auto pass_equal = [&](auto round) {
    return pass(first, exact.size(), [=](size_t i, double got) {
      return Outcome{either(bits_of(round(exact[i])) == bits_of(got), both_nan(exact[i], got))};
    });
  };
  if (format.precision == float64_format.precision) return pass_equal([](double x) { return x; });
  if (format.precision == float32_format.precision)
    return pass_equal([](double x) -> double { return static_cast<float>(x); });
  return pass_equal([=](double x) { return format.nearest_short(x); });
}

BlockJudge::Places BlockJudge::pass_near(int64_t first, std::span<const double> estimates,
                                         double limit) {
  const FloatFormat format = output_.format();
  const double share_of_one = 1 / std::max(limit + Acceptable::own_ulps, output_.allowances().ulps);
  return pass(first, estimates.size(), [=](size_t i, double got) {
    constexpr double doubt = 0x1p-40;
    const double estimate = estimates[i];
    const double spacing = format.ulp(estimate * (1 - doubt));
    const double ulps = std::abs(got - estimate) / spacing;
    const bool spacing_is_sure =
        either(spacing == format.ulp(estimate * (1 + doubt)), ulps < 0x1p-10);
    const bool near = all(ulps <= limit, spacing_is_sure, std::abs(estimate) <= format.max);
    const double counted = near ? ulps : 0;
    return Outcome{either(near, both_nan(estimate, got)), counted, counted * share_of_one};
  });
}

BlockJudge::Places BlockJudge::pass_within(int64_t first, std::span<const double> ideal,
                                           const Block& errors) {
  const FloatFormat format = output_.format();
  const double allowed_ulps = output_.allowances().ulps;
  return pass(first, ideal.size(), [=, bounds = errors.data()](size_t i, double got) {
    const double low = format.down_in_range(ideal[i] - bounds[i]);
    const double high = -format.down_in_range(-(ideal[i] + bounds[i]));
    const double error = std::abs(got - ideal[i]);
    const double spacing = format.ulp(ideal[i]);
    const double radius = std::max(ideal[i] - low, high - ideal[i]);
    const double allowed = std::max(radius, allowed_ulps * spacing);
    const bool in_range = std::abs(ideal[i]) + bounds[i] <= format.max;
    return Outcome{all(in_range, low <= got, got <= high), error / spacing,
                   error / std::max(allowed, float64_format.min_normal)};
  });
}

}  // namespace opconform::oracles
