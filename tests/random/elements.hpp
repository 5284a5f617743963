// Reading, rounding and writing the backend's elements.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <opconform/backend.hpp>
#include <vector>

namespace random_backend {

/// Calls `work` with a zero of the dtype's C++ type.
template <class Work>
auto with_float_type(oc_dtype dtype, Work work) {
  if (dtype == OC_FLOAT16) return work(Eigen::half(0));
  if (dtype == OC_BFLOAT16) return work(Eigen::bfloat16(0));
  return dtype == OC_FLOAT32 ? work(0.0F) : work(0.0);
}

inline bool is_float(oc_dtype dtype) {
  return dtype == OC_FLOAT16 || dtype == OC_BFLOAT16 || dtype == OC_FLOAT32 || dtype == OC_FLOAT64;
}

template <class T>
T nearest(double value) {
  if constexpr (sizeof(T) == 2) return T(static_cast<float>(value));
  return static_cast<T>(value);
}

/// The next value of the type toward minus infinity.
template <class T>
T step_down(T value) {
  if constexpr (sizeof(T) == 2) {
    const auto bits = Eigen::numext::bit_cast<uint16_t>(value);
    const int lower = bits == 0 ? 0x8001 : bits >= 0x8000 ? bits + 1 : bits - 1;
    return Eigen::numext::bit_cast<T>(static_cast<uint16_t>(lower));
  } else {
    return std::nextafter(value, -std::numeric_limits<T>::infinity());
  }
}

template <class T>
T toward_zero(double value) {
  const T rounded = nearest<T>(value);
  if (!(std::abs(static_cast<double>(rounded)) > std::abs(value))) return rounded;
  return value > 0 ? step_down(rounded) : -step_down(T(-rounded));
}

inline std::vector<double> read_reals(const oc_tensor& tensor) {
  return with_float_type(tensor.dtype, [&]<class T>(T) {
    const auto values = opconform::abi::values<T>(tensor);
    std::vector<double> reals(values.size());
    std::ranges::transform(values, reals.begin(), [](T x) { return static_cast<double>(x); });
    return reals;
  });
}

/// Makes the output that the call expects, with `value(i)` rounded to nearest in each element.
inline void write_reals(const opconform::abi::Call& call, auto value) {
  const oc_tensor& wanted = call.expected();
  with_float_type(wanted.dtype, [&]<class T>(T) {
    T* output = call.output<T>(wanted.dtype, opconform::abi::shape(wanted));
    for (int64_t i = 0; i < wanted.elements; ++i)
      output[i] = nearest<T>(value(static_cast<size_t>(i)));
  });
}

/// As `write_reals`, for any dtype.
inline void write_integers(const opconform::abi::Call& call, auto value, int index = 0) {
  const oc_tensor& wanted = call.expected(index);
  if (is_float(wanted.dtype)) {
    return write_reals(call, [&](size_t i) { return static_cast<double>(value(i)); });
  }
  const auto write = [&]<class T>(T) {
    T* output = call.output<T>(wanted.dtype, opconform::abi::shape(wanted), index);
    for (int64_t i = 0; i < wanted.elements; ++i)
      output[i] = static_cast<T>(value(static_cast<size_t>(i)));
  };
  const size_t size = oc_describe_dtype(wanted.dtype).size;
  if (size == 1) return write(uint8_t{});
  if (size == 2) return write(uint16_t{});
  size == 4 ? write(uint32_t{}) : write(uint64_t{});
}

}  // namespace random_backend
