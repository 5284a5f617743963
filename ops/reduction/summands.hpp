#pragma once

#include "ops/reduction/slices.hpp"
#include "oracles/summation.hpp"

namespace opconform::ops {

using oracles::Summand;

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

  /// Of every slice at once; nothing where they must be added one at a time.
  std::optional<oracles::PlainSums> plain_sums(const oracles::Slices& slices) const;
  /// Of any one slice.
  oracles::Terms<double> terms_of(const oracles::Slices& slices, int64_t slice) const;

  /// Calls `visit(slice, terms)` for each slice in turn.
  template <class Real>
  void for_each_sum(const oracles::Slices& slices, auto visit) const {
    if constexpr (std::is_same_v<Real, double>) {
      if (const auto sums = plain_sums(slices)) {
        for (int64_t slice = 0; slice < std::ssize(sums->sum); ++slice) {
          const auto plain = plain_terms(*sums, slice);
          visit(slice, plain ? *plain : terms_of(slices, slice));
        }
        return;
      }
    }
    for_each_slice(slices,
                   [&](int64_t slice, auto offsets) { visit(slice, terms<Real>(offsets)); });
  }

 private:
  const Tensor& data_;
  Summand summand_;
  bool flushes_;
  oracles::SumBound bound_;
};

}  // namespace opconform::ops
