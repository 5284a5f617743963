#include "generators/values.hpp"

#include "framework/core/text.hpp"
#include "framework/core/ties.hpp"
#include "generators/filling.hpp"
#include "generators/special_values.hpp"

namespace opconform::generators {
namespace {

void fill_bits(Tensor& tensor, Random& random) {
  const auto bytes = tensor.bytes();
  for (size_t i = 0; i < bytes.size(); i += sizeof(uint64_t)) {
    const uint64_t word = random.bits();
    std::memcpy(&bytes[i], &word, std::min(sizeof word, bytes.size() - i));
  }
}

void fill_among(Tensor& tensor, int64_t distinct, const DataHints& hints, Random& random) {
  Tensor pool(tensor.dtype(), {distinct});
  for (int64_t lane = 0; lane < pool.lanes(); ++lane) {
    pool.set(lane, random.chance(0.2) ? special_value(random, pool.dtype(), hints.thresholds)
                                      : random.uniform(-8, 8));
  }
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.copy(i, pool, random.between(0, distinct - 1));
}

/// Exponents from which a body's magnitudes are drawn.
struct Exponents {
  int least;
  int most;
};

Exponents full_range(DType dtype) {
  const int most = std::ilogb(info(dtype).highest);
  if (is_integral(dtype)) return {1, std::min(most, 62)};
  return {std::ilogb(info(dtype).format.min_subnormal()), most};
}

void fill_log_uniform(Tensor& tensor, Random& random) {
  const Exponents range =
      is_integral(tensor.dtype()) ? full_range(tensor.dtype()) : Exponents{-14, 7};
  const auto least = static_cast<uint64_t>(int64_t{range.least} + 1022);
  const auto count = static_cast<uint64_t>(int64_t{range.most} - range.least + 1);
  // A sign, then eight bits to pick the exponent, then the fraction.
  fill_with(tensor, random, [=](uint64_t word) {
    const uint64_t exponent = least + ((word >> 55 & 0xFF) * count >> 8);
    return std::bit_cast<double>(word >> 63 << 63 | exponent << 52 | word << 9 >> 12);
  });
}

void fill_around(Tensor& tensor, double mean, double spread, Random& random) {
  fill_with(tensor, random, [=](uint64_t word) { return mean + spread * (2 * unit_of(word) - 1); });
}

/// From -3 to 3, but not 0.
double small_integer(uint64_t word) {
  const double unit = unit_of(word << 1);
  const double magnitude = unit < 1.0 / 3 ? 1 : unit < 2.0 / 3 ? 2 : 3;
  return std::copysign(magnitude, std::bit_cast<double>(word));
}

double any_magnitude(DType dtype, const DataHints& hints, Random& random) {
  if (!hints.thresholds.empty() && random.chance(0.4)) return 1.25 * random.among(hints.thresholds);
  const Exponents range = full_range(dtype);
  const int64_t exponent =
      random.chance(0.5) ? random.between(range.least, range.most)
                         : random.between(std::max(range.least, -10), std::min(range.most, 12));
  return std::ldexp(1.0, static_cast<int>(exponent));
}

void fill_large_mean(Tensor& tensor, Random& random) {
  const DType dtype = tensor.dtype();
  const int digits = is_integral(dtype) ? full_range(dtype).most : info(dtype).format.precision;
  const double mean =
      std::ldexp(random.uniform(0.5, 0.9), static_cast<int>(random.between(digits / 3, digits)));
  fill_around(tensor, mean * random.sign(), 3, random);
}

/// About four values in each result count, and the very last element is one: tails get dropped.
void fill_sparse(Tensor& tensor, const DataHints& hints, Random& random) {
  const DTypeInfo& type = info(tensor.dtype());
  const double density =
      hints.never_sparse ? 1 : 4 / static_cast<double>(std::max<int64_t>(hints.terms, 8));
  double idle = 0;
  double top = 8;
  double spread = 16;
  if (hints.seeks_maximum) {
    // So far below zero that exp() vanishes, and a maximum that starts from zero is wrong.
    const bool integral = is_integral(tensor.dtype());
    top = type.lowest == 0 ? 100 : type.size == 8 ? -800 : -112;
    idle = !integral ? -infinity : type.lowest == 0 ? 0 : top - 16;
    spread = 4;
  }
  const auto value_of = [=, slope = spread / density](uint64_t word) {
    return unit_of(word) < density ? top - 1 - slope * unit_of(word) : idle;
  };
  fill_with(tensor, random, value_of, Bits::whole_word);
  if (tensor.size() > 0)
    tensor.set(tensor.lanes() - 1, hints.seeks_maximum ? top : random.uniform(1, 8));
}

/// Integers to be summed are as large as they can be without overflow, to fill the accumulator.
double uniform_spread(DType dtype, const DataHints& hints) {
  constexpr double usual = 8;
  if (!is_integral(dtype) || hints.terms == 0 || hints.seeks_maximum || hints.never_sparse)
    return usual;
  return std::max(
      usual, static_cast<double>(info(dtype).highest) / usual / static_cast<double>(hints.terms));
}

void fill_body(Tensor& tensor, Style style, const DataHints& hints, Random& random) {
  switch (style) {
    case Style::small_integers:
      return fill_with(tensor, random, [](uint64_t word) { return small_integer(word); });
    case Style::sparse:
      return fill_sparse(tensor, hints, random);
    case Style::uniform:
      return fill_around(tensor, 0, uniform_spread(tensor.dtype(), hints), random);
    case Style::log_uniform:
      return fill_log_uniform(tensor, random);
    case Style::any_bits:
      return fill_bits(tensor, random);
    case Style::one_magnitude:
      return fill_around(tensor, 0, any_magnitude(tensor.dtype(), hints, random), random);
    case Style::constant:
      return fill_among(tensor, 1, hints, random);
    case Style::ties:
      return fill_among(tensor, 3, hints, random);
    case Style::large_mean:
      return fill_large_mean(tensor, random);
    case Style::negative: {
      const double magnitude = std::min(any_magnitude(tensor.dtype(), hints, random), 1e18);
      return fill_around(tensor, -magnitude / 2, magnitude / 4, random);
    }
  }
}

/// An approximation is worst at the ends of its interval, where a few values in a million may be
/// wrong. Only the largest tensors have room for so many, and only float32 has so few to try.
void crowd_thresholds(Tensor& tensor, const DataHints& hints, Random& random) {
  if (tensor.dtype() != DType::float32 || tensor.size() < 1 << 20 || hints.terms > 1) return;
  for (int64_t place = 0; const double threshold : hints.thresholds) {
    Tensor crowd(tensor.dtype(), {tensor.size() / 2 / std::ssize(hints.thresholds)});
    fill_with(crowd, random, [=](uint64_t word) {
      const double near = threshold * (1 + (2 * unit_of(word << 1) - 1) / 32);
      return std::copysign(near, std::bit_cast<double>(word));
    });
    tensor.copy(place, crowd, 0, crowd.size());
    place += crowd.size();
  }
}

void drop_signs(Tensor& floats) {
  const auto width = static_cast<size_t>(info(floats.dtype()).size);
  if (width == 1) {
    for (int64_t i = 0; i < floats.size(); ++i) floats.set_real(i, std::abs(floats.real(i)));
    return;
  }
  // The sign of a wider float is the top bit of its last byte.
  const std::span<std::byte> bytes = floats.bytes();
  for (size_t last = width - 1; last < bytes.size(); last += width) bytes[last] &= std::byte{0x7F};
}

/// Sets every element along some axes, at one position on the others.
void fill_slice(Tensor& tensor, Number value, Random& random) {
  Shape extents = tensor.shape();
  const Shape strides = row_major_strides(extents);
  int64_t start = 0;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    if (random.chance(0.5)) continue;
    start += random.between(0, extents[axis] - 1) * strides[axis];
    extents[axis] = 1;
  }
  const Tensor source = Tensor::scalar(tensor.dtype(), value);
  Walk walk(extents, strides);
  for (int64_t left = element_count(extents); left > 0; --left, walk.advance()) {
    tensor.copy(start + walk.offset(), source, 0);
  }
}

/// Nothing if the dtype has no such value.
std::optional<Number> value_of_class(std::string_view wanted, DType dtype, Random& random) {
  const double sign = info(dtype).lowest < 0 ? random.sign() : 1;
  Number value = wanted == "zero" ? 0 : parse_number(wanted).value_or(sign * random.uniform(1, 8));
  if (wanted == "subnormal")
    value = sign * info(dtype).format.min_normal * random.uniform(0.15, 0.85);
  if (wanted == tie_word) {
    // Halfway between two numbers of `bits` significant bits.
    const auto bits = static_cast<int>(random.between(1, 11));
    const int64_t odd = 2 * random.between(1 << (bits - 1), (1 << bits) - 1) + 1;
    value = sign * std::ldexp(odd, static_cast<int>(random.between(0, 6)) - bits);
  }
  value = nearest_value(dtype, value);
  const bool fits = wanted == tie_word ? is_tie(value) : value_class(value, dtype) == wanted;
  return fits ? std::optional(value) : std::nullopt;
}

/// Rounded inward, so that no value can round out of it; a single float is rounded to nearest.
Range on_grid(const Range& range, DType dtype) {
  const DTypeInfo& type = info(dtype);
  const Number low = std::max(range.low, type.lowest);
  const Number high = std::min(range.high, type.highest);
  if (is_integral(dtype)) return {std::ceil(low), std::floor(high)};
  if (low == high) return {type.format.nearest(low), type.format.nearest(high)};
  return {type.format.up(low), type.format.down(high)};
}

double real_within(double low, double high, double share) {
  const double value = low * (1 - share) + high * share;
  return value < low ? low : high < value ? high : value;
}

bool fits_a_double(const Range& range, DType dtype) {
  return !is_integral(dtype) || std::max(-range.low, range.high) < 0x1p52;
}

void fill_range(Tensor& tensor, const Range& range, Random& random) {
  const auto low = static_cast<double>(range.low);
  const auto high = static_cast<double>(range.high);
  if (!is_integral(tensor.dtype()))
    return fill_with(tensor, random,
                     [=](uint64_t word) { return real_within(low, high, unit_of(word)); });
  fill_with(tensor, random, [=](uint64_t word) {
    return std::min(low + std::floor((high - low + 1) * unit_of(word)), high);
  });
}

}  // namespace

