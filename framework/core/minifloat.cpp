#include "framework/core/minifloat.hpp"

namespace opconform {
namespace {

// With the sign taken off, the patterns of a float count its values upward from zero. Scaled so
// that its least normal number is a double's, a normal value is the same count, shifted left.

constexpr uint64_t least_normal_double = uint64_t{1} << 52;

int dropped_bits(const FloatFormat& format) { return 53 - format.precision; }

uint64_t exponent_offset(const FloatFormat& format) {
  return std::bit_cast<uint64_t>(format.min_normal) - least_normal_double;
}

unsigned count_of(const FloatFormat& format, double magnitude) {
  if (magnitude < format.min_normal)
    return static_cast<unsigned>(magnitude / format.min_subnormal());
  return static_cast<unsigned>((std::bit_cast<uint64_t>(magnitude) - exponent_offset(format)) >>
                               dropped_bits(format));
}

double magnitude_of(const FloatFormat& format, unsigned count) {
  const uint64_t bits = uint64_t{count} << dropped_bits(format);
  if (bits < least_normal_double) return count * format.min_subnormal();
  return std::bit_cast<double>(bits + exponent_offset(format));
}

unsigned sign_bit(DType dtype) { return 1U << (info(dtype).bits - 1); }

/// These spend the pattern of -0.0 on their one NaN.
bool has_unsigned_zero(DType dtype) {
  return dtype == DType::float8_e4m3fnuz || dtype == DType::float8_e5m2fnuz;
}

bool has_infinity(DType dtype) {
  return !has_unsigned_zero(dtype) && dtype != DType::float8_e4m3fn &&
         dtype != DType::float4_e2m1fn;
}

// A float8_e8m0fnu is a biased exponent and nothing else.
constexpr int exponent_bias = 127;
constexpr uint16_t exponent_nan = 0xFF;

uint16_t encode_exponent(double value) {
  if (!std::isfinite(value)) return exponent_nan;
  return value == 0 ? 0 : static_cast<uint16_t>(std::ilogb(value) + exponent_bias);
}

}  // namespace

double decode_minifloat(DType dtype, uint16_t bits) {
  if (dtype == DType::float8_e8m0fnu)
    return bits == exponent_nan ? not_a_number : std::ldexp(1.0, bits - exponent_bias);
  const FloatFormat& format = info(dtype).format;
  const unsigned sign = sign_bit(dtype);
  const unsigned count = bits & (sign - 1);
  double magnitude = magnitude_of(format, count);
  if (magnitude > format.max) {
    const bool infinite = has_infinity(dtype) && count == count_of(format, format.max) + 1;
    magnitude = infinite ? infinity : not_a_number;
  }
  if (bits == sign && has_unsigned_zero(dtype)) return not_a_number;
  return std::copysign(magnitude, 0.5 - static_cast<double>(bits & sign));
}

uint16_t encode_minifloat(DType dtype, double value) {
  if (dtype == DType::float8_e8m0fnu) return encode_exponent(value);
  const FloatFormat& format = info(dtype).format;
  if (dtype == DType::float4_e2m1fn && !std::isfinite(value))
    value = value < 0 ? -format.max : format.max;
  const unsigned sign = sign_bit(dtype);
  if (std::isnan(value) || (std::isinf(value) && !has_infinity(dtype))) {
    return static_cast<uint16_t>(has_unsigned_zero(dtype) ? sign : sign - 1);
  }
  if (value == 0 && has_unsigned_zero(dtype)) return 0;
  const unsigned count =
      std::isinf(value) ? count_of(format, format.max) + 1 : count_of(format, std::abs(value));
  return static_cast<uint16_t>(count | (std::signbit(value) ? sign : 0));
}

}  // namespace opconform
