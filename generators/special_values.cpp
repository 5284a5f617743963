#include "generators/special_values.hpp"

namespace opconform::generators {
namespace {

Number power_of_two(int64_t exponent) { return std::ldexp(Number{1}, static_cast<int>(exponent)); }

/// Where an integer type ends, or a float stops holding every integer.
Number near_integer_limit(Random& random, const DTypeInfo& type) {
  Number limit = 0;
  do {
    limit =
        power_of_two(random.among({0, 7, 8, 11, 15, 16, 24, 24, 31, 31, 32, 32, 53, 53, 63, 64}));
  } while (limit > type.highest + 1);
  const Number step = std::max<Number>(1, type.format.ulp(limit) / 2);
  return limit + step * random.between(-2, 2);
}

/// Halfway between two values of a narrower float, or the least step off it: such a value exposes
/// truncation, wrong ties and rounding twice.
Number near_rounding_tie(Random& random, const DTypeInfo& type) {
  const FloatFormat narrow =
      random.among({float16_format, bfloat16_format, float32_format, float64_format});
  const bool integral = type.category == Category::integer;
  const int top = std::ilogb(type.highest);
  Number value = power_of_two(integral ? random.between(std::min(narrow.precision, top), top)
                                       : random.between(-26, std::min(top, 17)));
  value = narrow.nearest(value * (1 + random.unit()));
  if (random.chance(0.1)) value = random.among({narrow.max, narrow.min_normal, 0.0});
  const Number tie = value + narrow.ulp(value) / 2;
  return tie + random.between(-1, 1) * (integral ? 1 : type.format.ulp(tie));
}

Number special_magnitude(Random& random, const DTypeInfo& type,
                         std::span<const double> thresholds) {
  const FloatFormat& format = type.format;
  const auto beside = [&](Number x) { return x + format.ulp(x) * random.between(-2, 2); };
  switch (random.weighted({12, 14, 8, 10, 8, 6, 10, 12, 5, 5, thresholds.empty() ? 0 : 20})) {
    case 0:
      return 0;
    case 1:
      return infinity;
    case 2:
      return not_a_number;
    case 3:
      return random.among({format.min_subnormal(), format.min_normal * random.unit(),
                           format.min_normal - format.min_subnormal()});
    case 4:
      return random.among({format.max, format.max * random.uniform(0.5, 1), format.min_normal});
    case 5:
      return beside(random.among({1.0, 0.5, 2.0}));
    case 6:
      return near_integer_limit(random, type);
    case 7:
      return near_rounding_tie(random, type);
    case 8:
      return static_cast<double>(random.between(0, 8)) + 0.5;
    case 9:
      // Where a square, or a product of two, leaves the range.
      return beside(
          std::sqrt(random.among({format.max, format.min_normal, format.min_subnormal()})));
    default:
      return beside(random.among(thresholds));
  }
}

Number special_integer(Random& random, const DTypeInfo& type) {
  const Number sign = type.lowest < 0 ? random.sign() : 1;
  switch (random.weighted({20, 25, 35, 20})) {
    case 0:
      return sign * random.between(0, 1);
    case 1:
      return random.among(
          {type.lowest, type.lowest, type.lowest + 1, type.highest, type.highest - 1});
    case 2:
      return sign * near_integer_limit(random, type);
    default:
      return sign * near_rounding_tie(random, type);
  }
}

}  // namespace

Number special_value(Random& random, DType dtype, std::span<const double> thresholds) {
  if (dtype == DType::boolean) return random.between(0, 1);
  if (is_integral(dtype)) return special_integer(random, info(dtype));
  const double sign = random.sign();
  return sign * special_magnitude(random, info(dtype), thresholds);
}

Number any_value(Random& random, DType dtype) {
  switch (random.weighted({35, 35, 30})) {
    case 0:
      return random.between(-4, 9);
    case 1:
      return random.uniform(-100, 100);
    default:
      return special_value(random, dtype);
  }
}

}  // namespace opconform::generators
