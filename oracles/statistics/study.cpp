#include "oracles/statistics/study.hpp"

#include <fmt/format.h>

#include "framework/core/hash.hpp"
#include "oracles/statistics/battery.hpp"

namespace opconform::oracles::statistics {
namespace {

/// A p-value below this earns further calls.
constexpr double suspicious = 1e-4;
constexpr int64_t large_size = 1 << 16;
/// From this size, a flat law's tilt is followed up even if it looks right: one output cannot show
/// 1%.
constexpr int64_t huge_size = 1 << 20;
/// Of each output.
constexpr int64_t most_plotted = 1 << 17;
/// The suspect and the tilt.
constexpr int most_pursuits = 2;

/// How many outputs may be pooled for one test. The step at `huge_size` lets a faint fault shrink
/// no further than to a size at which it is found nearly every time.
int64_t most_rounds(int64_t size) {
  return size >= huge_size ? 24 : std::clamp<int64_t>(2 * huge_size / size, 4, 128);
}

struct Suspect {
  const Test* test = nullptr;
  int64_t key = 0;
  bool needs_twin = false;
  double p = suspicious;
};

std::string expected_text(const Count& count) {
  const auto text = [](double x) {
    return fmt::format(x < 100 ? fmt::runtime("{:.3g}") : fmt::runtime("{:.0f}"), x);
  };
  if (count.most - count.least < 1e-3 * count.most) return text((count.least + count.most) / 2);
  if (count.least == 0) return "at most " + text(count.most);
  return text(count.least) + " to " + text(count.most);
}

std::string count_text(const Count& count, const std::string& subject) {
  return fmt::format("{} of {} {}, against {} expected", count.hits, count.trials, subject,
                     expected_text(count));
}

std::string figures_text(const Law& law, const Suspect& suspect, Counts counts) {
  const std::string subject = suspect.test->subject(law, suspect.key);
  if (suspect.test->statistic != Statistic::chi_square)
    return count_text(farthest(counts), subject);
  return fmt::format("{:.0f} on {} degrees of freedom, over {}", chi_square(counts), counts.size(),
                     subject);
}

/// A law's own tallies say most plainly what is wrong, so the worst is told if it is far out.
std::string tally_remark(const Law& law, Counts tallies, const std::string& told) {
  std::string remark;
  double worst = 1e-9;
  for (size_t i = 0; i < tallies.size(); ++i) {
    const double p = p_value(Statistic::binomial, tallies.subspan(i, 1));
    if (p >= worst) continue;
    worst = p;
    remark = count_text(tallies[i], law.tally_text(i));
  }
  return remark.empty() || remark == told ? "" : "; " + remark;
}

void pool(std::vector<Count>& total, Counts more) {
  total.resize(more.size());
  for (size_t i = 0; i < more.size(); ++i) total[i] += more[i];
}

/// What lies outside the edges counts toward the nearest bin.
void add_to_histogram(std::optional<Histogram>& total, const Observation& seen) {
  // No test reads the plot.
  const int64_t plotted = std::min(seen.size(), most_plotted);
  const Histogram one = seen.law().expected_histogram(plotted);
  if (total) {
    std::ranges::transform(total->expected, one.expected, total->expected.begin(), std::plus());
  } else {
    total = one;
  }
  const auto bins = static_cast<double>(one.counts.size());
  const double low = one.edges.front();
  const double range = one.edges.back() - low;
  for (const uint64_t value : std::span(seen.draws().values).first(static_cast<size_t>(plotted))) {
    const double bin = (seen.law().plotted(value) - low) * bins / range;
    if (!std::isnan(bin)) ++total->counts[static_cast<size_t>(std::clamp(bin, 0.0, bins - 1))];
  }
}

class Investigator {
 public:
  Investigator(const Law& law, Seed seed, const std::function<Tensor(Seed)>& run)
      : law_(law),
        seed_(seed),
        run_(run),
        // Hashed, so that it is unrelated to a kernel that feeds the seed to the same generator.
        random_(Hash().add("study").add(static_cast<uint64_t>(seed.value_or(0))).value()) {}

  Study judge(const Tensor& output) {
    Observation seen(law_, output, random_);
    Suspect suspect;
    const bool large = seen.size() >= large_size;
    const bool huge = seen.size() >= huge_size;
    // A second call doubles the cost, so only some cases get one.
    if (!seed_ || seed_index() % 8 == 0 || (large && !huge)) {
      Observation twin(law_, run_(twin_of(seed_)), random_);
      screen(seed_tests(), seen, &twin, suspect);
    }
    screen(marginal_tests(), seen, nullptr, suspect);
    screen(serial_tests(), seen, nullptr, suspect);

    Study result;
    if (suspect.test != nullptr) result = pursue(suspect, output);
    if (!result.fault && huge && law_.flat()) result = pursue({&tilt_test()}, output);
    if (!result.fault && large) add_to_histogram(result.histogram, seen);
    return result;
  }

