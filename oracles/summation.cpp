#include "oracles/summation.hpp"

#include <utility>

#include "oracles/block_reader.hpp"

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

}  // namespace

const FloatFormat& working_format(DType dtype, const Allowances& allowances) {
  const bool widens = info(dtype).size < 4 && !allowances.half_accumulation;
  return widens ? float32_format : info(dtype).format;
}

double accumulated_error(int64_t roundings, double unit_roundoff) {
  const double first_order = static_cast<double>(roundings) * unit_roundoff;
  // The usual form breaks down as n u nears 1. Past a half this continues it: sums and dot products
  // that round to nearest are never more than n u off.
  return first_order < 0.5 ? first_order / (1 - first_order) : 2 * first_order;
}

Granularity::Granularity(const Tensor& tensor) {
  if (is_integral(tensor.dtype())) return;
  double least = infinity;
  double most = 0;
  BlockReader<double> reader(tensor, tensor.shape());
  for (int64_t left = tensor.size(); left > 0; left -= block_length) {
    const int64_t count = std::min(left, block_length);
    for (const double element : std::span(reader.next(count), static_cast<size_t>(count))) {
      const double value = std::abs(element);
      if (value == 0 || !std::isfinite(value)) continue;
      // Clearing the lowest set bit of the significand, and subtracting, leaves that bit's worth.
      const auto bits = std::bit_cast<uint64_t>(value);
      const uint64_t cleared = (bits & (bits - 1)) * static_cast<uint64_t>((bits << 12) != 0);
      least = std::min(least, value - std::bit_cast<double>(cleared));
      most = std::max(most, value);
    }
  }
  quantum = least;
  largest = most;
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
Real SumBound::error(const Terms<Real>& terms) const {
  if (terms.magnitude <= exact_below_) return terms.flushable + terms.slack;
  const int64_t roundings = products_ ? terms.nonzero : terms.nonzero - 1;
  // Twice the unit roundoff, which leaves room for the higher orders.
  constexpr auto own_roundoff = static_cast<double>(std::numeric_limits<Real>::epsilon());
  const double in_kernel = accumulated_error(roundings, working_.unit_roundoff());
  const double relative =
      in_kernel + factor_error_ * (1 + in_kernel) + static_cast<double>(roundings) * own_roundoff;
  Real underflow = products_ ? working_.min_subnormal() : 0;
  // Each term, and each partial sum, may be flushed.
  if (flushes_) underflow = 2 * working_.min_normal;
  return relative * terms.magnitude + static_cast<Real>(terms.nonzero) * underflow +
         terms.flushable + terms.slack;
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
  output.expect(index, acceptable(output.format(), terms));
}

template double SumBound::error(const Terms<double>&) const;
template Number SumBound::error(const Terms<Number>&) const;
template void SumBound::expect(Output&, int64_t, const Terms<double>&) const;
template void SumBound::expect(Output&, int64_t, const Terms<Number>&) const;

}  // namespace opconform::oracles
