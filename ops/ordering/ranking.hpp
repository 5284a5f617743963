#pragma once

#include "ops/reduction/slices.hpp"

namespace opconform::ops {

struct Order {
  bool descending = false;
  bool last_first = false;  ///< Of equal elements, the one with the greatest index comes first.
  bool sorted = true;       ///< Otherwise the chosen elements may come in any order.
  bool stable = true;       ///< Otherwise so may equal ones, and any of them may be chosen.
};

/// Puts the elements of rows in order. Where that leaves a choice, it takes the kernel's: zeros of
/// both signs may or may not be told apart, and a row with a NaN has no order at all.
class Ranking {
 public:
  Ranking(const Call& call, Order order);

  /// Moves to another row, and finds its first `count` elements.
  void rank(const Row& row, int64_t count);
  /// Takes these `count` places in the row as the answer, if they are a right one.
  void adopt(const std::vector<int64_t>& places);
  /// The same for a kernel that gives only values: all of the row's, at the same indices.
  void adopt_values(const Tensor& values);

  /// Where in the row the element of this rank is.
  int64_t operator[](int64_t rank) const { return places_[static_cast<size_t>(rank)]; }

 private:
  /// Ascending in the order asked for: the value's key, then the place.
  using Entry = std::pair<uint64_t, int64_t>;

  uint64_t key_of(int64_t index) const;
  Entry entry_at(int64_t place) const;
  bool are_distinct_places(const std::vector<int64_t>& places) const;

  const Tensor& data_;
  Order order_;
  bool flushes_;
  Row row_;
  std::vector<Entry> entries_;
  std::vector<int64_t> places_;
};

/// The feature `ties`: 1 if some row along `axis` holds a value twice.
spec::DerivedFeature ties_feature();

}  // namespace opconform::ops
