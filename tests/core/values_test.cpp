#include <gtest/gtest.h>
#include <opconform/backend.h>

#include <Eigen/Core>

#include "framework/core/allowances.hpp"
#include "framework/core/condition.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/minifloat.hpp"
#include "framework/core/text.hpp"

namespace opconform {
namespace {

TEST(DTypes, AgreeWithTheAbi) {
  for (int number = 0; number < OC_DTYPE_LIMIT; ++number) {
    const oc_dtype_info public_info = oc_describe_dtype(number);
    ASSERT_EQ(is_dtype(number), public_info.size != 0) << number;
    if (!is_dtype(number)) continue;
    EXPECT_EQ(name(static_cast<DType>(number)), public_info.name);
    EXPECT_EQ(info(static_cast<DType>(number)).size, public_info.size);
    EXPECT_EQ(oc_dtype_named(public_info.name), number);
  }
}

TEST(Minifloats, DecodeAsEigenDoes) {
  const auto same = [](double a, float b) {
    return a == b ? std::signbit(a) == std::signbit(b) : std::isnan(a) && std::isnan(b);
  };
  for (unsigned pattern = 0; pattern < 65536; ++pattern) {
    const auto bits = static_cast<uint16_t>(pattern);
    ASSERT_TRUE(
        same(decode_minifloat(DType::float16, bits), Eigen::numext::bit_cast<Eigen::half>(bits)))
        << pattern;
    ASSERT_TRUE(same(decode_minifloat(DType::bfloat16, bits), std::bit_cast<float>(pattern << 16)))
        << pattern;
  }
}

TEST(Minifloats, EncodeWhatTheyDecode) {
  using enum DType;
  for (const auto& [dtype, nans] : {std::pair{float16, 2046},
                                    {bfloat16, 254},
                                    {float8_e4m3fn, 2},
                                    {float8_e4m3fnuz, 1},
                                    {float8_e5m2, 6},
                                    {float8_e5m2fnuz, 1}}) {
    int nans_seen = 0;
    for (int bits = 0; bits < 1 << (8 * info(dtype).size); ++bits) {
      const double value = decode_minifloat(dtype, static_cast<uint16_t>(bits));
      nans_seen += std::isnan(value) ? 1 : 0;
      ASSERT_TRUE(std::isnan(value) || encode_minifloat(dtype, value) == bits)
          << name(dtype) << bits;
    }
    EXPECT_EQ(nans_seen, nans) << name(dtype);
  }
  EXPECT_EQ(decode_minifloat(float8_e4m3fn, 0x7E), 448);
  EXPECT_EQ(decode_minifloat(float8_e4m3fnuz, 0x01), 0x1p-10);
}

TEST(Tensors, HoldSixtyFourBitIntegersExactly) {
  EXPECT_EQ(element_text(Tensor::scalar(DType::uint64, UINT64_MAX), 0), "18446744073709551615");
  EXPECT_EQ(element_text(Tensor::scalar(DType::int64, *parse_number("-9007199254740993")), 0),
            "-9007199254740993");
  EXPECT_EQ(Tensor::scalar(DType::int8, 1000).number(0), 127);
}

TEST(Conditions, TakeWordsNumbersAndOpenRanges) {
  const Condition condition = Condition::parse("x", "..-1, 3, 30..34, Wrap, -inf");
  for (const Number inside : {-9, 3, 30, 34}) EXPECT_TRUE(condition.admits(inside)) << inside;
  for (const Number outside : {0, 4, 35}) EXPECT_FALSE(condition.admits(outside)) << outside;
  EXPECT_TRUE(condition.admits("wrap"));
  EXPECT_TRUE(condition.admits_value(-infinity, DType::float32));
  EXPECT_FALSE(Condition::parse("x", "0..").admits_value(infinity, DType::float32));
  for (const char* bad : {"", "1,", "5..1", "a..b"})
    EXPECT_THROW(Condition::parse("x", bad), InputError) << bad;
}

TEST(Grants, AreScopedAndChecked) {
  const Grant grant = Grant::parse("ulps:exp=4.5");
  EXPECT_EQ(grant.ops, "exp");
  EXPECT_EQ(grant.ulps, 4.5);
  EXPECT_EQ(Grant::parse("tf32:matmul").flag, &Allowances::tf32);
  for (const char* bad : {"ulps", "ulps:exp", "ulps:exp=-1", "ulps:exp=inf", "tf33"})
    EXPECT_THROW(Grant::parse(bad), InputError) << bad;
}

}  // namespace
}  // namespace opconform
