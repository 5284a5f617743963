#include "oracles/statistics/discrete_laws.hpp"

#include <fmt/format.h>

#include <array>

namespace opconform::oracles::statistics {
namespace {

constexpr int64_t most_bins = 20;

/// For each bit, how many of the words have it set.
std::array<int64_t, 64> bit_counts(std::span<const uint64_t> words) {
  // Eight bits are counted at once, each in a byte, which holds up to 255.
  constexpr uint64_t byte_ones = 0x0101010101010101;
  std::array<int64_t, 64> counts{};
  for (size_t start = 0; start < words.size(); start += 255) {
    const auto block = words.subspan(start, std::min<size_t>(255, words.size() - start));
    for (size_t shift = 0; shift < 8; ++shift) {
      uint64_t sums = 0;
      for (const uint64_t word : block) sums += word >> shift & byte_ones;
      for (size_t bit = shift; bit < 64; bit += 8, sums >>= 8) {
        counts[bit] += static_cast<int64_t>(sums & 255);
      }
    }
  }
  return counts;
}

/// Of the pairs at 0 and 1, 2 and 3 and so on.
int64_t equal_pairs(std::span<const uint64_t> values) {
  int64_t equal = 0;
  for (size_t i = 1; i < values.size(); i += 2) equal += values[i] == values[i - 1] ? 1 : 0;
  return equal;
}

constexpr const char* equal_pairs_text = "pairs of neighbours are equal";

/// A class, as a step of its row's distribution function.
struct Step {
  Step(std::span<const double> cumulative, size_t index)
      : start(index == 0 ? 0 : cumulative[index - 1]), height(cumulative[index] - start) {}

