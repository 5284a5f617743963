// The error allowed in elementary functions. The figures are the full-profile limits in the
// section "Relative Error as ULPs" of The OpenCL C Specification (Khronos Group).
#pragma once

#include "framework/core/dtype.hpp"

namespace opconform::oracles {

struct UlpLimit {
  double half;  ///< Serves bfloat16 too, which that table lacks.
  double single;
  double wide;

  double of(DType dtype) const {
    const int size = info(dtype).size;
    return size == 8 ? wide : size == 4 ? single : half;
  }
};

namespace ulp_limits {
inline constexpr UlpLimit exp{2, 3, 3};
inline constexpr UlpLimit sqrt{1.5, 3, 0.5};
inline constexpr UlpLimit tanh{2, 5, 5};
/// For a division inside a compound op. The op `div` itself is correctly rounded.
inline constexpr UlpLimit divide{1, 2.5, 0.5};
}  // namespace ulp_limits

}  // namespace opconform::oracles
