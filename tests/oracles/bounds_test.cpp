#include <gtest/gtest.h>

#include "oracles/interval.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::call_of;
using testing::outcome_of;
using testing::row;
using testing::tensor;

/// A float32 dot product with K = 4096, as a correct kernel and two faulty ones compute it.
struct LongDot {
  explicit LongDot(auto left_value) {
    Random random(5);
    for (int64_t i = 0; i < k; ++i) {
      a.set_real(i, left_value(random, i));
      b.set_real(i, left_value(random, 0));
    }
  }

  std::string outcome(int64_t terms, uint32_t kept_bits = ~0U,
                      const Allowances& allowances = {}) const {
    const auto load = [&](const Tensor& from, int64_t i) {
      return std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(from.real(i))) &
                                  kept_bits);
    };
    float sum = 0;
    for (int64_t i = 0; i < terms; ++i) sum += load(a, i) * load(b, i);
    return outcome_of(call_of("matmul", {a, b}), Tensor::scalar(float32, sum), allowances);
  }

  static constexpr int64_t k = 4096;
  static constexpr uint32_t tf32_bits = ~0x1FFFU;
  Tensor a{float32, {k}};
  Tensor b{float32, {k}};
};

TEST(DotBound, AcceptsACorrectLongDenseProduct) {
  EXPECT_EQ(
      LongDot([](Random& random, int64_t) { return random.uniform(-8, 8); }).outcome(LongDot::k),
      "passed");
}

TEST(DotBound, CatchesTf32OnSparseDataUnlessAllowed) {
  const LongDot sparse(
      [](Random& random, int64_t i) { return i % 1024 == 0 ? random.uniform(1, 8) : 0; });
  EXPECT_EQ(sparse.outcome(LongDot::k), "passed");
  EXPECT_EQ(sparse.outcome(LongDot::k, LongDot::tf32_bits), "inaccurate tf32");
  EXPECT_EQ(sparse.outcome(LongDot::k, LongDot::tf32_bits, {.tf32 = true}), "passed");
}

TEST(DotBound, CatchesOneDroppedTermOnExactDataEvenWithTf32) {
  const LongDot exact(
      [](Random& random, int64_t) { return static_cast<double>(random.between(1, 3)); });
  EXPECT_EQ(exact.outcome(LongDot::k), "passed");
  EXPECT_EQ(exact.outcome(LongDot::k - 1, ~0U, {.tf32 = true}), "wrong_value");
}

std::string sum_outcome(DType dtype, const std::vector<Number>& terms, Number got,
                        const Allowances& allowances = {}) {
  return outcome_of(call_of("reduce_sum", {row(dtype, terms)}), row(dtype, {got}), allowances);
}

TEST(SumBound, FollowsSpecialValues) {
  EXPECT_EQ(sum_outcome(float32, {1, -1}, -0.0), "passed");
  EXPECT_EQ(sum_outcome(float32, {1, infinity}, infinity), "passed");
  EXPECT_EQ(sum_outcome(float32, {1, infinity}, not_a_number), "wrong_value");
  EXPECT_EQ(sum_outcome(float32, {infinity, -infinity}, 0), "wrong_value");
  EXPECT_EQ(outcome_of(call_of("matmul", {row(float32, {0}), row(float32, {infinity})}),
                       Tensor::scalar(float32, 0)),
            "wrong_value");
}

TEST(SumBound, AdmitsOverflowOnlyWhereSomeOrderOverflows) {
  EXPECT_EQ(sum_outcome(float32, {3e38, 3e38, -3e38}, infinity), "passed");
  EXPECT_EQ(sum_outcome(float32, {3e38, 3e38, -3e38}, 3e38), "passed");
  EXPECT_EQ(sum_outcome(float32, {3e38, 3e38, -3e38}, 1), "wrong_value");
  EXPECT_EQ(sum_outcome(float32, {3e38, -3e38}, infinity), "wrong_value");
  EXPECT_EQ(sum_outcome(int32, {INT32_MAX, 1, -1}, 7), "passed");
  EXPECT_EQ(sum_outcome(int64, {INT64_MAX - 1, 1, INT64_MIN}, -1), "passed");
  EXPECT_EQ(sum_outcome(int64, {INT64_MAX - 1, 1, INT64_MIN}, 0), "wrong_value");
}

TEST(SumBound, HoldsHalvesToFloat32AccumulationUnlessAllowed) {
  EXPECT_EQ(sum_outcome(float16, {2048, 1, 1}, 2050), "passed");
  EXPECT_EQ(sum_outcome(float16, {2048, 1, 1}, 2048), "inaccurate half_accumulation");
  EXPECT_EQ(sum_outcome(float16, {2048, 1, 1}, 2048, {.half_accumulation = true}), "passed");
}