 private:
  uint64_t seed_index() const { return (static_cast<uint64_t>(*seed_) - 1) % largest_seed; }

  /// Differs in one bit, which the case's own seed picks, so that a run tries every bit.
  Seed twin_of(Seed seed) const {
    if (!seed) return seed;
    const uint64_t bit = seed_index() / 8 % (std::bit_width(uint64_t{largest_seed}) - 1);
    return static_cast<int64_t>(((static_cast<uint64_t>(*seed) - 1) ^ 1U << bit) % largest_seed) +
           1;
  }

  /// One that has not been used, and whose twin has not. An unseeded call is repeated as it is.
  Seed fresh_seed() {
    if (!seed_) return seed_;
    if (used_.empty()) used_ = {seed_, twin_of(seed_)};
    Seed seed = seed_;
    while (std::ranges::count(used_, seed) > 0) seed = random_.between(1, largest_seed);
    used_.insert(used_.end(), {seed, twin_of(seed)});
    return seed;
  }

  void screen(std::span<const Test> tests, Observation& seen, Observation* twin, Suspect& worst) {
    for (const Test& test : tests) {
      keys_.clear();
      test.keys(seen, keys_);
      for (const int64_t key : keys_) {
        counts_.clear();
        test.measure(seen, twin, key, counts_);
        if (unremarkable(test.statistic, counts_)) continue;
        const double p = p_value(test.statistic, counts_);
        if (p < worst.p) worst = {&test, key, twin != nullptr, p};
      }
    }
  }

  /// Pools one test over fresh calls until it fails, or falls too far behind to get there.
  Study pursue(const Suspect& suspect, const Tensor& first) {
    const int64_t rounds = most_rounds(first.size());
    const double level = false_alarms_per_case / static_cast<double>(most_pursuits * rounds);
    std::vector<Count> pooled;
    std::vector<Count> tallies;
    std::optional<Histogram> histogram;
    bool never_changed = true;
    for (int64_t round = 1; round <= rounds; ++round) {
      const Seed seed = fresh_seed();
      const Tensor output = run_(seed);
      never_changed = never_changed && output == first;
      Observation seen(law_, output, random_);
      std::optional<Observation> twin;
      if (suspect.needs_twin) twin.emplace(law_, run_(twin_of(seed)), random_);
      counts_.clear();
      suspect.test->measure(seen, twin ? &*twin : nullptr, suspect.key, counts_);
      pool(pooled, counts_);
      pool(tallies, seen.draws().tallies);
      add_to_histogram(histogram, seen);

      const double p = p_value(suspect.test->statistic, pooled);
      if (p <= level) {
        const std::string figures = figures_text(law_, suspect, pooled);
        const std::string remark = tally_remark(law_, tallies, figures) +
                                   (never_changed ? "; every call gave the same values" : "");
        // Doubled, so that it stays a bound when rounded to one digit.
        return {fmt::format("{}: {} (p < {:.0e} in {}){}", suspect.test->name, figures,
                            std::max(2 * p, 1e-300), calls_text(suspect, round), remark),
                std::move(histogram)};
      }
      // Evidence of a real fault grows with the root of the sample.
      const double progress = std::sqrt(static_cast<double>(round) / static_cast<double>(rounds));
      if (sigmas(p) < sigmas(level) * progress - 2) break;
    }
    return {};
  }

  std::string calls_text(const Suspect& suspect, int64_t rounds) const {
    const int64_t calls = suspect.needs_twin ? 2 * rounds : rounds;
    std::string text = fmt::format("{} more call{}", calls, calls == 1 ? "" : "s");
    if (!seed_) return text + " with no seed";
    if (!suspect.needs_twin) return text + (calls == 1 ? " on a fresh seed" : " on fresh seeds");
    return fmt::format("{}, on pairs of seeds such as {} and {}", text, *used_[2], *used_[3]);
  }

  const Law& law_;
  Seed seed_;
  const std::function<Tensor(Seed)>& run_;
  Random random_;
  std::vector<Seed> used_;
  Keys keys_;
  std::vector<Count> counts_;
};

}  // namespace

Study study(const Law& law, const Tensor& output, Seed seed,
            const std::function<Tensor(Seed)>& run) {
  if (output.size() == 0) return {};
  return Investigator(law, seed, run).judge(output);
}

}  // namespace opconform::oracles::statistics
