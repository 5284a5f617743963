#include "variates.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace random_backend {
namespace {

constexpr size_t large = 1 << 15;

/// Gives a fraction the density 1 + slope * (x - 1/2), which rises by `slope` from end to end.
double tilted(double unit, double slope) {
  const double start = 1 - slope / 2;
  return 2 * unit / (start + std::sqrt(start * start + 2 * slope * unit));
}

double with_bits(double unit, int bits) {
  return std::ldexp(std::floor(std::ldexp(unit, bits)), -bits);
}

}  // namespace

Variates::Variates(Generator& generator, std::string_view fault, const opconform::abi::Call& call)
    : generator_(generator), fault_(fault), size_(static_cast<size_t>(call.expected().elements)) {
  const auto shape = opconform::abi::shape(call.expected());
  row_ = shape.empty() ? 1 : static_cast<size_t>(shape.back());

  // Calls with no seed go on from the last, on seeds that no case can name.
  static uint64_t unnamed = uint64_t{1} << 25;
  auto seed = static_cast<uint64_t>(call.integer("seed", 0));
  if (has("ignored_seed") || (seed == 0 && !has("unseeded_calls_agree"))) {
    seed = ++unnamed;
  } else if (has("constant_seed")) {
    seed = 42;
  } else if (has("seed_cut_to_16_bits")) {
    seed %= 1 << 16;
  }
  const uint64_t skipped = has("seed_is_an_offset") ? seed % 16 : 0;
  generator.seed(seed - skipped);
  for (uint64_t i = 0; i < skipped; ++i) generator.word();
}

template <class Make>
auto Variates::each(Make make) {
  std::vector<decltype(make())> values(size_);
  std::ranges::generate(values, make);
  return values;
}

template <class T>
std::vector<T> Variates::disordered(std::vector<T> values) const {
  const auto repeat = [&](size_t from, size_t period) {
    for (size_t i = from; i < size_; ++i) values[i] = values[i - period];
  };
  if (has("each_value_twice")) {
    for (size_t i = 1; i < size_; i += 2) values[i] = values[i - 1];
  }
  if (has("sorted")) std::ranges::sort(values);
  if (has("period_65536")) repeat(65536, 65536);
  if (has("period_100003")) repeat(100003, 100003);
  if (has("repeated_rows")) repeat(row_, row_);
  if (has("repeated_half_when_large") && size_ > large) repeat(size_ / 2, size_ / 2);
  if (has("stale_tail_when_large") && size_ > large) repeat(size_ - size_ % 64, 1);
  return values;
}

std::vector<double> Variates::units(oc_dtype dtype) {
  std::vector<double> units = each([&] { return generator_.unit(dtype); });
  const auto change = [&](std::string_view fault, auto changed) {
    if (has(fault)) std::ranges::transform(units, units.begin(), changed);
  };
  change("tilt_3_percent", [](double unit) { return tilted(unit, 0.03); });
  change("tilt_1_percent", [](double unit) { return tilted(unit, 0.01); });
  change("8_bits", [](double unit) { return with_bits(unit, 8); });
  change("20_bits", [](double unit) { return with_bits(unit, 20); });
  change("doubles_from_floats", [](double unit) { return with_bits(unit, 24); });
  change("short_of_the_top", [](double unit) { return unit * 0.9999; });
  change("randu", [state = generator_.word() | 1](double) mutable {
    state = state * 65539 % (uint64_t{1} << 31);
    return static_cast<double>(state) * 0x1p-31;
  });
  if (has("shuffled_even_spread")) {
    for (double stratum = 0; double& unit : units)
      unit = (stratum++ + unit) / static_cast<double>(size_);
    std::ranges::shuffle(units, std::mt19937_64(generator_.word()));
  }
  return disordered(std::move(units));
}

std::vector<double> Variates::box_muller_pairs(oc_dtype dtype) {
  const bool own_angle = has("pairs_share_a_radius");
  std::vector<double> values(size_);
  for (size_t i = 0; i < size_; i += 2) {
    const double radius = std::sqrt(-2 * std::log(1 - generator_.unit(dtype)));
    const double angle = 2 * std::numbers::pi * generator_.unit(dtype);
    const double other = own_angle ? 2 * std::numbers::pi * generator_.unit(dtype) : angle + 0.05;
    values[i] = radius * std::cos(angle);
    if (i + 1 < size_) values[i + 1] = radius * std::sin(other);
  }
  return values;
}

std::vector<double> Variates::gaussians(oc_dtype dtype) {
  if (has("correlated_pairs") || has("pairs_share_a_radius")) return box_muller_pairs(dtype);
  if (has("sum_of_12_uniforms")) {
    return each([&] {
      double sum = -6;
      for (int i = 0; i < 12; ++i) sum += generator_.unit(dtype);
      return sum;
    });
  }
  const double cut = has("cut_at_3_sigma") ? 3 : has("cut_at_4_sigma") ? 4 : HUGE_VAL;
  return disordered(each([&] {
    for (;;) {
      if (const double value = generator_.gaussian(dtype); std::abs(value) < cut) return value;
    }
  }));
}

std::vector<uint64_t> Variates::integers_below(uint64_t count) {
  const auto scaled = [count](long double unit) {
    return std::min(static_cast<uint64_t>(unit * count), count - 1);
  };
  if (has("modulo_bias")) {
    const int unused = count <= UINT32_MAX ? 32 : 0;
    return each([&] { return (generator_.word() >> unused) % count; });
  }
  if (has("32_bits_only") && count > UINT32_MAX) {
    return each([&] { return generator_.word() >> 32; });
  }
  if (has("through_a_float")) {
    return each([&] { return scaled(with_bits(generator_.unit(OC_FLOAT64), 24)); });
  }
  if (has("rounded_ends") && count > 1 && count <= UINT32_MAX) {
    return each([&] { return (generator_.below(2 * count - 2) + 1) / 2; });
  }
  if (has("alternating_parity") && count % 2 == 0) {
    return each([&, parity = generator_.word()]() mutable {
      return generator_.below(count / 2) * 2 + ++parity % 2;
    });
  }
  if (fault_.starts_with("tilt") && count <= UINT32_MAX) {
    std::vector<uint64_t> values(size_);
    std::ranges::transform(units(OC_FLOAT64), values.begin(), scaled);
    return values;
  }
  return disordered(each([&] { return generator_.below(count); }));
}

}  // namespace random_backend
