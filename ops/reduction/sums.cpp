// Reductions that are a sum, or a function of one.
#include "ops/reduction/reduction.hpp"
#include "ops/reduction/summands.hpp"
#include "ops/reduction/tame.hpp"
#include "oracles/formula.hpp"

namespace opconform::ops {
namespace {

template <Summand Of>
void expect_sums(const Call& call, const Slices& slices, Output& output) {
  const Summands summands(call.input(0), Of, call.allowances());
  if (const auto sums = summands.plain_sums(slices)) {
    return summands.bound().expect(output, 0, *sums,
                                   [&](int64_t slice) { return summands.terms_of(slices, slice); });
  }
  oracles::with_wider_type(output.dtype(), [&]<class Real>() {
    for_each_slice(slices, [&](int64_t slice, auto offsets) {
      summands.bound().expect(output, slice, summands.terms<Real>(offsets));
    });
  });
}

/// `real(math, sum)` gives a float's interval, and `integer(slice, sum)` speaks of an integer.
void expect_of_sums(const Call& call, const Slices& slices, Output& output, Summand summand,
                    auto real, auto integer) {
  const Summands summands(call.input(0), summand, call.allowances());
  if (is_integral(output.dtype())) {
    return for_each_slice(slices, [&](int64_t slice, auto offsets) {
      const auto terms = summands.terms<Number>(offsets);
      const Number larger_side = terms.magnitude / 2 + std::abs(terms.sum) / 2;
      if (larger_side > info(output.dtype()).highest) return output.unspecified();
      integer(slice, terms.sum);
    });
  }
  oracles::with_wider_type(output.dtype(), [&]<class Real>() {
    const oracles::Formula<Real> math(output.dtype(), call.allowances());
    summands.for_each_sum<Real>(slices, [&](int64_t slice, const oracles::Terms<Real>& terms) {
      math.expect(output, slice, real(math, math.sum(summands.bound(), terms)));
    });
  });
}

void expect_means(const Call& call, const Slices& slices, Output& output) {
  const int64_t count = slices.length();
  if (count == 0) return output.unspecified(output.size());
  expect_of_sums(
      call, slices, output, Summand::value,
      [&]<class Real>(const oracles::Formula<Real>& math, const auto& sum) {
        return math.mean(sum, static_cast<Real>(count));
      },
      [&](int64_t slice, Number sum) {
        const Int128 quotient = static_cast<Int128>(sum) / count;
        const Int128 rest = static_cast<Int128>(sum) % count;
        output.expect_integer_between(slice, quotient - (rest < 0 ? 1 : 0),
                                      quotient + (rest > 0 ? 1 : 0));
      });
}

/// ONNX's function bodies take the root and the logarithm of integers in float32.
constexpr Number float32_slack = 0x1p-21;

void expect_lengths(const Call& call, const Slices& slices, Output& output) {
  expect_of_sums(
      call, slices, output, Summand::square,
      [](const auto& math, const auto& sum) { return math.sqrt(sum); },
      [&](int64_t slice, Number sum) {
        const Number root = std::sqrt(sum);
        expect_either_rounding(output, slice, root, sum > 0x1p24 ? root * float32_slack : 0);
      });
}

void expect_logarithms(const Call& call, const Slices& slices, Output& output) {
  expect_of_sums(
      call, slices, output, Summand::value,
      [](const auto& math, const auto& sum) { return math.log(sum); },
      [&](int64_t slice, Number sum) {
        if (sum <= 0) return output.unspecified();
        const double logarithm = std::log(static_cast<double>(sum));
        expect_either_rounding(output, slice, logarithm, logarithm * float32_slack);
      });
}

}  // namespace

void add_sums(Catalog& catalog) {
  const auto add = [&](const char* name, const char* onnx_name, const char* summary,
                       std::string_view verdict, Reduction how,
                       decltype(OpSpec::tolerates) tolerates = {}) {
    OpSpec spec = onnx_op(name, onnx_name, summary, dtypes::floats() + dtypes::wide_integers());
    spec.verdict = verdict;
    spec.tolerates = std::move(tolerates);
    catalog.add(reduction(std::move(spec), how));
  };
  const auto of_a_sum = [](const std::string& step, const std::string& empty) {
    return "Within what " + step +
           " can give when the sum is off by the worst case for any order "
           "of adding. An integer may be rounded up or down. An empty slice " +
           empty + ". Unspecified if the sum can overflow; for floats, not under --strict.";
  };
  add("reduce_sum", "ReduceSum", "sums along axes", oracles::sum_verdict,
      {expect_sums<Summand::value>});
  add("reduce_l1", "ReduceL1", "sums of magnitudes along axes", oracles::sum_verdict,
      {expect_sums<Summand::magnitude>});
  add("reduce_sum_square", "ReduceSumSquare", "sums of squares along axes", oracles::sum_verdict,
      {.expect = expect_sums<Summand::square>, .adjust = tame_squares});
  add("reduce_mean", "ReduceMean", "means along axes", of_a_sum("sum(x) / n", "is unspecified"),
      {expect_means});
  add("reduce_l2", "ReduceL2", "Euclidean norms along axes", of_a_sum("sqrt(sum(x^2))", "gives 0"),
      {.expect = expect_lengths, .adjust = tame_squares},
      {{"flushed_subnormals", "the squares behind a subnormal norm underflow"}, not_additive});
  add("reduce_log_sum", "ReduceLogSum", "logarithms of sums along axes",
      of_a_sum("log(sum(x))", "of floats gives -inf"),
      {expect_logarithms, {.mostly_positive = true}});
}

}  // namespace opconform::ops
