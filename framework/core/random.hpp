#pragma once

#include <cstdint>
#include <iterator>

namespace opconform {

/// The SplitMix64 stream: a nanosecond a word, and the same on every machine, which the standard
/// library's distributions are not.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t word = state_ += increment;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
    return word ^ (word >> 31);
  }

  /// Passes over some words, and gives a stream that has them.
  Random skip(int64_t words) {
    const Random before = *this;
    state_ += static_cast<uint64_t>(words) * increment;
    return before;
  }

  /// From `low` to `high`, both included.
  int64_t between(int64_t low, int64_t high) {
    __extension__ using Wide = unsigned __int128;
    const Wide count = Wide{static_cast<uint64_t>(high) - static_cast<uint64_t>(low)} + 1;
    return static_cast<int64_t>(static_cast<uint64_t>(low) +
                                static_cast<uint64_t>((bits() * count) >> 64));
  }

  /// In [0, 1).
  double unit() { return static_cast<double>(static_cast<int64_t>(bits() >> 11)) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * unit(); }
  bool chance(double probability) { return unit() < probability; }
  double sign() { return static_cast<double>(static_cast<int>(bits() & 2) - 1); }

  template <class List>
  auto among(const List& list) {
    return *std::next(std::begin(list), between(0, std::ssize(list) - 1));
  }
  template <class T>
  T among(std::initializer_list<T> list) {
    return among<std::initializer_list<T>>(list);
  }

  /// An index into `weights`, in proportion to them.
  int weighted(std::initializer_list<int> weights) {
    int total = 0;
    for (const int weight : weights) total += weight;
    int64_t rest = between(0, total - 1);
    int index = 0;
    for (const int weight : weights) {
      rest -= weight;
      if (rest < 0) break;
      ++index;
    }
    return index;
  }

 private:
  static constexpr uint64_t increment = 0x9E3779B97F4A7C15;

  uint64_t state_;
};

}  // namespace opconform
