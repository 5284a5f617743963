#include "ops/resize/filter.hpp"

namespace opconform::ops {
namespace {

/// The weight of an element as a function of its distance: a tent, or Keys's cubic.
struct Profile {
  explicit Profile(const Call& call)
      : cubic(call.text("mode") == "cubic"),
        a(float32_format.nearest(call.real("cubic_coeff_a"))) {}

  double support() const { return cubic ? 2 : 1; }
  double steepest() const { return cubic ? 1.5 + std::abs(a) : 1; }
  double at(double d) const {
    if (d >= support()) return 0;
    if (!cubic) return 1 - d;
    return d <= 1 ? (d - 1) * ((a + 2) * d * d - d - 1) : a * (d - 1) * (d - 2) * (d - 2);
  }
  /// The error of evaluating it, in units of roundoff. The usual form of the cubic cancels terms
  /// that are far larger than its value.
  double roundings(double d) const {
    if (!cubic) return 2;
    return d < 1 ? 8 + 4 * std::abs(a) : 4 + 40 * std::abs(a);
  }

  bool cubic;
  double a;
};

void normalize(std::span<Weight> weights, double roundoff) {
  double sum = 0;
  double doubt = 0;
  for (const Weight& weight : weights) {
    sum += weight.ideal;
    doubt += weight.doubt + std::abs(weight.ideal) * roundoff * static_cast<double>(weights.size());
  }
  for (Weight& weight : weights) {
    const bool vanishes = std::abs(sum) <= doubt;
    weight.ideal = vanishes ? 0 : weight.ideal / sum;
    weight.doubt = vanishes
                       ? infinity
                       : (weight.doubt + std::abs(weight.ideal) * doubt) / (std::abs(sum) - doubt);
  }
}

}  // namespace

Filter::Filter(const Call& call, Transform transform, const ResizedAxis& axis,
               double coordinate_roundoff, double roundoff) {
  const Profile profile(call);
  const Coordinates coordinates = axis.coordinates(transform);
  const bool excludes = call.integer("exclude_outside") != 0;
  const double squeeze =
      call.integer("antialias") != 0 ? std::min(static_cast<double>(axis.scale()), 1.0) : 1;
  // Rounding can stretch the window to an element whose weight is zero.
  const double reach =
      profile.support() / squeeze * (squeeze < 1 ? 1 + 2 * coordinate_roundoff : 1);
  const auto last = static_cast<double>(axis.extent - 1);
  for (int64_t i = 0; i < axis.output; ++i) {
    // Further out, a cropped coordinate takes extrapolation_value.
    const double x = std::clamp(static_cast<double>(coordinates.at(i)), -reach, last + reach);
    const double shift = coordinates.doubt(x, coordinate_roundoff);
    const double slip = profile.steepest() * (shift * squeeze + 2 * roundoff);
    // A kernel may bring the coordinate inside first, and so touch the next element.
    const auto first = static_cast<int64_t>(std::ceil(std::min(x, last) - reach - shift));
    const auto end = static_cast<int64_t>(std::floor(std::max(x, 0.0) + reach + shift)) + 1;
    for (int64_t tap = first; tap < end; ++tap) {
      const int64_t source = std::clamp<int64_t>(tap, 0, axis.extent - 1);
      if (excludes && source != tap) continue;
      const double distance = std::abs(static_cast<double>(tap) - x) * squeeze;
      weights_.push_back(
          {source, profile.at(distance), slip + profile.roundings(distance) * roundoff});
    }
    const std::span<Weight> weights = std::span(weights_).subspan(starts_.back());
    if (excludes || squeeze < 1) normalize(weights, roundoff);
    starts_.push_back(weights_.size());
    double magnitude = 0;
    for (const Weight& weight : weights) magnitude += std::abs(weight.ideal);
    gain = std::max(gain, magnitude);
    widest = std::max(widest, weights.size());
  }
}

}  // namespace opconform::ops
