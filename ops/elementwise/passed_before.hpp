#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace opconform::ops {

/// Operands and results that have passed in this call, so that a costly reference is not worked out
/// again: a long tensor of 16-bit floats, of ties or of small integers has few distinct values.
class PassedBefore {
 public:
  explicit PassedBefore(int64_t elements)
      : bits_(std::clamp(static_cast<int>(std::bit_width(static_cast<uint64_t>(elements))) - 2, 1,
                         most_bits)),
        entries_(size_t{1} << bits_) {}

  bool holds(double a, double b, double got) {
    if (patience_ == 0) return false;
    wanted_ = {std::bit_cast<uint64_t>(a), std::bit_cast<uint64_t>(b),
               std::bit_cast<uint64_t>(got)};
    place_ = ((wanted_.a ^ wanted_.b >> 29) * 0x9E3779B97F4A7C15) >> (64 - bits_);
    const bool found = entries_[place_] == wanted_ && !std::isnan(got);
    patience_ += found ? worth_of_a_hit : -1;
    return found;
  }

  /// Keeps what was last asked for.
  void keep() {
    if (patience_ > 0) entries_[place_] = wanted_;
  }

 private:
  static constexpr int most_bits = 14;
  static constexpr int worth_of_a_hit = 4;  ///< In look-ups.

  struct Entry {
    uint64_t a = 0;
    uint64_t b = 0;
    uint64_t got = ~uint64_t{0};  ///< A NaN, so that an unused entry holds nothing.

    bool operator==(const Entry&) const = default;
  };

  int bits_;
  std::vector<Entry> entries_;
  Entry wanted_;
  size_t place_ = 0;
  int64_t patience_ = 4096;  ///< Runs out on data that does not repeat.
};

}  // namespace opconform::ops
