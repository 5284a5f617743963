#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "framework/core/float_format.hpp"

namespace opconform {

/// Numbered as in ONNX and the backend ABI.
enum class DType : uint8_t {
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  uint16 = 4,
  int16 = 5,
  int32 = 6,
  int64 = 7,
  boolean = 9,
  float16 = 10,
  float64 = 11,
  uint32 = 12,
  uint64 = 13,
  complex64 = 14,
  complex128 = 15,
  bfloat16 = 16,
  float8_e4m3fn = 17,
  float8_e4m3fnuz = 18,
  float8_e5m2 = 19,
  float8_e5m2fnuz = 20,
  uint4 = 21,
  int4 = 22,
  float4_e2m1fn = 23,
  float8_e8m0fnu = 24,
  uint2 = 25,
  int2 = 26,
};

enum class Category : uint8_t { none, boolean, integer, floating, complex };

struct DTypeInfo {
  std::string_view name;
  Category category = Category::none;
  int size = 0;  ///< Bytes.
  Number lowest = 0;
  Number highest = 0;
  FloatFormat format{};  ///< Of a float, or of one part of a complex number.
  int bits = 8 * size;   ///< Fewer where an element takes only the low bits of its byte.
};

extern const std::array<DTypeInfo, 27> dtype_table;

inline const DTypeInfo& info(DType dtype) { return dtype_table[static_cast<size_t>(dtype)]; }
inline std::string_view name(DType dtype) { return info(dtype).name; }
inline bool is_float(DType dtype) { return info(dtype).category == Category::floating; }
inline bool is_complex(DType dtype) { return info(dtype).category == Category::complex; }
/// Bool counts, with the range 0 to 1.
inline bool is_integral(DType dtype) { return info(dtype).category <= Category::integer; }
inline bool is_dtype(int64_t number) {
  return number > 0 && number < std::ssize(dtype_table) &&
         dtype_table[static_cast<size_t>(number)].size > 0;
}

/// Takes the usual other spellings too (`Float32`, `f32`, `half`). Throws InputError.
DType dtype_named(std::string_view text);

/// The value of the dtype that is nearest to `x`; integers saturate.
Number nearest_value(DType dtype, Number x);

using DTypes = std::vector<DType>;
DTypes operator+(DTypes left, const DTypes& right);

/// Each list starts with the dtype in which a failure is easiest to read.
namespace dtypes {
DTypes floats();         ///< 16 bits and wider.
DTypes wide_integers();  ///< 32 and 64 bits.
DTypes integers();
DTypes numbers();   ///< Floats and integers.
DTypes movable();   ///< Numbers, bool and complex.
DTypes float8s();   ///< The four that have a sign.
DTypes sub_byte();  ///< Those of 4 and 2 bits, each element in a byte of its own.
DTypes all();
}  // namespace dtypes

}  // namespace opconform
