// The bit patterns of floats of 16 bits and fewer.
#pragma once

#include "framework/core/dtype.hpp"

namespace opconform {

double decode_minifloat(DType dtype, uint16_t bits);

/// `value` must already lie on the dtype's grid. Infinity becomes NaN where the dtype has none,
/// and both become the largest value in float4_e2m1fn. float8_e8m0fnu drops the sign, and takes
/// zero for its least value.
uint16_t encode_minifloat(DType dtype, double value);

// The two of 16 bits, with no branch, for hot loops.

inline float widen_bfloat16(uint32_t bits) { return std::bit_cast<float>(bits << 16); }

inline float widen_float16(uint32_t bits) {
  constexpr uint32_t least_normal = 0x400;
  constexpr uint32_t infinite = 0x7C00;
  const uint32_t count = bits & 0x7FFF;
  const auto subnormal =
      std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(count)) * 0x1p-24F);
  const uint32_t normal = (count << 13) + ((127 - 15) << 23);
  const uint32_t finite = count < least_normal ? subnormal : normal;
  const uint32_t other = count == infinite ? 0x7F800000 : 0x7FC00000;
  return std::bit_cast<float>((count < infinite ? finite : other) | (bits & 0x8000) << 16);
}

/// Rounds once. A normal value is rounded on its bits: a carry out of the fraction raises the
/// exponent, in the end to that of infinity.
template <const FloatFormat& format>
uint16_t narrow_to_16_bits(double value) {
  constexpr int dropped = 53 - format.precision;
  constexpr uint64_t offset = std::bit_cast<uint64_t>(format.min_normal) - (uint64_t{1} << 52);
  constexpr uint64_t infinite = ((std::bit_cast<uint64_t>(format.max) - offset) >> dropped) + 1;
  // Adding a number whose spacing is the least subnormal leaves a count of those in the low bits.
  constexpr double shift = format.min_subnormal() * 0x1p52;
  const double magnitude = std::abs(value);
  const uint64_t bits = std::bit_cast<uint64_t>(magnitude) - offset;
  const uint64_t normal =
      (bits + (uint64_t{1} << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  const uint64_t subnormal = std::bit_cast<uint64_t>(magnitude + shift) & 0xFFFF;
  uint64_t count = magnitude < format.min_normal ? subnormal : normal;
  count = magnitude > format.max * (1 + format.epsilon / 2) ? infinite : count;
  count |= std::bit_cast<uint64_t>(value) >> 63 << 15;
  return static_cast<uint16_t>(std::isnan(value) ? 0x7FFF : count);
}

}  // namespace opconform
