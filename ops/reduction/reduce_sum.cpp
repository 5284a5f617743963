#include "ops/reduction/reduction.hpp"
#include "oracles/summation.hpp"

namespace opconform::ops {
namespace {

void expect_sums(const Call& call, const oracles::Slices& slices, Output& output) {
  const Tensor& data = call.input(0);
  const oracles::SumBound bound(data, call.allowances());
  oracles::with_wider_type(data.dtype(), [&]<class Real>() {
    for_each_slice(slices, [&](int64_t slice, auto offsets) {
      oracles::Terms<Real> terms;
      offsets([&](int64_t i) { terms.add(data.as<Real>(i)); });
      if (call.allowances().flush_subnormals) {
        offsets([&](int64_t i) {
          if (output.format().is_subnormal(data.real(i))) terms.flushable += std::abs(data.real(i));
        });
      }
      bound.expect(output, slice, terms);
    });
  });
}

}  // namespace

void add_reduce_sum(Catalog& catalog) {
  OpSpec spec = onnx_op("reduce_sum", "ReduceSum", "sums along axes",
                        dtypes::floats() + dtypes::wide_integers());
  spec.verdict = oracles::sum_verdict;
  catalog.add(reduction(std::move(spec), {.expect = expect_sums, .sums = true}));
}

}  // namespace opconform::ops
