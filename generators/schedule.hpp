// Which cases of a cell are large. That goes by case number, not by chance, so that no seed can
// miss a path that kernels take only at large sizes.
#pragma once

#include <cstdint>
#include <string_view>

#include "framework/core/dtype.hpp"

namespace opconform::generators {

enum class Scale : uint8_t {
  ordinary,  ///< Up to some thousands of elements.
  large,     ///< Past 2^16.
  huge,      ///< Past 2^20.
  sweep,     ///< A stretch of consecutive bit patterns.
};

struct Turn {
  Scale scale = Scale::ordinary;
  int64_t ordinal = 0;  ///< Among the cell's cases of this scale.
};

/// One case of a sweep holds every value of a 16-bit dtype, or this many of a 32-bit one.
inline constexpr int64_t sweep_length = 1 << 16;

/// `sweeps` is how many times a cell of a 16-bit dtype is to meet all of its values.
Turn turn_of(int64_t case_number, int64_t sweeps);

/// All the randomness of one case comes from this.
uint64_t case_seed(uint64_t run_seed, std::string_view op, DType dtype, int64_t case_number);

}  // namespace opconform::generators
