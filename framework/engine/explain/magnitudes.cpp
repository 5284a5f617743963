#include "framework/engine/explain/magnitudes.hpp"

#include <fmt/format.h>

#include <utility>

#include "framework/core/random.hpp"
#include "framework/core/ties.hpp"
#include "framework/engine/explain/edges.hpp"

namespace opconform::engine {
namespace {

constexpr Number sliver_width = 0x1p-9L;

/// One end of a run of failing magnitudes.
struct End {
  Number failing;
  std::optional<Number> passing;  ///< The next beyond it; nothing if the run has no end.
};

struct Run {
  End low;
  End high;
  int failures = 1;
  int holes = 0;  ///< Magnitudes inside it that pass.
};

/// The magnitudes of one sign.
class Side {
 public:
  Side(DType dtype, int sign, const ValueProbe& fails)
      : dtype_(dtype),
        sign_(sign),
        limit_(sign > 0 ? info(dtype).highest : -info(dtype).lowest),
        fails_(fails) {
    // Dense near 1, where thresholds lie, and with all its digits in use.
    Random digits(0);
    const int lowest = whole() ? 0 : std::ilogb(info(dtype).format.min_normal);
    for (int exponent = lowest; std::ldexp(1.0L, exponent) < limit_;
         exponent += whole() ? 1 + exponent / 16 : 1 + std::abs(exponent) / 4) {
      Number rung = rounded(std::ldexp(1.1L + 0.8L * digits.unit(), exponent));
      if (whole() && std::fmod(rung, 2) == 0 && rung > 2) ++rung;
      if (rung < limit_) ladder_.push_back(rung);
    }
    if (whole()) ladder_.insert(ladder_.begin(), 1);
    if (limit_ > 0) ladder_.push_back(limit_);
  }

  bool exists() const { return limit_ > 0; }
  bool is_landmark(Number magnitude) const {
    return magnitude == 1 || magnitude == 2 || magnitude == limit_;
  }
  std::optional<bool> fails(Number magnitude) const { return fails_(sign_ * magnitude); }

  /// A failing magnitude at `start` or just past it.
  std::optional<Number> failure_from(Number start) const {
    if (start <= limit_ && fails(start) == true) return start;
    auto rung = std::ranges::upper_bound(ladder_, start);
    for (int tries = 0; tries < 2 && rung != ladder_.end(); ++tries, ++rung) {
      if (fails(*rung) == true) return *rung;
    }
    return std::nullopt;
  }

  /// Whether a magnitude with the same digits or the same fraction fails too.
  bool recurs(Number magnitude) const {
    return std::ranges::any_of(
        std::array{2 * magnitude, magnitude / 2, magnitude + 2, magnitude + 1}, [&](Number other) {
          const bool far = std::abs(other - magnitude) > magnitude * sliver_width;
          return far && other <= limit_ && rounded(other) == other && fails(other) == true;
        });
  }

  Run trace(Number start) const {
    Run run{{start}, {start}};
    walk(std::ranges::upper_bound(ladder_, start), ladder_.end(), run.high, run);
    walk(std::make_reverse_iterator(std::ranges::lower_bound(ladder_, start)), ladder_.rend(),
         run.low, run);
    if (run.holes > 0) return run;
    bisect(run.low);
    bisect(run.high);
    Random random(1);
    for (int sample = 0; sample < 8 && run.holes == 0; ++sample) {
      // Half of them near the start, where a patchy run is thinnest.
      const Number top = sample % 2 == 0 ? run.high.failing : std::min(run.high.failing, 4 * start);
      const Number bottom =
          sample % 2 == 0 ? run.low.failing : std::max(run.low.failing, start / 4);
      if (fails(rounded(bottom * std::pow(top / bottom, Number{random.unit()}))) == false)
        ++run.holes;
    }
    return run;
  }

  /// Up to what is known to pass, so that nothing that fails is left out.
  Range range_of(const Run& run) const {
    const auto edge = [&](const End& end, int inward) {
      return adjacent(end) ? end.failing : *end.passing + (whole() ? inward : 0);
    };
    const Number low = run.low.passing ? edge(run.low, 1) : whole() ? 1 : 0;
    const Number high = run.high.passing ? edge(run.high, -1) : infinity;
    return sign_ > 0 ? Range{low, high} : Range{-high, -low};
  }

 private:
  bool whole() const { return is_integral(dtype_); }
  Number rounded(Number magnitude) const {
    return std::abs(nearest_value(dtype_, sign_ * magnitude));
  }
  Number middle(const End& end) const { return rounded((end.failing + *end.passing) / 2); }
  bool adjacent(const End& end) const {
    return middle(end) == end.failing || middle(end) == *end.passing;
  }