TEST(UlpLimit, NamesTheAllowanceForANearMiss) {
  const Case call = call_of("exp", {row(float32, {1})});
  const auto off_by = [](int ulps) {
    return row(float32, {std::exp(1.0F) + static_cast<float>(ulps) * 0x1p-22F});
  };
  EXPECT_EQ(outcome_of(call, off_by(3)), "passed");
  EXPECT_EQ(outcome_of(call, off_by(8)), "inaccurate ulps:exp=8");
  EXPECT_EQ(outcome_of(call, off_by(8), {.ulps = 8}), "passed");
  EXPECT_EQ(outcome_of(call, off_by(100000)), "wrong_value");
  const Accuracy accuracy = testing::verdict_on(call, off_by(3)).accuracy;
  EXPECT_NEAR(accuracy.worst_ulps, 2.65, 0.01);
  EXPECT_NEAR(accuracy.worst_share, 2.65 / 3, 0.01);
}

TEST(UlpLimit, TreatsFlushingAsAPolicyAndAnnexFAsTheStandard) {
  const Tensor zero = row(float32, {0});
  EXPECT_EQ(outcome_of(call_of("exp", {row(float32, {-90})}), zero), "inaccurate flush_subnormals");
  EXPECT_EQ(outcome_of(call_of("exp", {row(float32, {-80})}), zero, {.flush_subnormals = true}),
            "wrong_value");
  EXPECT_EQ(outcome_of(call_of("mul", {row(float32, {1e-40}), row(float32, {1e30})}), zero),
            "inaccurate flush_subnormals");
  EXPECT_EQ(outcome_of(call_of("exp", {row(float32, {-infinity})}), row(float32, {1e-45})),
            "wrong_value");
  EXPECT_EQ(outcome_of(call_of("sqrt", {row(float32, {-0.0})}), zero), "wrong_value");
}

TEST(Intervals, KeepSquaresNonNegativeAndNeverAdmitNan) {
  const oracles::Arithmetic<double> math(float32, {});
  using Value = oracles::Interval<double>;
  const Value around_zero{0, -1e30, 1};
  EXPECT_LT(math.multiply({0, -1, 1}, {0, -1, 1}).low, 0);
  EXPECT_EQ(math.square({0, -1, 1}).low, 0);
  EXPECT_EQ(math.sqrt(math.square({0, -1, 1})).low, 0);
  EXPECT_FALSE(math.acceptable(around_zero).admits(not_a_number));
  EXPECT_TRUE(math.acceptable(math.tanh(Value::exactly(0.5))).admits(std::tanh(0.5F)));
  EXPECT_FALSE(
      math.acceptable(math.tanh(Value::exactly(0.5))).admits(std::tanh(0.5F) * (1 + 2e-6)));
}

TEST(Intervals, StrictDropsBothLeniencies) {
  const Case overflows = call_of("mean", {row(float32, {3e38}), row(float32, {3e38})});
  const Tensor spoilt = row(float32, {not_a_number});
  EXPECT_EQ(outcome_of(overflows, spoilt), "passed");
  EXPECT_EQ(outcome_of(overflows, spoilt, {.strict = true}), "wrong_value");
  const Case tail = call_of("softmax", {row(float32, {-88, 0})});
  EXPECT_EQ(outcome_of(tail, row(float32, {0, 1})), "passed");
  EXPECT_EQ(outcome_of(tail, row(float32, {0, 1}), {.strict = true}),
            "inaccurate flush_subnormals");
}

TEST(Intervals, JudgeRowsMaskedWithTheLowestValue) {
  const Case masked = call_of("softmax", {row(float32, {1, 1, -float32_format.max})});
  EXPECT_EQ(outcome_of(masked, row(float32, {0.5, 0.5, 0})), "passed");
  EXPECT_EQ(outcome_of(masked, row(float32, {0.5, 0.5, not_a_number})), "wrong_value");
}

TEST(Intervals, ExcuseNoNanInALongRowOfHalves) {
  const Case call = call_of("softmax", {Tensor(float16, {4096})});
  EXPECT_EQ(outcome_of(call, row(float16, std::vector<Number>(4096, not_a_number))), "wrong_value");
}

TEST(Allowances, CoverWhatTheySay) {
  const Case rounds_to_infinity =
      call_of("matmul", {row(float32, {float32_format.max}), row(float32, {0})});
  EXPECT_EQ(outcome_of(rounds_to_infinity, Tensor::scalar(float32, not_a_number)),
            "inaccurate tf32");
  EXPECT_EQ(sum_outcome(float16, {0x1p-12, 0x1p-15}, 0x1p-12, {.flush_subnormals = true}),
            "passed");
}

TEST(DataMovement, IsJudgedOnBitsWithAnyNan) {
  const Case call = call_of("assign", {tensor(complex64, {1}, {-0.0, not_a_number})});
  EXPECT_EQ(outcome_of(call, tensor(complex64, {1}, {-0.0, -not_a_number})), "passed");
  EXPECT_EQ(outcome_of(call, tensor(complex64, {1}, {0, not_a_number})), "wrong_value");
}

}  // namespace
}  // namespace opconform
