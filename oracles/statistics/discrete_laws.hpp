#pragma once

#include "oracles/statistics/law.hpp"

namespace opconform::oracles::statistics {

/// A law whose places are uniform but for a slack in the probability of any event.
class DiscreteLaw : public Law {
 public:
  Chance below(double edge) const final { return near(edge); }

 protected:
  Chance near(double probability) const { return Chance::near(probability, slack_); }

  /// One rounding of a probability in float32, and a generator's resolution.
  double slack_ = 2 * single_resolution;
};

/// `count` consecutive integers, equally likely.
class IntegerLaw final : public DiscreteLaw {
 public:
  IntegerLaw(int64_t low, uint64_t count) : low_(low), count_(count) {}

  void read(const Tensor& output, Random& jitter, Draws& draws) const override;
  double likeliest() const override;
  bool flat() const override { return true; }
  std::optional<Chance> odd() const override { return bit_chance(0); }
  std::string tally_text(size_t tally) const override;
  Histogram expected_histogram(int64_t elements) const override;
  double plotted(uint64_t value) const override;

 private:
  Chance bit_chance(int bit) const;

  int64_t low_;
  uint64_t count_;
};

/// Each element is non-zero with a probability of its own.
class CoinLaw final : public DiscreteLaw {
 public:
  /// A NaN marks an element that does not show its outcome. `heads` reads as "elements are kept".
  CoinLaw(std::vector<double> probabilities, const char* heads);

  void read(const Tensor& output, Random& jitter, Draws& draws) const override;
  std::string tally_text(size_t /*tally*/) const override { return heads_; }
  Histogram expected_histogram(int64_t elements) const override;
  double plotted(uint64_t value) const override;

 private:
  std::vector<double> probabilities_;
  const char* heads_;
  int64_t shown_ = 0;
  double expected_heads_ = 0;
};

/// The running sums of each row's softmax. Every row must have a finite maximum and no NaN.
std::vector<double> cumulative_probabilities(const Tensor& logits);

/// Each row of the output holds classes drawn by one row of log-probabilities.
class ClassLaw final : public DiscreteLaw {
 public:
  explicit ClassLaw(const Tensor& logits);

  void read(const Tensor& output, Random& jitter, Draws& draws) const override;
  std::string tally_text(size_t tally) const override;
  Histogram expected_histogram(int64_t elements) const override;

 private:
  int64_t rows_;
  int64_t classes_;
  std::vector<double> cumulative_;
};

}  // namespace opconform::oracles::statistics
