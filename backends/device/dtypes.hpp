#pragma once

#include <opconform/backend.hpp>

namespace opconform::device {

constexpr uint64_t floats = abi::dtype_set(OC_FLOAT16, OC_BFLOAT16, OC_FLOAT32, OC_FLOAT64);
constexpr uint64_t signed_integers = abi::dtype_set(OC_INT8, OC_INT16, OC_INT32, OC_INT64);
constexpr uint64_t integers =
    signed_integers | abi::dtype_set(OC_UINT8, OC_UINT16, OC_UINT32, OC_UINT64);
constexpr uint64_t numbers = floats | integers;
constexpr uint64_t truths = abi::dtype_set(OC_BOOL);
constexpr uint64_t numbers_and_bool = numbers | truths;
constexpr uint64_t indices = abi::dtype_set(OC_INT32, OC_INT64);

constexpr bool contains(uint64_t set, oc_dtype dtype) { return (set & OC_DTYPE_BIT(dtype)) != 0; }

inline int32_t width_of(oc_dtype dtype) {
  return static_cast<int32_t>(oc_describe_dtype(dtype).size);
}

}  // namespace opconform::device
