// Turns random words into the lanes of a tensor, in loops that the compiler can vectorise.
#pragma once

#include <array>

#include "framework/core/lanes.hpp"
#include "framework/core/random.hpp"
#include "framework/core/vectorised.hpp"

namespace opconform::generators {

/// In [0, 1), from a word's high bits.
inline double unit_of(uint64_t word) {
  return std::bit_cast<double>(word >> 12 | std::bit_cast<uint64_t>(1.0)) - 1;
}

/// Floats of 32 bits and fewer need only half a word each, unless much of it is spent on chance.
enum class Bits : uint8_t { by_dtype, whole_word };

/// Each lane is `value_of(word)`, which must read the high bits first. Integer dtypes take the
/// values truncated, and unsigned ones their magnitudes.
void fill_with(Tensor& tensor, Random& random, auto value_of, Bits bits = Bits::by_dtype) {
  const DType dtype = tensor.dtype();
  const bool halves = bits == Bits::by_dtype && !is_integral(dtype) &&
                      info(dtype).format.precision <= float32_format.precision;
  const bool as_magnitudes = is_integral(dtype) && info(dtype).lowest == 0;
  std::array<double, 256> block;  // NOLINT(*-member-init): written before it is read.
  for (int64_t done = 0; done < tensor.lanes(); done += std::ssize(block)) {
    const int64_t count = std::min(tensor.lanes() - done, std::ssize(block));
    const int64_t words = halves ? (count + 1) / 2 : count;
    vectorised([=, stream = random.skip(words), values = block.data()]() mutable {
      if (halves) {
        for (int64_t i = 0; i < words; ++i) {
          const uint64_t word = stream.bits();
          values[i] = value_of(word);
          values[words + i] = value_of(std::rotl(word, 32));
        }
      } else {
        for (int64_t i = 0; i < words; ++i) values[i] = value_of(stream.bits());
      }
      for (int64_t i = 0; as_magnitudes && i < count; ++i) values[i] = std::abs(values[i]);
    });
    store_lanes(tensor, done, std::span(block).first(static_cast<size_t>(count)));
  }
}

}  // namespace opconform::generators
