#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace opconform::engine {

/// Some of the calls of a survey, by their places. Two that are combined must be of one size.
class RowSet {
 public:
  RowSet() = default;
  /// With none of `size` rows in it.
  explicit RowSet(size_t size) : words_((size + 63) / 64), size_(size) {}

  size_t size() const { return size_; }
  bool has(size_t row) const { return (words_[row / 64] >> (row % 64) & 1) != 0; }
  void insert(size_t row) { words_[row / 64] |= uint64_t{1} << (row % 64); }
  void append(bool is_in) {
    if (size_++ % 64 == 0) words_.push_back(0);
    if (is_in) insert(size_ - 1);
  }

  int64_t count() const { return count_in(*this); }
  int64_t count_in(const RowSet& other) const {
    int64_t count = 0;
    for (size_t i = 0; i < words_.size(); ++i) {
      if (const uint64_t both = words_[i] & other.words_[i]) count += std::popcount(both);
    }
    return count;
  }
  bool lies_in(const RowSet& other) const {
    return std::ranges::equal(words_, other.words_,
                              [](uint64_t own, uint64_t wide) { return (own & ~wide) == 0; });
  }

  RowSet operator&(const RowSet& other) const { return combined(other, std::bit_and()); }
  RowSet operator|(const RowSet& other) const { return combined(other, std::bit_or()); }
  RowSet operator-(const RowSet& other) const {
    return combined(other, [](uint64_t own, uint64_t taken) { return own & ~taken; });
  }

 private:
  RowSet combined(const RowSet& other, auto operation) const {
    RowSet result(size_);
    std::ranges::transform(words_, other.words_, result.words_.begin(), operation);
    return result;
  }

  std::vector<uint64_t> words_;
  size_t size_ = 0;
};

}  // namespace opconform::engine
