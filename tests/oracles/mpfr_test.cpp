// The oracles against MPFR, on the generators' own cases.
#include <gtest/gtest.h>

// MPFR declares its intmax_t functions only after this header.
#include <cstdint>
//
#include <mpfr.h>

#include "framework/core/text.hpp"
#include "framework/spec/case_source.hpp"
#include "generators/special_values.hpp"
#include "oracles/contraction.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using testing::outcome_of;

/// Wide enough to add any two products of doubles exactly.
class Exact {
 public:
  Exact(Number value = 0, mpfr_prec_t bits = 4400) {
    mpfr_init2(value_, bits);
    mpfr_set_ld(value_, value, MPFR_RNDN);
  }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

  /// Rounds once, with the format's subnormals and overflow.
  double rounded(const FloatFormat& format, mpfr_rnd_t direction = MPFR_RNDN) {
    Exact narrow(0, format.precision);
    int inexact = mpfr_set(narrow.get(), value_, direction);
    const mpfr_exp_t least = mpfr_get_emin();
    const mpfr_exp_t most = mpfr_get_emax();
    mpfr_set_emin(std::ilogb(format.min_subnormal()) + 1);
    mpfr_set_emax(std::ilogb(format.max) + 1);
    inexact = mpfr_check_range(narrow.get(), inexact, direction);
    mpfr_subnormalize(narrow.get(), inexact, direction);
    const double result = mpfr_get_d(narrow.get(), MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    return result;
  }

 private:
  mpfr_t value_;
};

bool same(double a, double b) {
  return a == b ? std::signbit(a) == std::signbit(b) : std::isnan(a) && std::isnan(b);
}

/// The terms of each element of the product of an [m, k] and a [k, n] tensor.
std::vector<oracles::Terms<Number>> terms_of_product(const Tensor& a, const Tensor& b) {
  std::vector<oracles::Terms<Number>> all;
  oracles::Contraction(a, b, {}).for_each_sum<Number>(
      {a.shape()[0], a.shape()[1], b.shape()[1]},
      [&](int64_t, const oracles::Terms<Number>& terms) { all.push_back(terms); });
  return all;
}

TEST(Float64Products, AreWithinTheirOwnRoundoffAtAnyScale) {
  constexpr int64_t m = 3, k = 70, n = 5;
  Random random(3);
  for (const int reach : {0, 30, 399, 500}) {
    Tensor a(DType::float64, {m, k});
    Tensor b(DType::float64, {k, n});
    for (Tensor* factor : {&a, &b}) {
      for (int64_t i = 0; i < factor->size(); ++i) {
        const auto exponent = static_cast<int>(random.between(-reach, reach));
        factor->set_real(i, std::ldexp(random.sign() * random.uniform(1, 2), exponent));
      }
    }
    const auto all = terms_of_product(a, b);
    for (int64_t index = 0; index < m * n; ++index) {
      const oracles::Terms<Number>& terms = all[static_cast<size_t>(index)];
      Exact error(-terms.sum);
      Number magnitude = 0;
      for (int64_t i = 0; i < k; ++i) {
        const Number x = a.number(index / n * k + i);
        const Number y = b.number(i * n + index % n);
        mpfr_fma(error.get(), Exact(x, 64).get(), Exact(y, 64).get(), error.get(), MPFR_RNDN);
        magnitude += std::abs(x * y);
      }
      EXPECT_LE(std::abs(mpfr_get_ld(error.get(), MPFR_RNDN)), k * 0x1p-64L * magnitude);
      EXPECT_LE(std::abs(terms.magnitude / magnitude - 1), k * 0x1p-52L);
    }
  }
}

TEST(Float64Products, DoNotRoundAMagnitudeDownToWhereSumsAreExact) {
  Tensor a(DType::float64, {2, 128});
  Tensor b(DType::float64, {128, 2});
  a.set_real(0, 0x1p53);
  a.set_real(1, 1);
  for (int64_t i = 0; i < b.size(); ++i) b.set_real(i, 1);
  const oracles::Terms<Number> terms = terms_of_product(a, b)[0];
  EXPECT_EQ(terms.sum, 0x1p53L + 1);
  EXPECT_EQ(terms.magnitude, 0x1p53L + 1);
}

class AgainstMpfr : public ::testing::TestWithParam<DType> {
 protected:
  const FloatFormat& format = info(GetParam()).format;

