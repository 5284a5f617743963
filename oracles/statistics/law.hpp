// What a random op's output should be distributed as.
//
// A law gives each element a *place* in [0, 1): its own distribution function at its value. A
// discrete value gets a random place within its step. So right results of any op have independent,
// uniform places, and one set of tests serves them all.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/core/finding.hpp"
#include "framework/core/random.hpp"
#include "oracles/statistics/counts.hpp"

namespace opconform::oracles::statistics {

/// A fraction of 2^32.
using Place = uint32_t;

/// Rounds down, and brings in what lies outside [0, 1); NaN goes to 0.
inline Place to_place(double fraction) {
  double scaled = fraction * 0x1p32;
  scaled = scaled > 0 ? scaled : 0;
  scaled = scaled < 0x1p32 - 1 ? scaled : 0x1p32 - 1;
  // By way of a signed integer, which vectors can convert to.
  return static_cast<Place>(static_cast<int32_t>(std::floor(scaled) - 0x1p31)) ^ Place { 1 } << 31;
}

/// One output, as its law reads it.
struct Draws {
  std::vector<Place> places;
  std::vector<uint64_t> values;  ///< Equal where the outcomes are.
  std::vector<Count> tallies;    ///< The law's own tests; as many for every output.
};

class Law {
 public:
  virtual ~Law() = default;

  /// `draws` comes with a place and a value for each element, and no tallies.
  virtual void read(const Tensor& output, Random& jitter, Draws& draws) const = 0;

  /// That a good generator puts an element's place below `edge`, a multiple of 2^-32.
  virtual Chance below(double edge) const = 0;
  /// The most that the chance of any one value can be.
  virtual double likeliest() const { return 1; }
  /// Whether the density is level, so that a faint slope in it is a fault worth further calls.
  virtual bool flat() const { return false; }
  /// That an element of `Draws::values` is odd, where that is worth testing.
  virtual std::optional<Chance> odd() const { return std::nullopt; }

  /// What a tally counts, to follow "12 of 100".
  virtual std::string tally_text(size_t /*tally*/) const { return {}; }
  /// The value at a place; nothing where elements have laws of their own.
  virtual std::optional<double> value_at(double /*edge*/) const { return std::nullopt; }

  /// With no counts yet, and for one output.
  virtual Histogram expected_histogram(int64_t elements) const = 0;
  /// Where an element of `Draws::values` lies among the histogram's edges.
  virtual double plotted(uint64_t value) const { return static_cast<double>(value); }
};

/// The resolution that a generator may have, as a share of its range, in 32 bits and fewer.
inline constexpr double single_resolution = 0x1p-23;

/// `bins` equal bins from `low` to `high`, where `share_below(edge)` of the elements are expected.
inline Histogram equal_bins(double low, double high, int64_t bins, int64_t elements,
                            auto share_below) {
  Histogram histogram{.edges = {low}, .counts = std::vector<int64_t>(static_cast<size_t>(bins))};
  double before = 0;
  for (int64_t bin = 1; bin <= bins; ++bin) {
    const double edge = std::lerp(low, high, static_cast<double>(bin) / static_cast<double>(bins));
    const double share = bin == bins ? 1 : share_below(edge);
    histogram.edges.push_back(edge);
    histogram.expected.push_back((share - before) * static_cast<double>(elements));
    before = share;
  }
  return histogram;
}

}  // namespace opconform::oracles::statistics
