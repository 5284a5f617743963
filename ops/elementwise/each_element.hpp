// References for ops of one or two operands, from a rule for one element. The data inputs are
// broadcast; with only one, the rule's second operand is 0.
#pragma once

#include "framework/core/vectorised.hpp"
#include "ops/elementwise/passed_before.hpp"
#include "ops/vocabulary.hpp"
#include "oracles/block_judge.hpp"

namespace opconform::ops {

/// Nothing where the result is unspecified.
using Exact = std::optional<Int128>;

const Tensor& second_operand(const Call& call);

/// Calls `visit(index, a, b, got)`.
template <class Operand, class Result>
void for_each_element(const Call& call, const Output& output, auto visit) {
  oracles::BlockReader<Operand> first(call.input(0), output.shape());
  oracles::BlockReader<Operand> second(second_operand(call), output.shape());
  oracles::BlockReader<Result> results(output.got(), output.shape());
  for (int64_t done = 0; done < output.size(); done += oracles::block_length) {
    const int64_t count = std::min(output.size() - done, oracles::block_length);
    const Operand* a = first.next(count);
    const Operand* b = second.next(count);
    const Result* got = results.next(count);
    for (int64_t i = 0; i < count; ++i) visit(done + i, a[i], b[i], got[i]);
  }
}

/// `x`, or a zero of its sign if it is subnormal.
double flushed(const Call& call, double x);

inline Acceptable in_full(const Output& /*output*/, const Acceptable& acceptable) {
  return acceptable;
}

template <class Real>
Acceptable in_full(const Output& output, const oracles::Near<Real>& near) {
  return near.acceptable(output.format());
}

/// For the few elements that are wrong, unspecified, or the worst so far.
[[gnu::noinline]] void expect_unsettled(const Call& call, Output& output, int64_t index, double a,
                                        double b, const auto& rule, auto expected) {
  const Acceptable acceptable = in_full(output, expected);
  if (call.allowances().flush_subnormals && !output.admits(index, acceptable)) {
    const Acceptable other = in_full(output, rule(flushed(call, a), flushed(call, b)));
    if (output.admits(index, other)) return output.expect(index, other);
  }
  output.expect(index, acceptable);
}

/// `rule(a, b)` gives an `Acceptable` or an `oracles::Near`. Where that is allowed, subnormal
/// operands may count as zero.
void expect_floats(const Call& call, Output& output, auto rule) {
  for_each_element<double, double>(call, output, [&](int64_t i, double a, double b, double got) {
    const auto expected = rule(a, b);
    if (!output.settles(got, expected)) expect_unsettled(call, output, i, a, b, rule, expected);
  });
}

/// The same, where `pass(judge, first, a, b, scratch)` can pass most of a block at once, and
/// returns the places that are left.
void expect_floats(const Call& call, Output& output, auto rule, auto pass) {
  oracles::BlockReader<double> first(call.input(0), output.shape());
  oracles::BlockReader<double> second(second_operand(call), output.shape());
  oracles::BlockJudge judge(output);
  oracles::Block scratch;
  for (int64_t done = 0; done < output.size(); done += oracles::block_length) {
    const int64_t count = std::min(output.size() - done, oracles::block_length);
    const double* a = first.next(count);
    const double* b = second.next(count);
    for (const int i :
         pass(judge, done, a, b, std::span(scratch).first(static_cast<size_t>(count)))) {
      const auto expected = rule(a[i], b[i]);
      if (!output.settles(output.got().real(done + i), expected))
        expect_unsettled(call, output, done + i, a[i], b[i], rule, expected);
    }
  }
}

/// The result is `exact(a, b)`, correctly rounded.
void expect_rounded(const Call& call, Output& output, auto exact) {
  expect_floats(
      call, output,
      [&](double a, double b) {
        return oracles::Near<double>{output.format().nearest(exact(a, b))};
      },
      [&](oracles::BlockJudge& judge, int64_t first, const double* a, const double* b,
          std::span<double> results) {
        vectorised([=] {
          for (size_t i = 0; i < results.size(); ++i) results[i] = exact(a[i], b[i]);
        });
        return judge.pass_rounded(first, results);
      });
}

/// As `expect_floats`, for a rule that takes longer than a look-up.
void expect_costly_floats(const Call& call, Output& output, auto rule) {
  PassedBefore passed(output.size());
  for_each_element<double, double>(call, output, [&](int64_t i, double a, double b, double got) {
    if (passed.holds(a, b, got)) return output.count_passed();
    const auto expected = rule(a, b);
    if (output.settles(got, expected)) return passed.keep();
    expect_unsettled(call, output, i, a, b, rule, expected);
  });
}

/// `rule(a, b)` says whether the result is true, of float operands.
void expect_truths(const Call& call, Output& output, auto rule) {
  const bool flushes = call.allowances().flush_subnormals;
  for_each_element<double, Int128>(call, output, [&](int64_t i, double a, double b, Int128 got) {
    const bool truth = rule(a, b);
    if (output.settles_integer(got, truth ? 1 : 0)) return;
    if (flushes && truth != rule(flushed(call, a), flushed(call, b)))
      return output.expect_integer_between(i, 0, 1);
    output.expect_integer(i, truth ? 1 : 0);
  });
}

/// `rule(a, b)` gives an integer or an `Exact`.
void expect_integers(const Call& call, Output& output, auto rule) {
  for_each_element<Int128, Int128>(call, output, [&](int64_t i, Int128 a, Int128 b, Int128 got) {
    const Exact exact = rule(a, b);
    if (!exact) return output.unspecified();
    if (!output.settles_integer(got, *exact)) output.expect_integer(i, *exact);
  });
}

}  // namespace opconform::ops
