#include "framework/core/dtype.hpp"

#include "framework/core/minifloat.hpp"
#include "framework/core/names.hpp"

namespace opconform {
namespace {

template <class T>
constexpr DTypeInfo integer(std::string_view name) {
  return {name, Category::integer, sizeof(T), std::numeric_limits<T>::min(),
          std::numeric_limits<T>::max()};
}

constexpr DTypeInfo sub_byte_integer(std::string_view name, int bits, int lowest) {
  return {name, Category::integer, 1, Number(lowest), Number(lowest + (1 << bits) - 1), {}, bits};
}

constexpr DTypeInfo floating(std::string_view name, int size, FloatFormat format,
                             Category category = Category::floating) {
  return {name, category, size, -format.max, format.max, format};
}

}  // namespace

constinit const std::array<DTypeInfo, 27> dtype_table{
    DTypeInfo{},
    floating("float32", 4, float32_format),
    integer<uint8_t>("uint8"),
    integer<int8_t>("int8"),
    integer<uint16_t>("uint16"),
    integer<int16_t>("int16"),
    integer<int32_t>("int32"),
    integer<int64_t>("int64"),
    DTypeInfo{},
    DTypeInfo{"bool", Category::boolean, 1, 0, 1},
    floating("float16", 2, float16_format),
    floating("float64", 8, float64_format),
    integer<uint32_t>("uint32"),
    integer<uint64_t>("uint64"),
    floating("complex64", 8, float32_format, Category::complex),
    floating("complex128", 16, float64_format, Category::complex),
    floating("bfloat16", 2, bfloat16_format),
    floating("float8_e4m3fn", 1, {4, 0x1p-3, 0x1p-6, 448}),
    floating("float8_e4m3fnuz", 1, {4, 0x1p-3, 0x1p-7, 240}),
    floating("float8_e5m2", 1, {3, 0x1p-2, 0x1p-14, 57344}),
    floating("float8_e5m2fnuz", 1, {3, 0x1p-2, 0x1p-15, 57344}),
    sub_byte_integer("uint4", 4, 0),
    sub_byte_integer("int4", 4, -8),
    DTypeInfo{"float4_e2m1fn", Category::floating, 1, -6, 6, {2, 0x1p-1, 1, 6}, 4},
    DTypeInfo{
        "float8_e8m0fnu", Category::floating, 1, 0x1p-127, 0x1p127, {1, 1, 0x1p-127, 0x1p127}},
    sub_byte_integer("uint2", 2, 0),
    sub_byte_integer("int2", 2, -2),
};

DType dtype_named(std::string_view text) {
  using enum DType;
  for (const DType dtype : dtypes::all()) {
    if (name(dtype) == text) return dtype;
  }
  static constexpr auto other_spellings =
      std::to_array<std::pair<std::string_view, DType>>({{"f16", float16},
                                                         {"fp16", float16},
                                                         {"half", float16},
                                                         {"bf16", bfloat16},
                                                         {"f32", float32},
                                                         {"fp32", float32},
                                                         {"float", float32},
                                                         {"f64", float64},
                                                         {"fp64", float64},
                                                         {"double", float64},
                                                         {"i8", int8},
                                                         {"i16", int16},
                                                         {"i32", int32},
                                                         {"i64", int64},
                                                         {"u8", uint8},
                                                         {"u16", uint16},
                                                         {"u32", uint32},
                                                         {"u64", uint64},
                                                         {"boolean", boolean}});
  for (const auto& [spelling, dtype] : other_spellings) {
    if (same_name(spelling, text)) return dtype;
  }
  std::vector<std::string> known;
  for (const DType dtype : dtypes::all()) {
    if (same_name(name(dtype), text)) return dtype;
    known.emplace_back(name(dtype));
  }
  reject_name("dtype", text, known);
}

Number nearest_value(DType dtype, Number x) {
  const DTypeInfo& type = info(dtype);
  if (is_integral(dtype)) {
    return std::isnan(x) ? 0 : std::clamp(std::rint(x), type.lowest, type.highest) + 0;
  }
  const double rounded = type.format.nearest(x);
  return type.size == 1 ? decode_minifloat(dtype, encode_minifloat(dtype, rounded)) : rounded;
}

DTypes operator+(DTypes left, const DTypes& right) {
  for (const DType dtype : right) left.push_back(dtype);
  return left;
}

namespace dtypes {
using enum DType;

DTypes floats() { return {float32, float64, float16, bfloat16}; }
DTypes wide_integers() { return {int32, int64, uint32, uint64}; }
DTypes integers() { return wide_integers() + DTypes{int8, int16, uint8, uint16}; }
DTypes numbers() { return floats() + integers(); }
DTypes movable() { return numbers() + DTypes{boolean, complex64, complex128}; }
DTypes float8s() { return {float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz}; }
DTypes sub_byte() { return {int4, uint4, float4_e2m1fn, int2, uint2}; }
DTypes all() { return movable() + float8s() + DTypes{float8_e8m0fnu} + sub_byte(); }

}  // namespace dtypes
}  // namespace opconform