  void walk(auto rung, const auto& last, End& end, Run& run) const {
    constexpr int passes_that_end_it = 4;
    for (int passes = 0; rung != last && passes < passes_that_end_it; ++rung) {
      const std::optional<bool> failed = fails(*rung);
      if (failed == false && passes++ == 0) end.passing = *rung;
      if (failed != true) continue;
      end = {*rung};
      ++run.failures;
      run.holes += std::exchange(passes, 0);
    }
  }

  void bisect(End& end) const {
    const auto probe = [&](Number magnitude) {
      const std::optional<bool> failed = fails(magnitude);
      if (failed) (*failed ? end.failing : *end.passing) = magnitude;
      return failed.has_value();
    };
    if (!end.passing) return;
    // The shrinker often stops at the very edge.
    if (whole() && !adjacent(end)) probe(end.failing + (*end.passing > end.failing ? 1 : -1));
    for (int step = 0; step < (whole() ? 64 : 14) && !adjacent(end); ++step) {
      const bool far_apart = std::abs(std::log2(end.failing / *end.passing)) > 2;
      if (!probe(far_apart ? rounded(std::sqrt(end.failing * *end.passing)) : middle(end))) return;
    }
  }

  DType dtype_;
  int sign_;
  Number limit_;
  const ValueProbe& fails_;
  std::vector<Number> ladder_;
};

std::string ranges_text(std::vector<Range> ranges, DType dtype, const ValueProbe& fails) {
  const bool whole = is_integral(dtype);
  std::ranges::sort(ranges, {}, &Range::low);
  if (ranges.size() == 2 && ranges[1].low - ranges[0].high <= (whole ? 2 : 0))
    ranges = {{ranges[0].low, ranges[1].high}};
  if (ranges[0] == Range{}) return "normal";
  std::vector<std::string> parts;
  for (const Range& range : ranges) {
    parts.push_back(range_text(range, whole));
    for (const Number end : {range.low, range.high}) {
      if (!whole && std::isinf(end) && fails(end) != false)
        parts.emplace_back(end > 0 ? "inf" : "-inf");
    }
  }
  return fmt::to_string(fmt::join(parts, ","));
}

/// Values that fail now and then can still be all large, or all small.
FailingValues patchy(DType dtype, Number start, const Run& run, const ValueProbe& fails) {
  const bool large = start > 1;
  const bool evident = run.failures >= 3 || (is_integral(dtype) && start >= 256);
  const End& end = large ? run.low : run.high;
  const Number edge = std::ldexp(1.0L, std::ilogb(end.failing) + (large ? -1 : 2));
  if (!evident || !end.passing || (large && edge < 4)) return {"normal"};
  if (!large) return {is_integral(dtype) ? "normal" : range_text({-edge, edge}, false)};
  return {ranges_text({{-infinity, -edge}, {edge, infinity}}, dtype, fails)};
}

}  // namespace

FailingValues trace_magnitudes(DType dtype, Number failing, const ValueProbe& fails,
                               bool near_miss) {
  const int sign = failing < 0 ? -1 : 1;
  const Number start = std::abs(failing);
  const Side own(dtype, sign, fails);
  const Run run = own.trace(start);
  const bool sliver = run.high.failing < run.low.failing * (1 + sliver_width) &&
                      run.low.passing.has_value() + run.high.passing.has_value() > 0;
  // So is a stretch of large integers, where some bit of theirs decides.
  const bool of_bits = is_integral(dtype) && start >= 256 && !sliver && run.high.passing &&
                       run.high.failing < 4 * run.low.failing;
  // Every value of a narrow dtype is a tie of some other.
  const bool among_ties = is_tie(start) && info(dtype).bits > 16 && !near_miss && run.high.passing;
  const bool lone = sliver && !own.is_landmark(start);
  // The shrinker would not have kept the last digits of a value that did not need them.
  const bool just_off_a_tie = nearest_value(DType::float32, start) != start;
  if (lone && among_ties && (just_off_a_tie || own.recurs(start))) return {std::string(tie_word)};
  // Near misses are strewn over a kernel's whole domain, and their rules have a ceiling.
  if (run.holes > 0 || of_bits || (lone && (near_miss || own.recurs(start))))
    return patchy(dtype, start, run, fails);

  std::vector<Range> ranges{sliver && is_integral(dtype) ? Range{failing, failing}
                                                         : own.range_of(run)};
  const Side other(dtype, -sign, fails);
  if (const auto mirrored = other.exists() ? other.failure_from(start) : std::nullopt) {
    const Run opposite = other.trace(*mirrored);
    if (opposite.holes > 0) return patchy(dtype, start, run, fails);
    ranges.push_back(other.range_of(opposite));
  }
  std::string text = ranges_text(ranges, dtype, fails);
  const bool sharp = text != "normal" && !lone;
  return {std::move(text), sharp};
}

}  // namespace opconform::engine
