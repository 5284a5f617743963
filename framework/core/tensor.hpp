#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "framework/core/dtype.hpp"
#include "framework/core/minifloat.hpp"
#include "framework/core/shape.hpp"

namespace opconform {

__extension__ using Int128 = __int128;

struct TensorType {
  DType dtype = DType::float32;
  Shape shape;

  bool operator==(const TensorType&) const = default;
};

/// Row-major values whose dtype and rank are known at run time.
///
/// Values are read and written by *lane*: an element is one lane, or two if it is complex.
class Tensor {
 public:
  Tensor() : Tensor(DType::float32, {0}) {}
  /// All zeros.
  Tensor(DType dtype, Shape shape);
  Tensor(DType dtype, Shape shape, std::span<const std::byte> bytes);
  static Tensor scalar(DType dtype, Number value);
  static Tensor list(DType dtype, const std::vector<int64_t>& values);

  const TensorType& type() const { return type_; }
  DType dtype() const { return type_.dtype; }
  const Shape& shape() const { return type_.shape; }
  int rank() const { return static_cast<int>(type_.shape.size()); }
  int64_t size() const { return size_; }
  int64_t lanes() const { return is_complex(dtype()) ? 2 * size_ : size_; }

  std::span<std::byte> bytes() { return bytes_; }
  std::span<const std::byte> bytes() const { return bytes_; }
  std::span<const std::byte> element(int64_t index) const {
    const auto width = static_cast<size_t>(info(dtype()).size);
    return bytes().subspan(static_cast<size_t>(index) * width, width);
  }

  /// Exact, but for 64-bit integers.
  double real(int64_t lane) const {
    if (dtype() == DType::float32) return load<float>(lane);
    if (dtype() == DType::float16) return widen_float16(load<uint16_t>(lane));
    return dtype() == DType::float64 ? load<double>(lane) : other_real(lane);
  }
  /// For an integral dtype.
  Int128 integer(int64_t lane) const {
    if (dtype() == DType::int32) return load<int32_t>(lane);
    return dtype() == DType::int64 ? load<int64_t>(lane) : other_integer(lane);
  }
  /// Always exact.
  Number number(int64_t lane) const;
  /// `real` or `number`, by the type asked for.
  template <class Real>
  Real as(int64_t lane) const {
    if constexpr (sizeof(Real) > sizeof(double)) return number(lane);
    return real(lane);
  }
  std::vector<int64_t> integers() const;

  /// Stores the nearest value.
  void set(int64_t lane, Number value);
  /// For a float or complex dtype; rounds once.
  void set_real(int64_t lane, double value) {
    const int precision = info(dtype()).format.precision;
    if (precision == float32_format.precision) return store(lane, static_cast<float>(value));
    if (precision == float64_format.precision) return store(lane, value);
    set_minifloat(lane, value);
  }
  /// For an integral dtype; keeps the low bits.
  void set_integer(int64_t lane, Int128 value);
  /// Copies `count` elements from a tensor of the same dtype.
  void copy(int64_t index, const Tensor& source, int64_t source_index, int64_t count = 1);

  /// Equal in type and in every bit.
  bool operator==(const Tensor& other) const;

 private:
  template <class T>
  T load(int64_t lane) const {
    T value;
    std::memcpy(&value, bytes_.data() + static_cast<size_t>(lane) * sizeof(T), sizeof(T));
    return value;
  }
  template <class T>
  void store(int64_t lane, T value) {
    std::memcpy(bytes_.data() + static_cast<size_t>(lane) * sizeof(T), &value, sizeof(T));
  }
  Int128 other_integer(int64_t lane) const;
  void set_minifloat(int64_t lane, double value);
  double other_real(int64_t lane) const;

  TensorType type_;
  int64_t size_;
  std::vector<std::byte> bytes_;
};

}  // namespace opconform
