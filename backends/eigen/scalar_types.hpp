// From a run-time dtype to Eigen's scalar type.
#pragma once

#include <Eigen/Core>
#include <complex>
#include <opconform/backend.hpp>

namespace opconform::eigen {

template <class T>
inline constexpr oc_dtype dtype_of = OC_NO_DTYPE;
// clang-format off
template <> inline constexpr oc_dtype dtype_of<bool> = OC_BOOL;
template <> inline constexpr oc_dtype dtype_of<int8_t> = OC_INT8;
template <> inline constexpr oc_dtype dtype_of<int16_t> = OC_INT16;
template <> inline constexpr oc_dtype dtype_of<int32_t> = OC_INT32;
template <> inline constexpr oc_dtype dtype_of<int64_t> = OC_INT64;
template <> inline constexpr oc_dtype dtype_of<uint8_t> = OC_UINT8;
template <> inline constexpr oc_dtype dtype_of<uint16_t> = OC_UINT16;
template <> inline constexpr oc_dtype dtype_of<uint32_t> = OC_UINT32;
template <> inline constexpr oc_dtype dtype_of<uint64_t> = OC_UINT64;
template <> inline constexpr oc_dtype dtype_of<Eigen::half> = OC_FLOAT16;
template <> inline constexpr oc_dtype dtype_of<Eigen::bfloat16> = OC_BFLOAT16;
template <> inline constexpr oc_dtype dtype_of<float> = OC_FLOAT32;
template <> inline constexpr oc_dtype dtype_of<double> = OC_FLOAT64;
// clang-format on

/// The scalar types that a kernel is compiled for.
template <class... Ts>
struct Types {
  template <class... More>
  using With = Types<Ts..., More...>;

  static constexpr uint64_t dtypes = abi::dtype_set(dtype_of<Ts>...);

  /// Calls `kernel(T{})` with the type of `dtype`.
  static void dispatch(oc_dtype dtype, const auto& kernel) {
    if (!((dtype == dtype_of<Ts> && (kernel(Ts{}), true)) || ...)) {
      throw abi::Unsupported(std::string("no kernel for ") + oc_describe_dtype(dtype).name);
    }
  }
};

using WideFloats = Types<float, double>;
using Floats = WideFloats::With<Eigen::half, Eigen::bfloat16>;
using Numbers =
    Floats::With<int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t>;
using Reals = Numbers::With<bool>;

/// Moving an element needs only its width. Where Eigen has a packet of that width, the type is one
/// that uses it.
void dispatch_width(oc_dtype dtype, const auto& kernel) {
  switch (oc_describe_dtype(dtype).size) {
    case 1:
      return kernel(uint8_t{});
    case 2:
      return kernel(uint16_t{});
    case 4:
      return kernel(float{});
    case 8:
      return kernel(double{});
    default:
      return kernel(std::complex<double>{});
  }
}

}  // namespace opconform::eigen
