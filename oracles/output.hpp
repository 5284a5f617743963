#pragma once

#include <vector>

#include "framework/core/accuracy.hpp"
#include "framework/core/allowances.hpp"
#include "framework/core/failure.hpp"
#include "framework/core/tensor.hpp"
#include "oracles/acceptable.hpp"

namespace opconform::oracles {

struct WrongElement {
  int64_t index;
  double ulps;  ///< From the ideal value; infinite where that has no meaning.
};

/// The outcome of comparing one output with its oracle.
struct Comparison {
  int64_t wrong_count = 0;
  std::vector<WrongElement> wrong;  ///< All of them, up to some millions.

  std::vector<Mismatch> shown;  ///< The first few of `wrong`.
  bool beyond_policy = false;   ///< Some wrong element broke a limit that is not ours to relax.
  Accuracy accuracy;
};

/// One output, to which a reference says what is acceptable, element by element.
///
/// Nothing is stored: each statement is compared with the kernel's result at once. An Output made
/// by `recording` has no kernel behind it, and writes down the ideal result instead.
class Output {
 public:
  Output(const Tensor& got, const Allowances& allowances);
  static Output recording(Tensor& ideal, const Allowances& allowances);

  DType dtype() const { return got_.dtype(); }
  const FloatFormat& format() const { return format_; }
  const Allowances& allowances() const { return allowances_; }
  /// The kernel's own, where the op leaves it a choice.
  const Shape& shape() const { return got_.shape(); }
  int64_t size() const { return got_.size(); }
  /// The kernel's result, for a random op: what is acceptable depends on what it drew.
  const Tensor& got() const { return got_; }

  /// Whether there is no kernel's result to look at, so that the reference must pick one itself.
  bool is_recording() const { return recorded_ != nullptr; }

  /// This value, for an output of any real dtype.
  void expect_number(int64_t index, Number value) {
    if (is_integral(dtype())) return expect_integer(index, static_cast<Int128>(value));
    expect(index, Acceptable::exactly(static_cast<double>(value)));
  }

  /// For a float output.
  void expect(int64_t index, const Acceptable& acceptable) {
    if (!settles(got_.real(index), acceptable)) compare(index, acceptable);
  }
  /// Whether `expect` would be satisfied; for choosing between several right answers.
  bool admits(int64_t index, const Acceptable& acceptable) const;
  /// Every element lies from `low` to `high`. None is ideal, so none counts toward the worst error.
  void expect_all_between(double low, double high);

  /// For an integral output. A value that the dtype cannot hold is unspecified.
  void expect_integer(int64_t index, Int128 value) {
    if (value < lowest_ || value > highest_) return unspecified();
    if (!settles_integer(got_.integer(index), value)) expect_integer_between(index, value, value);
  }
  /// Any integer from `low` to `high`.
  void expect_integer_between(int64_t index, Int128 low, Int128 high);

  /// Data movement: `count` elements have the bits of those in `source`, or any NaN for a NaN.
  void expect_copy(int64_t index, const Tensor& source, int64_t source_index, int64_t count = 1);

  void unspecified(int64_t count = 1) { comparison_.accuracy.unjudged_elements += count; }

  // For loops that read the kernel's result in blocks. Each `settles` counts an element as passed
  // if `got` is right and no further off than one before it. If not, it must go to an `expect`.

  bool settles(double got, const Acceptable& acceptable) {
    if (!(acceptable.low <= got && got <= acceptable.high))
      return settle_if(acceptable.nan && std::isnan(got) && acceptable.radius == 0);
    if (acceptable.nan) return false;
    if (acceptable.residual == 0 && same_bits(got, acceptable.ideal)) return settle_if(true);
    const double error = std::abs(got - acceptable.ideal - acceptable.residual);
    const Accuracy& so_far = comparison_.accuracy;
    return settle_if(!acceptable.signed_zero && error <= so_far.worst_share * acceptable.radius &&
                     error <= so_far.worst_ulps * format_.ulp(acceptable.ideal));
  }

  template <class Real>
  bool settles(double got, const Near<Real>& near) {
    const auto ideal = static_cast<double>(near.exact);
    if (near.limit == 0 || !std::isfinite(ideal)) {
      return settle_if(std::isnan(ideal) ? std::isnan(got)
                                         : got == near.exact && same_bits(got, ideal));
    }
    // So near zero, the error in a float64 would itself be rounded.
    if (format_.precision == float64_format.precision && std::abs(ideal) < 0x1p-900) return false;
    const Accuracy& so_far = comparison_.accuracy;
    const double ulps = std::min(so_far.worst_ulps, std::min(so_far.worst_share, 1.0) * near.limit);
    // Narrowing may have carried the ideal value up into the next binade.
    const double spacing = format_.ulp(ideal * (1 - 0x1p-52));
    return settle_if(std::abs(static_cast<double>(got - near.exact)) <= ulps * spacing);
  }

  /// For a value that is to be within `bound` of `ideal`, or the next on the grid outside that.
  bool settles_within(double got, double ideal, double bound) {
    const double error = std::abs(got - ideal);
    const double spacing = format_.ulp(ideal);
    const bool is_nearest = error < spacing / 2;
    const double least_radius = std::max(bound, is_nearest ? spacing - error : 0);
    const Accuracy& so_far = comparison_.accuracy;
    return settle_if(error <= std::min(so_far.worst_share, 1.0) * least_radius &&
                     error <= so_far.worst_ulps * spacing);
  }

  bool settles_integer(Int128 got, Int128 value) { return settle_if(got == value); }

  /// For elements that are shown to be right, and no further off than one before them.
  void count_passed(int64_t count = 1) { comparison_.accuracy.judged_elements += count; }

  /// For elements that are shown to be right, with how far off they are.
  void count_passed(const Accuracy& accuracy) { comparison_.accuracy += accuracy; }

  Comparison finish() { return std::move(comparison_); }

 private:
  static bool same_bits(double a, double b) {
    return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b);
  }
  bool settle_if(bool passes) {
    if (!passes || is_recording()) return false;
    count_passed();
    return true;
  }
  void compare(int64_t index, const Acceptable& acceptable);
  bool lenient_about(double got, const Acceptable& acceptable) const;
  double ulps_off(double got, const Acceptable& acceptable) const;
  void reject(int64_t lane, double ulps, Number ideal, auto describe_allowed);
  void compare_copy(int64_t index, const Tensor& source, int64_t source_index);

  const Tensor& got_;
  Tensor* recorded_ = nullptr;
  const FloatFormat& format_;
  Allowances allowances_;
  Int128 lowest_ = 0;
  Int128 highest_ = 0;
  Comparison comparison_;
};

}  // namespace opconform::oracles