  double start;
  double height;
};

constexpr std::array class_tally_texts{
    "draws are of the first class", "draws are of the last class",
    "draws are of a class likelier than the average",
    "draws are of a class with under 1/16 of the average probability",
    "draws are of a class with under 1/4096 of the average probability"};
using ClassTallies = std::array<double, class_tally_texts.size()>;

/// Adds `weight` to each of the tallies that count this class.
void tally_class(ClassTallies& tallies, std::span<const double> cumulative, size_t index,
                 double weight) {
  const double relative = Step(cumulative, index).height * static_cast<double>(cumulative.size());
  const std::array counted{index == 0, index + 1 == cumulative.size(), relative > 1.001,
                           relative < 0x1p-4, relative < 0x1p-12};
  for (size_t i = 0; i < tallies.size(); ++i) tallies[i] += weight * static_cast<int>(counted[i]);
}

}  // namespace

void IntegerLaw::read(const Tensor& output, Random& jitter, Draws& draws) const {
  const double step = 1 / static_cast<double>(count_);
  for (size_t i = 0; i < draws.places.size(); ++i) {
    draws.values[i] = static_cast<uint64_t>(output.integer(static_cast<int64_t>(i)) - low_);
    draws.places[i] = to_place((static_cast<double>(draws.values[i]) + jitter.unit()) * step);
  }
  const int64_t size = output.size();
  draws.tallies = {Count::of(std::ranges::count(draws.values, 0), size, near(step)),
                   Count::of(std::ranges::count(draws.values, count_ - 1), size, near(step)),
                   Count::of(equal_pairs(draws.values), size / 2, near(step))};
  const auto set = bit_counts(draws.values);
  for (size_t bit = 0; bit < std::bit_width(count_ - 1); ++bit) {
    draws.tallies.push_back(Count::of(set[bit], size, bit_chance(static_cast<int>(bit))));
  }
}

std::string IntegerLaw::tally_text(size_t tally) const {
  static constexpr std::array texts{"values equal low", "values equal high - 1", equal_pairs_text};
  if (tally < texts.size()) return texts[tally];
  return fmt::format("values have bit {} of value - low set", tally - texts.size());
}

Chance IntegerLaw::bit_chance(int bit) const {
  const uint64_t run = uint64_t{1} << bit;
  const uint64_t runs = count_ >> bit;
  const uint64_t set = runs / 2 * run + (runs % 2 == 1 ? count_ % run : 0);
  return near(static_cast<double>(set) / static_cast<double>(count_));
}

// Scaling a word that is barely wide enough makes some values twice as likely as others.
double IntegerLaw::likeliest() const { return 2 / static_cast<double>(count_); }

double IntegerLaw::plotted(uint64_t value) const {
  return static_cast<double>(low_) + static_cast<double>(value);
}

Histogram IntegerLaw::expected_histogram(int64_t elements) const {
  const auto bins = static_cast<int64_t>(std::min<uint64_t>(count_, most_bins));
  const auto count = static_cast<double>(count_);
  return equal_bins(plotted(0) - 0.5, plotted(count_) - 0.5, bins, elements, [&](double edge) {
    return std::min(std::ceil(edge - plotted(0)) / count, 1.0);
  });
}

CoinLaw::CoinLaw(std::vector<double> probabilities, const char* heads)
    : probabilities_(std::move(probabilities)), heads_(heads) {
  for (const double probability : probabilities_) {
    if (std::isnan(probability)) continue;
    ++shown_;
    expected_heads_ += probability;
  }
}

void CoinLaw::read(const Tensor& output, Random& jitter, Draws& draws) const {
  int64_t heads = 0;
  for (size_t i = 0; i < draws.places.size(); ++i) {
    const double probability = probabilities_[i];
    if (std::isnan(probability)) {
      draws.values[i] = 2;
      draws.places[i] = to_place(jitter.unit());
      continue;
    }
    // Indexed, since a branch on a coin is never predicted.
    const size_t side = output.real(static_cast<int64_t>(i)) != 0 ? 1 : 0;
    const std::array starts{0.0, 1 - probability};
    const std::array heights{1 - probability, probability};
    draws.values[i] = side;
    draws.places[i] = to_place(starts[side] + heights[side] * jitter.unit());
    heads += static_cast<int64_t>(side);
  }
  const double mean = expected_heads_ / static_cast<double>(std::max<int64_t>(shown_, 1));
  draws.tallies = {Count::of(heads, shown_, near(mean))};
}

double CoinLaw::plotted(uint64_t value) const {
  return value > 1 ? not_a_number : static_cast<double>(value);
}

Histogram CoinLaw::expected_histogram(int64_t /*elements*/) const {
  return {
      {-0.5, 0.5, 1.5}, {0, 0}, {static_cast<double>(shown_) - expected_heads_, expected_heads_}};
}

std::vector<double> cumulative_probabilities(const Tensor& logits) {
  std::vector<double> sums(static_cast<size_t>(logits.size()));
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = logits.real(static_cast<int64_t>(i));
  const auto classes = static_cast<size_t>(logits.shape()[1]);
  for (size_t start = 0; start < sums.size(); start += classes) {
    const auto row = std::span(sums).subspan(start, classes);
    const double peak = std::ranges::max(row);
    double total = 0;
    for (double& each : row) each = total += std::exp(each - peak);
    for (double& each : row) each /= total;
  }
  return sums;
}

ClassLaw::ClassLaw(const Tensor& logits)
    : rows_(logits.shape()[0]),
      classes_(logits.shape()[1]),
      cumulative_(cumulative_probabilities(logits)) {
  double magnitude = 0;
  for (int64_t row = 0; row < rows_; ++row) {
    double peak = -infinity;
    for (int64_t i = 0; i < classes_; ++i) peak = std::max(peak, logits.real(row * classes_ + i));
    magnitude = std::max(magnitude, std::abs(peak));
  }
  // In float32: a running sum over the classes, and exp of a logit that was rounded when the
  // logarithm of the total, or Gumbel noise, was added. Then probabilities rounded to the dtype.
  constexpr double reach_of_noise = 32;
  slack_ += float32_format.epsilon * (static_cast<double>(classes_) + magnitude + reach_of_noise) +
            info(logits.dtype()).format.epsilon / 2;
}

void ClassLaw::read(const Tensor& output, Random& jitter, Draws& draws) const {
  const auto classes = static_cast<size_t>(classes_);
  const auto samples = static_cast<size_t>(output.shape()[1]);
  ClassTallies hits{};
  ClassTallies shares{};
  int64_t equal = 0;
  double equal_share = 0;
  for (size_t row = 0; row < static_cast<size_t>(rows_); ++row) {
    const auto cumulative = std::span(cumulative_).subspan(row * classes, classes);
    for (size_t index = 0; index < classes; ++index) {
      const double probability = Step(cumulative, index).height;
      tally_class(shares, cumulative, index, probability);
      equal_share += probability * probability;
    }
    for (size_t i = row * samples; i < (row + 1) * samples; ++i) {
      const size_t index =
          std::min(static_cast<size_t>(output.integer(static_cast<int64_t>(i))), classes - 1);
      const Step step(cumulative, index);
      draws.values[i] = index;
      draws.places[i] = to_place(step.start + step.height * jitter.unit());
      tally_class(hits, cumulative, index, 1);
    }
    equal += equal_pairs(std::span(draws.values).subspan(row * samples, samples));
  }
  const auto rows = static_cast<double>(rows_);
  for (size_t i = 0; i < hits.size(); ++i) {
    draws.tallies.push_back(
        Count::of(static_cast<int64_t>(hits[i]), output.size(), near(shares[i] / rows)));
  }
  draws.tallies.push_back(Count::of(equal, rows_ * (output.shape()[1] / 2),
                                    Chance::near(equal_share / rows, 2 * slack_)));
}

std::string ClassLaw::tally_text(size_t tally) const {
  return tally < class_tally_texts.size() ? class_tally_texts[tally] : equal_pairs_text;
}

Histogram ClassLaw::expected_histogram(int64_t elements) const {
  const auto share_below = [&](double edge) {
    double sum = 0;
    for (auto i = static_cast<int64_t>(std::ceil(edge)) - 1; i < rows_ * classes_; i += classes_) {
      sum += cumulative_[static_cast<size_t>(i)];
    }
    return sum / static_cast<double>(rows_);
  };
  return equal_bins(-0.5, static_cast<double>(classes_) - 0.5, std::min(classes_, most_bins),
                    elements, share_below);
}

}  // namespace opconform::oracles::statistics