Style sample_style(Random& random, const DataHints& hints) {
  if (hints.seeks_maximum)
    return static_cast<Style>(random.weighted({8, 20, 20, 12, 6, 14, 4, 4, 6, 6}));
  return static_cast<Style>(hints.terms > 0 ? random.weighted({30, 18, 14, 6, 3, 9, 4, 4, 6, 6})
                                            : random.weighted({10, 3, 22, 18, 10, 16, 4, 5, 6, 6}));
}

Style large_style(int64_t ordinal, DType dtype, const DataHints& hints) {
  using enum Style;
  // The cycles' lengths share no factor with those of shapes and guards.
  const auto in_turn = [&](std::initializer_list<Style> styles) {
    return std::data(styles)[ordinal % std::ssize(styles)];
  };
  if (hints.seeks_maximum) return in_turn({sparse, sparse, uniform});
  if (hints.terms == 0)
    return in_turn({uniform, log_uniform, uniform, any_bits, log_uniform, uniform, log_uniform});
  if (is_integral(dtype)) return uniform;
  return in_turn({small_integers, small_integers, small_integers, small_integers, sparse, uniform,
                  small_integers});
}

void fill(Tensor& tensor, Style style, const DataHints& hints, Random& random) {
  if (tensor.dtype() == DType::boolean) {
    const double share = random.among({0.5, 0.5, 0.5, 0.02, 0.98, 0.0, 1.0});
    return fill_with(tensor, random,
                     [=](uint64_t word) { return unit_of(word) < share ? 1.0 : 0.0; });
  }
  if (info(tensor.dtype()).bits < 8 && style != Style::constant && style != Style::ties) {
    // So few values have no magnitudes to tell apart.
    for (int64_t i = 0; i < tensor.size(); ++i) tensor.set_integer(i, random.bits());
    return;
  }
  fill_body(tensor, style, hints, random);
  crowd_thresholds(tensor, hints, random);
  if (hints.mostly_positive && is_float(tensor.dtype()) && random.chance(0.8)) drop_signs(tensor);
}

