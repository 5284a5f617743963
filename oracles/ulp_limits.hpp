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
inline constexpr UlpLimit acos{2, 4, 4};
inline constexpr UlpLimit acosh{2, 4, 4};
inline constexpr UlpLimit asin{2, 4, 4};
inline constexpr UlpLimit asinh{2, 4, 4};
inline constexpr UlpLimit atan{2, 5, 5};
inline constexpr UlpLimit atan2{2, 6, 6};
inline constexpr UlpLimit atanh{2, 5, 5};
inline constexpr UlpLimit cos{2, 4, 4};
inline constexpr UlpLimit cosh{2, 4, 4};
inline constexpr UlpLimit erf{4, 16, 16};
inline constexpr UlpLimit exp{2, 3, 3};
inline constexpr UlpLimit expm1{2, 3, 3};
inline constexpr UlpLimit hypot{2, 4, 4};
inline constexpr UlpLimit log{2, 3, 3};
inline constexpr UlpLimit log10{2, 3, 3};
inline constexpr UlpLimit log1p{2, 2, 2};
inline constexpr UlpLimit log2{2, 3, 3};
inline constexpr UlpLimit pow{4, 16, 16};
inline constexpr UlpLimit rsqrt{1, 2, 2};
inline constexpr UlpLimit sin{2, 4, 4};
inline constexpr UlpLimit sinh{2, 4, 4};
inline constexpr UlpLimit sqrt{1.5, 3, 0.5};
inline constexpr UlpLimit tan{2, 5, 5};
inline constexpr UlpLimit tanh{2, 5, 5};
/// For a division inside a compound op. The op `div` itself is correctly rounded.
inline constexpr UlpLimit divide{1, 2.5, 0.5};
}  // namespace ulp_limits

}  // namespace opconform::oracles
