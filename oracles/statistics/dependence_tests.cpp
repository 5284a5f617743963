#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "framework/core/vectorised.hpp"
#include "oracles/statistics/battery.hpp"

namespace opconform::oracles::statistics {
namespace {

constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;

/// A float's low bits are often all zero, so the high ones are folded in.
uint64_t scatter(uint64_t value) { return (value ^ value >> 32) * golden_ratio; }

/// A set that is filled and cleared millions of times a second, which std::unordered_set is not.
class ValueSet {
 public:
  explicit ValueSet(size_t capacity)
      : slots_(std::bit_ceil(4 * capacity)),
        shift_(65 - static_cast<int>(std::bit_width(slots_.size()))) {}

  void clear() { std::ranges::fill(slots_, 0); }
  bool contains(uint64_t value) { return slot(value) != 0; }
  /// Whether it was there already.
  bool insert(uint64_t value) { return std::exchange(slot(value), ~value) != 0; }

 private:
  /// Holds the complement, so that 0 can mean empty: no law has a value with every bit set.
  uint64_t& slot(uint64_t value) {
    size_t at = scatter(value) >> shift_;
    while (slots_[at] != 0 && slots_[at] != ~value) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  std::vector<uint64_t> slots_;
  int shift_;
};

/// As many elements as can be drawn before repeats become common; under 2 for a coarse law.
size_t window_of(const Observation& seen) {
  return static_cast<size_t>(
      std::min({0.25 / seen.law().likeliest(), static_cast<double>(seen.size()), 0x1p15}));
}

void if_fine_grained(Observation& seen, Keys& keys) {
  if (window_of(seen) >= 2) keys.push_back(0);
}

constexpr Test distinct_values{
    "distinct values", Statistic::binomial, if_fine_grained,
    [](Observation& seen, Observation*, int64_t, std::vector<Count>& counts) {
      const size_t window = window_of(seen);
      ValueSet earlier(window);
      Count count;
      for (std::span rest = seen.draws().values; !rest.empty(); earlier.clear()) {
        const size_t length = std::min(window, rest.size());
        int64_t repeats = 0;
        for (const uint64_t value : rest.first(length)) repeats += earlier.insert(value) ? 1 : 0;
        const double mean_before = static_cast<double>(length - 1) / 2;
        count += Count::of(repeats, static_cast<int64_t>(length),
                           {0, mean_before * seen.law().likeliest()});
        rest = rest.subspan(length);
      }
      counts.push_back(count);
    },
    [](const Law&, int64_t) { return std::string("values repeat one that came shortly before"); }};

/// How many of the first `count` bits of `bits` equal those of `other` from `offset` on.
int64_t equal_bits(std::span<const uint64_t> bits, std::span<const uint64_t> other, size_t offset,
                   size_t count) {
  const size_t shift = offset % 64;
  const auto differing = [=](size_t word) {
    const size_t at = offset / 64 + word;
    return bits[word] ^ (other[at] >> shift | other[at + 1] << 1 << (63 - shift));
  };
  return vectorised([=] {
    int64_t unequal = std::popcount(differing(count / 64) & ((uint64_t{1} << count % 64) - 1));
    for (size_t word = 0; word < count / 64; ++word) unequal += std::popcount(differing(word));
    return static_cast<int64_t>(count) - unequal;
  });
}

/// Where the first 64 values come again; 0 if they never do.
int64_t period_of(std::span<const uint64_t> values) {
  // Each value is shifted out of the hash 64 steps later.
  uint64_t hash = 0;
  uint64_t opening = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    hash = (hash << 1) + scatter(values[i]);
    if (i == 63) opening = hash;
    if (i > 63 && hash == opening) return static_cast<int64_t>(i - 63);
  }
  return 0;
}

/// Neighbours, vector widths and block sizes, a step along each axis, and a share for each thread.
void usual_lags(Observation& seen, Keys& lags) {
  const int64_t size = seen.size();
  lags = {3, size / 2, (size + 1) / 2, size / 3, size / 4};
  for (int64_t lag = 1; lag < size; lag *= 2) lags.push_back(lag);
  int64_t stride = size;
  for (const int64_t extent : seen.shape()) lags.push_back(stride /= extent);
  // With fewer pairs than this, not even all of them agreeing would stand out.
  constexpr int64_t fewest_pairs = 14;
  std::erase_if(lags, [&](int64_t lag) { return lag == 0 || size - lag < fewest_pairs; });
  std::ranges::sort(lags);
  lags.erase(std::unique(lags.begin(), lags.end()), lags.end());
}

template <Trait trait>
void measure_lag(Observation& seen, Observation* /*twin*/, int64_t lag,
                 std::vector<Count>& counts) {
  const auto bits = seen.bits(trait);
  const int64_t pairs = seen.size() - lag;
  const int64_t equal =
      equal_bits(bits, bits, static_cast<size_t>(lag), static_cast<size_t>(pairs));
  counts.push_back(Count::of(equal, pairs, seen.agreement(trait)));
}

std::string same_half_text(const Law& /*law*/, int64_t lag) {
  return fmt::format("pairs of elements {} apart are in the same half of the distribution", lag);
}

constexpr Test period{"period", Statistic::binomial,
                      [](Observation& seen, Keys& keys) {
                        const int64_t lag = period_of(seen.draws().values);
                        // Shorter ones turn up by chance where one outcome is very likely.
                        if (lag > 4) keys.push_back(lag);
                      },
                      measure_lag<Trait::upper>, same_half_text};

constexpr Test correlation{"serial correlation", Statistic::binomial, usual_lags,
                           measure_lag<Trait::upper>, same_half_text};

constexpr Test magnitudes{
    "serial correlation of magnitudes", Statistic::binomial, usual_lags, measure_lag<Trait::inner>,
    [](const Law&, int64_t lag) {
      return fmt::format(
          "pairs of elements {} apart are both inside or both outside the middle half", lag);
    }};

constexpr Test low_bits{"serial correlation of low bits", Statistic::binomial,
                        [](Observation& seen, Keys& keys) {
                          if (seen.law().odd()) usual_lags(seen, keys);
                        },
                        measure_lag<Trait::odd>,
                        [](const Law&, int64_t lag) {
                          return fmt::format("pairs of elements {} apart have the same parity",
                                             lag);
                        }};

/// The histogram of each group's last element, given the bins of the others.
template <size_t length, size_t bins>
void measure_groups(Observation& seen, Observation* /*twin*/, int64_t first,
                    std::vector<Count>& counts) {
  const auto bin_of = [](Place place) { return place * uint64_t{bins} >> 32; };
  std::vector<std::array<int64_t, bins + 1>> rows(length == 2 ? bins : bins * bins);
  const std::span places = seen.draws().places;
  for (auto start = static_cast<size_t>(first); start + length <= places.size(); start += length) {
    size_t row = 0;
    for (size_t i = 0; i + 1 < length; ++i) row = row * bins + bin_of(places[start + i]);
    ++rows[row][bin_of(places[start + length - 1]) + 1];
  }
  std::array<Chance, bins + 1> chances;
  const auto finer = seen.edge_chances();
  for (size_t edge = 0; edge <= bins; ++edge)
    chances[edge] = finer[edge * (finer.size() - 1) / bins];
  for (auto& row : rows) {
    std::partial_sum(row.begin(), row.end(), row.begin());
    add_splits(row, chances, bins, counts);
  }
}

constexpr Test pairs{"chi-square of pairs", Statistic::chi_square,
                     [](Observation& seen, Keys& keys) {
                       if (seen.size() >= 1024) keys = {0, 1};
                     },
                     measure_groups<2, 8>,
                     [](const Law&, int64_t first) {
                       return fmt::format("8 x 8 bins of neighbours, paired from element {}",
                                          first);
                     }};

constexpr Test triples{
    "chi-square of triples", Statistic::chi_square,
    [](Observation& seen, Keys& keys) {
      if (seen.size() >= 1 << 16) keys = {0};
    },
    measure_groups<3, 16>,
    [](const Law&, int64_t) { return std::string("16 x 16 x 16 bins of neighbours"); }};

constexpr Test equal_elements{
    "independence of calls", Statistic::binomial,
    [](Observation& seen, Keys& keys) {
      if (seen.law().likeliest() < 0.5) keys.push_back(0);
    },
    [](Observation& seen, Observation* twin, int64_t, std::vector<Count>& counts) {
      const auto& values = seen.draws().values;
      const int64_t equal =
          std::transform_reduce(values.begin(), values.end(), twin->draws().values.begin(),
                                int64_t{0}, std::plus(), std::equal_to());
      counts.push_back(Count::of(equal, seen.size(), {0, seen.law().likeliest()}));
    },
    [](const Law&, int64_t) { return std::string("elements are equal in two calls"); }};

constexpr Test related_elements{
    "independence of calls", Statistic::binomial, one_key,
    [](Observation& seen, Observation* twin, int64_t, std::vector<Count>& counts) {
      const int64_t equal = equal_bits(seen.bits(Trait::upper), twin->bits(Trait::upper), 0,
                                       static_cast<size_t>(seen.size()));
      counts.push_back(Count::of(equal, seen.size(), seen.agreement(Trait::upper)));
    },
    [](const Law&, int64_t) {
      return std::string("elements are in the same half of the distribution in two calls");
    }};

/// For a seed that only moves the start of one stream.
constexpr Test shared_values{
    "distinct values across calls", Statistic::binomial, if_fine_grained,
    [](Observation& seen, Observation* twin, int64_t, std::vector<Count>& counts) {
      const size_t window = window_of(seen);
      ValueSet theirs(window);
      for (const uint64_t value : std::span(twin->draws().values).first(window)) {
        theirs.insert(value);
      }
      const int64_t shared =
          std::ranges::count_if(std::span(seen.draws().values).first(window),
                                [&](uint64_t value) { return theirs.contains(value); });
      counts.push_back(Count::of(shared, static_cast<int64_t>(window),
                                 {0, static_cast<double>(window) * seen.law().likeliest()}));
    },
    [](const Law&, int64_t) { return std::string("values of one call turn up in another"); }};

}  // namespace

std::span<const Test> serial_tests() {
  static constexpr std::array tests{period,   correlation, distinct_values, magnitudes,
                                    low_bits, pairs,       triples};
  return tests;
}

std::span<const Test> seed_tests() {
  static constexpr std::array tests{equal_elements, related_elements, shared_values};
  return tests;
}

}  // namespace opconform::oracles::statistics
