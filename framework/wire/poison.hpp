// What an output holds before the kernel writes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace opconform::wire {

/// The low bits vary from byte to byte, so that poison which a kernel copied from elsewhere in its
/// output is not taken for an element that it never wrote. No element's width divides the period.
inline constexpr size_t poison_period = 7;

inline std::byte poison_at(uint8_t poison, size_t offset) {
  return static_cast<std::byte>(poison ^ (offset % poison_period));
}

inline void fill_with_poison(std::span<std::byte> memory, uint8_t poison) {
  size_t filled = std::min(poison_period, memory.size());
  for (size_t offset = 0; offset < filled; ++offset) memory[offset] = poison_at(poison, offset);
  // What is copied stays within the nearest cache.
  constexpr size_t longest_copy = poison_period << 11;
  while (filled < memory.size()) {
    const size_t some = std::min({filled, longest_copy, memory.size() - filled});
    std::copy_n(memory.data(), some, &memory[filled]);
    filled += some;
  }
}

}  // namespace opconform::wire