  /// Small cases of one shape, or of plain matrices.
  static std::vector<Case> cases(
      const char* op, const std::vector<std::pair<const char*, const char*>>& where = {}) {
    generators::Domain domain{GetParam(), {Condition::parse("elements", "1..24")}};
    for (const auto& [feature, values] : where)
      domain.where.push_back(Condition::parse(feature, values));
    const spec::CaseSource source(testing::catalog().named(op), domain);
    std::vector<Case> drawn;
    drawn.reserve(300);
    for (int64_t number = 0; number < 300; ++number)
      drawn.push_back(source.numbered(1, number).value().drawn.call);
    return drawn;
  }

  /// The correctly rounded result of each element, which every oracle must accept.
  static Tensor true_result(const Case& call, auto compute) {
    const TensorType type = testing::assessment_of(call).signature.outputs[0];
    Tensor result(type.dtype, type.shape);
    for (int64_t i = 0; i < result.size(); ++i) {
      Exact value;
      compute(value, i);
      result.set_real(i, value.rounded(info(type.dtype).format));
    }
    return result;
  }

  static Number at(const Case& call, size_t input, int64_t index) {
    return call.inputs[input]->tensor.number(index);
  }
};

TEST_P(AgainstMpfr, RoundingAgreesInEveryDirection) {
  Random random(1);
  for (int trial = 0; trial < 30000; ++trial) {
    Number x =
        generators::special_value(random, random.among({GetParam(), DType::float64, DType::int64}));
    if (std::isfinite(x) && random.chance(0.5))
      x += format.ulp(x) * random.among<Number>({0.5L, 0.5L + 0x1p-10L, -0x1p-9L, 0.25L});
    Exact exact(x, 64);
    ASSERT_PRED2(same, format.nearest(x), exact.rounded(format)) << std::hexfloat << x;
    if (std::isnan(x)) continue;
    ASSERT_EQ(format.down(x), exact.rounded(format, MPFR_RNDD)) << std::hexfloat << x;
    ASSERT_EQ(format.up(x), exact.rounded(format, MPFR_RNDU)) << std::hexfloat << x;
    const auto narrow = static_cast<double>(x);
    ASSERT_PRED2(same, format.nearest(narrow), Exact(narrow, 64).rounded(format))
        << std::hexfloat << narrow;
  }
}

TEST_P(AgainstMpfr, ArithmeticIsCorrectlyRounded) {
  using Operation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
  for (const auto& entry :
       {std::pair<const char*, Operation>{"add", mpfr_add}, {"mul", mpfr_mul}, {"div", mpfr_div}}) {
    for (const Case& call : cases(entry.first, {{"broadcast", "0"}})) {
      const Tensor truth = true_result(call, [&](Exact& out, int64_t i) {
        entry.second(out.get(), Exact(at(call, 0, i), 64).get(), Exact(at(call, 1, i), 64).get(),
                     MPFR_RNDN);
      });
      ASSERT_EQ(outcome_of(call, truth), "passed") << entry.first << values_text(truth);
    }
  }
}

TEST_P(AgainstMpfr, CastsRoundOnce) {
  for (const Case& call : cases("cast", {{"to", "float16,bfloat16,float32,float64"}})) {
    const Tensor truth = true_result(
        call, [&](Exact& out, int64_t i) { mpfr_set_ld(out.get(), at(call, 0, i), MPFR_RNDN); });
    ASSERT_EQ(outcome_of(call, truth), "passed") << values_text(truth);
  }
}

TEST_P(AgainstMpfr, ElementaryFunctionsAcceptTheTruthAndRejectEightUlpsOff) {
  using Function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  for (const auto& entry : {std::pair<const char*, Function>{"exp", mpfr_exp},
                            {"sqrt", mpfr_sqrt},
                            {"tanh", mpfr_tanh}}) {
    for (const Case& call : cases(entry.first)) {
      Tensor truth = true_result(call, [&](Exact& out, int64_t i) {
        mpfr_set_prec(out.get(), 200);
        entry.second(out.get(), Exact(at(call, 0, i), 64).get(), MPFR_RNDN);
      });
      ASSERT_EQ(outcome_of(call, truth), "passed")
          << entry.first << values_text(call.inputs[0]->tensor);
      const double first = truth.real(0);
      if (!std::isfinite(first)) continue;
      truth.set_real(0, first - std::copysign(8 * format.ulp(first), first));
      ASSERT_NE(outcome_of(call, truth), "passed")
          << entry.first << values_text(call.inputs[0]->tensor);
    }
  }
}

TEST_P(AgainstMpfr, SumsAndProductsAcceptTheTruth) {
  for (const Case& call :
       cases("reduce_sum", {{"axes", "omitted"}, {"noop_with_empty_axes", "0"}})) {
    const Tensor truth = true_result(call, [&](Exact& out, int64_t) {
      for (int64_t i = 0; i < call.inputs[0]->tensor.size(); ++i) {
        mpfr_add(out.get(), out.get(), Exact(at(call, 0, i), 64).get(), MPFR_RNDN);
      }
    });
    ASSERT_EQ(outcome_of(call, truth), "passed") << values_text(call.inputs[0]->tensor);
  }
  for (const Case& call : cases("matmul", {{"rank", "2"}})) {
    const int64_t k = call.inputs[1]->tensor.shape()[0];
    const int64_t n = call.inputs[1]->tensor.shape()[1];
    const Tensor truth = true_result(call, [&](Exact& out, int64_t index) {
      for (int64_t i = 0; i < k; ++i) {
        mpfr_fma(out.get(), Exact(at(call, 0, index / n * k + i), 64).get(),
                 Exact(at(call, 1, i * n + index % n), 64).get(), out.get(), MPFR_RNDN);
      }
    });
    ASSERT_EQ(outcome_of(call, truth), "passed") << values_text(truth);
  }
}

TEST_P(AgainstMpfr, SoftmaxAcceptsTheTruthEvenWhenStrict) {
  for (const Case& call : cases("softmax", {{"rank", "1"}})) {
    const int64_t count = call.inputs[0]->tensor.size();
    const Tensor truth = true_result(call, [&](Exact& out, int64_t index) {
      // 1 / sum(exp(x[i] - x[index])), which needs no maximum.
      Exact term(0, 200);
      mpfr_set_prec(out.get(), 200);
      mpfr_set_zero(out.get(), 1);
      for (int64_t i = 0; i < count; ++i) {
        const bool both_masked = at(call, 0, i) == -infinity && at(call, 0, index) == -infinity;
        mpfr_sub(term.get(), Exact(at(call, 0, i), 64).get(), Exact(at(call, 0, index), 64).get(),
                 MPFR_RNDN);
        mpfr_exp(term.get(), term.get(), MPFR_RNDN);
        if (!both_masked) mpfr_add(out.get(), out.get(), term.get(), MPFR_RNDN);
      }
      mpfr_ui_div(out.get(), 1, out.get(), MPFR_RNDN);
    });
    ASSERT_EQ(outcome_of(call, truth, {.strict = true}), "passed")
        << values_text(call.inputs[0]->tensor) << values_text(truth);
  }
}

TEST_P(AgainstMpfr, RangesAcceptTheTruthAndItsExactLength) {
  for (const Case& call : cases("arange")) {
    const Tensor truth = true_result(call, [&](Exact& out, int64_t i) {
      mpfr_fma(out.get(), Exact(i, 64).get(), Exact(at(call, 2, 0), 64).get(),
               Exact(at(call, 0, 0), 64).get(), MPFR_RNDN);
    });
    Exact length(at(call, 1, 0));
    mpfr_sub(length.get(), length.get(), Exact(at(call, 0, 0), 64).get(), MPFR_RNDN);
    mpfr_div(length.get(), length.get(), Exact(at(call, 2, 0), 64).get(), MPFR_RNDU);
    ASSERT_EQ(truth.size(), mpfr_get_si(length.get(), MPFR_RNDU));
    ASSERT_EQ(outcome_of(call, truth, {.strict = true}), "passed") << values_text(truth);
  }
}

INSTANTIATE_TEST_SUITE_P(Floats, AgainstMpfr, ::testing::ValuesIn(dtypes::floats()),
                         [](const auto& instance) { return std::string(name(instance.param)); });

}  // namespace
}  // namespace opconform
