#include "oracles/summation.hpp"

#include <utility>

#include "framework/core/vectorised.hpp"
#include "oracles/block_judge.hpp"

namespace opconform::oracles {
namespace {

/// Integer overflow has no rule, and a saturating kernel feels it in any partial sum.
template <class Real>
void expect_integer_sum(Output& output, int64_t index, const Terms<Real>& terms) {
  const DTypeInfo& type = info(output.dtype());
  // Below this the terms were added without rounding.
  const bool exact = terms.magnitude < 2 / std::numeric_limits<Real>::epsilon();
  const Real positive = terms.magnitude / 2 + terms.sum / 2;
  if (!exact || positive > type.highest || terms.sum - positive < type.lowest) {
    return output.unspecified();
  }
  output.expect_integer(index, terms.sum < 0 ? Int128{static_cast<int64_t>(terms.sum)}
                                             : Int128{static_cast<uint64_t>(terms.sum)});
}

/// n u / (1 - n u) breaks down as n u nears 1. Past a half this continues it: sums and dot products
/// that round to nearest are never more than n u off.
double to_all_orders(double first_order) {
  return first_order / (first_order < 0.5 ? 1 - first_order : 0.5);
}

}  // namespace

const FloatFormat& working_format(DType dtype, const Allowances& allowances) {
  const bool widens = info(dtype).size < 4 && !allowances.half_accumulation;
  return widens ? float32_format : info(dtype).format;
}

double accumulated_error(int64_t roundings, double unit_roundoff) {
  return to_all_orders(static_cast<double>(roundings) * unit_roundoff);
}

Granularity::Granularity(const Tensor& tensor) {
  if (is_integral(tensor.dtype())) return;
  // As bits, which are ordered like the magnitudes, since only an integer minimum is vectorised.
  constexpr auto infinite = std::bit_cast<int64_t>(infinity);
  std::pair<int64_t, int64_t> found{infinite, 0};
  BlockReader<double> reader(tensor, tensor.shape());
  for (int64_t left = tensor.size(); left > 0; left -= block_length) {
    const int64_t count = std::min(left, block_length);
    found = vectorised([=, values = reader.next(count)] {
      auto [least, most] = found;
      for (int64_t i = 0; i < count; ++i) {
        const int64_t magnitude = std::bit_cast<int64_t>(values[i]) & INT64_MAX;
        const int64_t bits = magnitude < infinite ? magnitude : 0;
        // Clearing the lowest set bit of the significand, and subtracting, leaves that bit's worth.
        const int64_t cleared = (bits << 12) != 0 ? bits & (bits - 1) : 0;
        const auto worth =
            std::bit_cast<int64_t>(std::bit_cast<double>(bits) - std::bit_cast<double>(cleared));
        least = std::min(least, worth | (bits == 0 ? infinite : 0));
        most = std::max(most, bits);
      }
      return std::pair(least, most);
    });
  }
  quantum = std::bit_cast<double>(found.first);
  largest = std::bit_cast<double>(found.second);
}

SumBound::SumBound(const Tensor& terms, const Allowances& allowances)
    : working_(working_format(terms.dtype(), allowances)), flushes_(allowances.flush_subnormals) {
  set_quantum(Granularity(terms).quantum);
}

SumBound::SumBound(const Tensor& left, const Tensor& right, const Allowances& allowances)
    : working_(working_format(left.dtype(), allowances)),
      flushes_(allowances.flush_subnormals),
      products_(true) {
  Number quantum = 1;
  for (const Tensor* factor : {&left, &right}) {
    const Granularity grain(*factor);
    quantum *= grain.quantum;
    const bool fits_tf32 = grain.largest * tf32_format.unit_roundoff() <= grain.quantum;
    if (allowances.tf32 && left.dtype() == DType::float32 && !fits_tf32) {
      // A whole spacing for each factor, since hardware may truncate.
      factor_error_ = accumulated_error(2, tf32_format.epsilon);
    }
  }
  if (factor_error_ == 0) set_quantum(quantum);
}

void SumBound::set_quantum(Number quantum) {
  if (quantum < (flushes_ ? working_.min_normal : working_.min_subnormal())) return;
  exact_below_ =
      static_cast<double>(std::min<Number>(quantum / working_.unit_roundoff(), working_.max));
}

void SumBound::refine_quantum(Number quantum) {
  const double before = std::exchange(exact_below_, 0);
  set_quantum(quantum);
  exact_below_ = std::min(exact_below_, before);
}

template <class Real>
Real SumBound::rounding_error(Real magnitude, double nonzero) const {
  const double roundings = nonzero - (products_ ? 0 : 1);
  // Twice the unit roundoff, which leaves room for the higher orders. `WideSums` do not have all
  // the bits of a quadruple `Number`.
  constexpr double own_roundoff =
      std::max(static_cast<double>(std::numeric_limits<Real>::epsilon()), 0x1p-63);
  const double in_kernel = to_all_orders(roundings * unit_roundoff_);
  const double relative = in_kernel + factor_error_ * (1 + in_kernel) + roundings * own_roundoff;
  const Real error = relative * magnitude + static_cast<Real>(nonzero) * underflow_;
  return magnitude <= exact_below_ ? 0 : error;
}

template <class Real>
Real SumBound::error(const Terms<Real>& terms) const {
  return rounding_error(terms.magnitude, static_cast<double>(terms.nonzero)) + terms.flushable +
         terms.slack;
}

template <class Real>
Acceptable SumBound::acceptable(const FloatFormat& format, const Terms<Real>& terms) const {
  const Real bound = error(terms);
  Acceptable result =
      terms.non_finite == 0
          ? Acceptable::between(format, terms.sum, terms.sum - bound, terms.sum + bound)
          : Acceptable::exactly(static_cast<double>(terms.non_finite));
  const Real larger_side = (terms.magnitude + std::abs(terms.sum)) / 2;
  if (larger_side + bound > working_.max || terms.may_overflow)
    result.nan = result.infinities = true;
  return result;
}

template <class Real>
void SumBound::expect(Output& output, int64_t index, const Terms<Real>& terms) const {
  if (is_integral(output.dtype())) return expect_integer_sum(output, index, terms);
  if constexpr (std::is_same_v<Real, double>) {
    const double bound = error(terms);
    const bool is_plain =
        terms.non_finite == 0 && !terms.may_overflow && terms.magnitude + bound <= working_.max;
    if (is_plain && output.settles_within(output.got().real(index), terms.sum, bound)) return;
  }
  output.expect(index, acceptable(output.format(), terms));
}

void SumBound::expect(Output& output, int64_t first, const PlainSums& sums,
                      const std::function<Terms<double>(int64_t)>& careful) const {
  const auto expect_one = [&](int64_t i) {
    const auto plain = plain_terms(sums, i);
    expect(output, first + i, plain ? *plain : careful(i));
  };
  if (is_integral(output.dtype())) {
    for (int64_t i = 0; i < std::ssize(sums.sum); ++i) expect_one(i);
    return;
  }
  BlockJudge judge(output);
  Block errors;
  for (size_t done = 0; done < sums.sum.size(); done += errors.size()) {
    const size_t count = std::min(sums.sum.size() - done, errors.size());
    vectorised([count, bound = *this, magnitude = &sums.magnitude[done],
                nonzero = &sums.nonzero[done], most = working_.max, &errors] {
      for (size_t i = 0; i < count; ++i) {
        const double error = bound.rounding_error(magnitude[i], nonzero[i]);
        errors[i] = magnitude[i] + error <= most ? error : infinity;
      }
    });
    const auto start = static_cast<int64_t>(done);
    for (const int i : judge.pass_within(first + start, sums.sum.subspan(done, count), errors))
      expect_one(start + i);
  }
}

template double SumBound::error(const Terms<double>&) const;
template Number SumBound::error(const Terms<Number>&) const;
template void SumBound::expect(Output&, int64_t, const Terms<double>&) const;
template void SumBound::expect(Output&, int64_t, const Terms<Number>&) const;

}  // namespace opconform::oracles
