// Laws of real numbers, as a dtype's grid and a good generator's arithmetic leave them.
#pragma once

#include "framework/core/allowances.hpp"
#include "oracles/statistics/law.hpp"

namespace opconform::oracles::statistics {

/// The greatest value of the format that is less than `x`.
double last_below(const FloatFormat& format, double x);

class UniformLaw final : public Law {
 public:
  /// `low` must be less than `high`, and their difference finite.
  UniformLaw(double low, double high, DType dtype, const Allowances& allowances);

  void read(const Tensor& output, Random& jitter, Draws& draws) const override;
  Chance below(double edge) const override;
  double likeliest() const override { return likeliest_; }
  bool flat() const override { return true; }
  std::optional<double> value_at(double edge) const override { return low_ + edge * range_; }
  Histogram expected_histogram(int64_t elements) const override;
  double plotted(uint64_t value) const override { return std::bit_cast<double>(value); }

 private:
  double share_below(double value) const { return (value - low_) / range_; }

  const FloatFormat& format_;
  double low_;
  double range_;
  // These are shares of the range.
  double resolution_;
  double scaling_error_ = 0;  ///< At the top; it shrinks toward `low`.
  double shifting_error_ = 0;
  double spill_;  ///< What would round to `high`, and may be put anywhere instead.
  double likeliest_;
};

class NormalLaw final : public Law {
 public:
  /// `scale` must be above 0.
  NormalLaw(double mean, double scale, DType dtype, const Allowances& allowances);

  void read(const Tensor& output, Random& jitter, Draws& draws) const override;
  Chance below(double edge) const override;
  double likeliest() const override { return likeliest_; }
  std::optional<double> value_at(double edge) const override;
  Histogram expected_histogram(int64_t elements) const override;
  double plotted(uint64_t value) const override { return std::bit_cast<double>(value); }

 private:
  double share_below(double value) const;

  const FloatFormat& format_;
  double mean_;
  double scale_;
  double shifting_error_;
  double likeliest_;
};

}  // namespace opconform::oracles::statistics
