#pragma once

#include <array>

#include "oracles/statistics/law.hpp"

namespace opconform::oracles::statistics {

/// A yes or no about each element.
enum class Trait : uint8_t {
  upper,  ///< Its place is in the upper half.
  inner,  ///< Its place is in the middle half.
  odd,    ///< Its value is odd.
};

/// One output, with the summaries that tests share. Each is made when it is first asked for.
class Observation {
 public:
  /// The output must not be empty.
  Observation(const Law& law, const Tensor& output, Random& jitter);

  const Law& law() const { return law_; }
  const Shape& shape() const { return shape_; }
  int64_t size() const { return std::ssize(draws_.places); }
  const Draws& draws() const { return draws_; }

  /// How many equal bins the places are counted in: a power of two, by the size alone.
  int64_t bins() const;
  /// For each edge of the bins, the first and last included, the places below it.
  std::span<const int64_t> below_edges();
  std::span<const Chance> edge_chances();

  /// The places within 2^-depth of the lower end, or of the upper.
  int64_t in_tail(bool upper, int depth);

  /// A bit for each element, and a word of zeros after them.
  std::span<const uint64_t> bits(Trait trait);
  /// That an element agrees in `trait` with any one that is given.
  Chance agreement(Trait trait);

 private:
  const Law& law_;
  Shape shape_;
  Draws draws_;
  std::vector<int64_t> below_edges_;
  std::vector<Chance> edge_chances_;
  std::optional<std::array<std::array<int64_t, 33>, 2>> tails_;
  std::array<std::vector<uint64_t>, 3> bits_;
  std::array<std::optional<Chance>, 3> agreements_;
};

}  // namespace opconform::oracles::statistics
