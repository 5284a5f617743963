#include "ops/reduction/summands.hpp"

namespace opconform::ops {
namespace {

oracles::SumBound bound_for(const Tensor& data, Summand summand, Allowances allowances) {
  // That allowance is for matrix products alone.
  allowances.tf32 = false;
  if (summand == Summand::square) return {data, data, allowances};
  return {data, allowances};
}

}  // namespace

Summands::Summands(const Tensor& data, Summand summand, const Allowances& allowances)
    : data_(data),
      summand_(summand),
      flushes_(allowances.flush_subnormals),
      bound_(bound_for(data, summand, allowances)) {}

std::optional<oracles::PlainSums> Summands::plain_sums(const oracles::Slices& slices) const {
  // Three doubles for each sum would dwarf the tensor if the slices were very short.
  constexpr int64_t most_short_slices = 1 << 18;
  if (flushes_ || info(data_.dtype()).size > 4 ||
      (slices.length() < 4 && slices.count() > most_short_slices))
    return std::nullopt;
  return slice_sums(data_, slices, summand_);
}

oracles::Terms<double> Summands::terms_of(const oracles::Slices& slices, int64_t slice) const {
  const int64_t start = oracles::offset_at(slice, slices.outer_shape, slices.outer_strides);
  Walk within = slices.within();
  oracles::Terms<double> terms;
  for (int64_t left = slices.length(); left > 0; --left, within.advance())
    add(terms, start + within.offset());
  return terms;
}

}  // namespace opconform::ops
