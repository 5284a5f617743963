#pragma once

#include "ops/reduction/slices.hpp"
#include "oracles/formula.hpp"

namespace opconform::ops {

/// Where exp overflows or vanishes, if the maximum is not taken off.
inline constexpr std::array exp_thresholds{11.09, 88.73, 103.98, 709.79, 745.14};

/// The terms exp(x - max) of one slice and their sum, from which softmax and its kin are made.
template <class Real>
class Exponentials {
 public:
  using Value = oracles::Interval<Real>;

  Exponentials(const Tensor& input, const oracles::Formula<Real>& math)
      : input_(input), math_(math) {}

  /// Moves to another slice; `offsets` is what `for_each_slice` gives.
  void load(auto offsets) {
    indices_.clear();
    offsets([&](int64_t i) { indices_.push_back(i); });
    add_up();
  }
  void load(const Row& row) {
    load([&](auto each) {
      for (int64_t place = 0; place < row.length; ++place) each(row[place]);
    });
  }

  // Of the element at a place in the slice.
  Value softmax(int64_t place) const;
  Value log_softmax(int64_t place);

  Value log_sum();

 private:
  void add_up();
  const Value& log_total();
  /// What every share of a slice is, if its maximum is not finite or it holds a NaN.
  Value degenerate_share() const;

  const Tensor& input_;
  const oracles::Formula<Real>& math_;
  std::vector<int64_t> indices_;
  std::vector<Value> powers_;
  double largest_ = 0;
  bool has_nan_ = false;
  Value total_;
  std::optional<Value> log_total_;
};

extern template class Exponentials<double>;
extern template class Exponentials<Number>;

}  // namespace opconform::ops
