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

}  // namespace opconform::ops