void season(Tensor& tensor, const DataHints& hints, Random& random) {
  const int64_t last = tensor.lanes() - 1;
  if (last < 0) return;
  const auto special = [&] { return special_value(random, tensor.dtype(), hints.thresholds); };
  const auto plant = [&](int64_t lane) { tensor.set(lane, special()); };
  constexpr int64_t most_planted = 256;
  switch (random.weighted({hints.terms > 1 ? 110 : 45, 15, 14, 16, 10})) {
    case 0:
      return;
    case 1:
      return plant(random.among<int64_t>({0, last, last, random.between(0, last)}));
    case 2:
      for (int64_t i = std::min(last / 8, most_planted); i >= 0; --i)
        plant(random.between(0, last));
      return;
    case 3:
      // From the end, so that operands of any two sizes meet in pairs, in the vector tail too.
      for (int64_t i = 0; i <= std::min(last, most_planted); ++i) plant(last - i);
      return;
    default: {
      const Number value =
          random.chance(0.5)
              ? special()
              : random.among<Number>({-infinity, infinity, -0.0, info(tensor.dtype()).lowest});
      return fill_slice(tensor, value, random);
    }
  }
}

bool fill_within(Tensor& tensor, const Condition& values, Random& random) {
  const DType dtype = tensor.dtype();
  if (values.words.empty() && values.ranges.size() == 1) {
    const Range inward = on_grid(values.ranges[0], dtype);
    if (inward.low <= inward.high && fits_a_double(inward, dtype)) {
      fill_range(tensor, inward, random);
      return true;
    }
  }
  std::vector<Range> ranges;
  for (const Range& range : values.ranges) {
    if (const Range inward = on_grid(range, dtype); inward.low <= inward.high)
      ranges.push_back(inward);
  }
  std::vector<std::string> classes = values.words;
  std::erase_if(classes,
                [&](const std::string& wanted) { return !value_of_class(wanted, dtype, random); });
  const int64_t options = std::ssize(ranges) + std::ssize(classes);
  for (int64_t lane = 0; lane < tensor.lanes() && options > 0; ++lane) {
    const auto option = static_cast<size_t>(options == 1 ? 0 : random.between(0, options - 1));
    const double share = random.unit();
    if (option >= ranges.size()) {
      tensor.set(lane, value_of_class(classes[option - ranges.size()], dtype, random).value_or(0));
    } else if (const Range& range = ranges[option]; is_integral(dtype)) {
      tensor.set(
          lane, std::min(range.low + std::floor((range.high - range.low + 1) * share), range.high));
    } else {
      tensor.set_real(lane, real_within(static_cast<double>(range.low),
                                        static_cast<double>(range.high), share));
    }
  }
  return options > 0;
}

void fill_patterns(Tensor& tensor, uint64_t first) {
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.set_integer(i, Int128{first} + i);
}

}  // namespace opconform::generators
