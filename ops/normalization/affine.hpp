// The last steps of a norm, which every element takes.
#pragma once

#include "ops/normalization/standardize.hpp"

namespace opconform::ops {

/// Of one slice.
template <class Real>
struct Statistics {
  Statistics(const oracles::Interval<Real>& of_mean, const oracles::Interval<Real>& of_factor)
      : mean(oracles::Estimate<Real>::of(of_mean)),
        factor(oracles::Estimate<Real>::of(of_factor)),
        finite(std::isfinite(mean.ideal) && std::isfinite(factor.ideal)) {}

  oracles::Estimate<Real> mean;
  oracles::Estimate<Real> factor;
  bool finite;
};

/// (x - mean) * factor * scale + bias. Kernels also fold that into x * a + b, which rounds x * a
/// and mean * a before they cancel, and has its own ways to overflow and underflow.
template <class Real>
class Affine {
 public:
  Affine(const Norm& norm, DType dtype, const oracles::Formula<Real>& first,
         const oracles::Formula<Real>& second)
      : first_(first.step()), second_(second.step()), x_(first.reading(dtype)) {
    if (norm.scale.tensor != nullptr) scale_ = second.reading(norm.scale.tensor->dtype());
    if (norm.bias.tensor != nullptr) bias_ = second.reading(norm.bias.tensor->dtype());
    if (norm.stash) normalized_ = first.storing(dtype);
    if (norm.stash && norm.bias.tensor != nullptr) scaled_ = second.storing(dtype);
  }

  oracles::Interval<Real> operator()(double x, const Statistics<Real>& slice, double scale,
                                     double bias) const {
    if (!slice.finite || !std::isfinite(x) || !std::isfinite(scale) || !std::isfinite(bias))
      return of_special(x, slice, scale, bias);
    const double operands = std::abs(x) + slice.mean.magnitude();
    oracles::Estimate<Real> y = (oracles::Estimate<Real>{x}.after(x_) - slice.mean).after(first_);
    y = (y.loosened(2 * operands * first_.relative) * slice.factor)
            .after(first_)
            .after(normalized_);
    y = (y * oracles::Estimate<Real>{scale}.after(scale_)).after(second_).after(scaled_);
    y = (y + oracles::Estimate<Real>{bias}.after(bias_)).after(second_);
    y.overflowed = y.overflowed || fold_overflows(operands, slice, scale, bias);
    return y
        .loosened(std::abs(bias) * second_.relative +
                  (operands + slice.factor.magnitude() + 1) * second_.absolute)
        .interval();
  }

 private:
  bool fold_overflows(double operands, const Statistics<Real>& slice, double scale,
                      double bias) const {
    const double gain = std::abs(scale) * std::max(slice.factor.magnitude(), 1.0);
    return gain * std::max(operands, 1.0) + std::abs(bias) > second_.limit;
  }

  /// Unspecified unless every way to arrange the formula gives the same.
  oracles::Interval<Real> of_special(double x, const Statistics<Real>& slice, double scale,
                                     double bias) const {
    const auto& [mean, factor, finite] = slice;
    if (mean.overflowed || factor.overflowed || std::isinf(scale))
      return oracles::Formula<Real>::indeterminate();
    if (std::isnan(x) || std::isnan(scale) || std::isnan(bias) || std::isnan(mean.ideal) ||
        std::isnan(factor.ideal))
      return oracles::Interval<Real>::exactly(not_a_number);
    const auto if_finite = [](double value) { return std::isfinite(value) ? std::abs(value) : 0; };
    const bool gain_vanishes = (factor.ideal - factor.error) * std::min(std::abs(scale), 1.0) <
                               second_.absolute + scale_.absolute;
    const Real y = (x - mean.ideal) * factor.ideal * scale + bias;
    // A small scale comes too late to save the normalised value from overflowing.
    const double most_scale = std::max(std::abs(scale), 1.0);
    return {y, y, y,
            std::isnan(y) || gain_vanishes ||
                fold_overflows(if_finite(x) + if_finite(mean.magnitude()), slice, most_scale,
                               if_finite(bias))};
  }

  oracles::Rounding first_;
  oracles::Rounding second_;
  // Of reading each input, and of storing what each stage gives.
  oracles::Rounding x_;
  oracles::Rounding scale_;
  oracles::Rounding bias_;
  oracles::Rounding normalized_;
  oracles::Rounding scaled_;
};

}  // namespace opconform::ops
