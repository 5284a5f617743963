#pragma once

#include "oracles/summation.hpp"

namespace opconform::ops {

/// What a sum adds up, of each element.
enum class Summand : uint8_t { value, magnitude, square };

/// The elements of a tensor as the terms of sums.
class Summands {
 public:
  Summands(const Tensor& data, Summand summand, const Allowances& allowances);

  const oracles::SumBound& bound() const { return bound_; }

  template <class Real>
  void add(oracles::Terms<Real>& terms, int64_t index) const {
    const Real x = data_.as<Real>(index);
    const Real term = summand_ == Summand::value    ? x
                      : summand_ == Summand::square ? x * x
                                                    : std::abs(x);
    terms.add(term);
    if (flushes_ && info(data_.dtype()).format.is_subnormal(data_.real(index)))
      terms.flushable += std::abs(term);
  }

  /// Of one slice; `offsets` is what `for_each_slice` gives.
  template <class Real>
  oracles::Terms<Real> terms(auto offsets) const {
    oracles::Terms<Real> terms;
    offsets([&](int64_t i) { add(terms, i); });
    return terms;
  }

 private:
  const Tensor& data_;
  Summand summand_;
  bool flushes_;
  oracles::SumBound bound_;
};

}  // namespace opconform::ops
