#include "ops/reduction/exponentials.hpp"
#include "ops/reduction/reduction.hpp"

namespace opconform::ops {
namespace {

void expect_of_integers(const Tensor& data, const Slices& slices, Output& output) {
  if (slices.length() == 0) return output.unspecified(output.size());
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    Number largest = -infinity;
    Number least = infinity;
    offsets([&](int64_t i) {
      const Number x = data.number(i);
      largest = std::max(largest, x);
      least = std::min(least, x);
    });
    if (largest - least > info(data.dtype()).highest) return output.unspecified();
    double total = 0;
    offsets([&](int64_t i) {
      const auto below = static_cast<double>(data.number(i) - largest);
      if (below > -64) total += std::exp(below);
    });
    // ONNX's function body works in float64.
    const Number slack = 0x1p-30 + std::abs(largest) * 0x1p-50;
    expect_either_rounding(output, slice, largest + std::log(total), slack);
  });
}

void expect_log_sums(const Call& call, const Slices& slices, Output& output) {
  if (is_integral(output.dtype())) return expect_of_integers(call.input(0), slices, output);
  oracles::with_wider_type(output.dtype(), [&]<class Real>() {
    const oracles::Formula<Real> math(output.dtype(), call.allowances());
    Exponentials<Real> exponentials(call.input(0), math);
    for_each_slice(slices, [&](int64_t slice, auto offsets) {
      exponentials.load(offsets);
      math.expect(output, slice, exponentials.log_sum());
    });
  });
}

}  // namespace

void add_reduce_logsumexp(Catalog& catalog) {
  OpSpec spec = onnx_op("reduce_logsumexp", "ReduceLogSumExp", "log(sum(exp(x))) along axes",
                        dtypes::floats() + dtypes::wide_integers());
  spec.verdict =
      "Within what max + log(sum(exp(x - max))) can give when each step rounds, in float32 for "
      "16-bit floats. A NaN gives NaN; else +inf gives +inf, and a slice that is empty or all -inf "
      "gives -inf. An integer may be rounded up or down, and is unspecified if x - max overflows.";
  spec.tolerates = {{"flushed_subnormals", "exp of a subnormal is 1, whose logarithm is 0"},
                    not_additive};
  catalog.add(reduction(std::move(spec),
                        {expect_log_sums, {.thresholds = exp_thresholds, .seeks_maximum = true}}));
}

}  // namespace opconform::ops
