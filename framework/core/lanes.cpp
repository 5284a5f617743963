#include "framework/core/lanes.hpp"

#include "framework/core/minifloat.hpp"

namespace opconform {
namespace {

template <class Stored, class Through = Stored>
void store_as(Tensor& tensor, int64_t first, std::span<const double> values) {
  std::byte* target = tensor.bytes().data() + static_cast<size_t>(first) * sizeof(Stored);
  for (const double value : values) {
    const auto stored = static_cast<Stored>(static_cast<Through>(value));
    std::memcpy(target, &stored, sizeof stored);
    target += sizeof stored;
  }
}

/// A normal value is rounded on its bits: a carry out of the fraction raises the exponent.
template <const FloatFormat& format>
void store_16_bit_floats(Tensor& tensor, int64_t first, std::span<const double> values) {
  constexpr int dropped = 53 - format.precision;
  constexpr uint64_t offset = std::bit_cast<uint64_t>(format.min_normal) - (uint64_t{1} << 52);
  std::byte* const lanes = tensor.bytes().data();
  for (const double value : values) {
    const double magnitude = std::abs(value);
    if (magnitude >= format.min_normal && magnitude <= format.max) {
      const uint64_t bits = std::bit_cast<uint64_t>(magnitude) - offset;
      const uint64_t to_even = (uint64_t{1} << (dropped - 1)) - 1 + (bits >> dropped & 1);
      const auto stored = static_cast<uint16_t>((bits + to_even) >> dropped |
                                                std::bit_cast<uint64_t>(value) >> 63 << 15);
      std::memcpy(lanes + 2 * first, &stored, sizeof stored);
    } else {
      tensor.set_real(first, value);
    }
    ++first;
  }
}

template <class Stored, class Value>
void load_as(const Tensor& tensor, int64_t first, std::span<Value> values, auto convert) {
  const std::byte* source = tensor.bytes().data() + static_cast<size_t>(first) * sizeof(Stored);
  for (Value& value : values) {
    Stored stored;
    std::memcpy(&stored, source, sizeof stored);
    value = convert(stored);
    source += sizeof stored;
  }
}

template <class Stored, class Value>
void load_as(const Tensor& tensor, int64_t first, std::span<Value> values) {
  load_as<Stored>(tensor, first, values, [](Stored stored) { return static_cast<Value>(stored); });
}

}  // namespace

void load_lanes(const Tensor& tensor, int64_t first, std::span<double> values) {
  switch (tensor.dtype()) {
    using enum DType;
    case float32:
    case complex64:
      return load_as<float>(tensor, first, values);
    case float64:
    case complex128:
      return load_as<double>(tensor, first, values);
    case float16:
      return load_as<uint16_t>(tensor, first, values,
                               [table = float16_values()](uint16_t bits) { return table[bits]; });
    case bfloat16:
      return load_as<uint16_t>(tensor, first, values,
                               [](uint32_t bits) { return std::bit_cast<float>(bits << 16); });
    default:
      for (double& value : values) value = tensor.real(first++);
  }
}

void load_lanes(const Tensor& tensor, int64_t first, std::span<Int128> values) {
  switch (tensor.dtype()) {
    using enum DType;
    case int8:
      return load_as<int8_t>(tensor, first, values);
    case boolean:
    case uint8:
      return load_as<uint8_t>(tensor, first, values);
    case int16:
      return load_as<int16_t>(tensor, first, values);
    case uint16:
      return load_as<uint16_t>(tensor, first, values);
    case int32:
      return load_as<int32_t>(tensor, first, values);
    case uint32:
      return load_as<uint32_t>(tensor, first, values);
    case int64:
      return load_as<int64_t>(tensor, first, values);
    case uint64:
      return load_as<uint64_t>(tensor, first, values);
    default:
      for (Int128& value : values) value = tensor.integer(first++);
  }
}

void store_lanes(Tensor& tensor, int64_t first, std::span<const double> values) {
  switch (tensor.dtype()) {
    using enum DType;
    case float32:
    case complex64:
      return store_as<float>(tensor, first, values);
    case float64:
    case complex128:
      return store_as<double>(tensor, first, values);
    case float16:
      return store_16_bit_floats<float16_format>(tensor, first, values);
    case bfloat16:
      return store_16_bit_floats<bfloat16_format>(tensor, first, values);
    case int8:
    case uint8:
      return store_as<int8_t, int64_t>(tensor, first, values);
    case int16:
    case uint16:
      return store_as<int16_t, int64_t>(tensor, first, values);
    case int32:
    case uint32:
      return store_as<int32_t, int64_t>(tensor, first, values);
    case int64:
    case uint64:
      return store_as<int64_t>(tensor, first, values);
    default:
      for (const double value : values) {
        is_integral(tensor.dtype()) ? tensor.set_integer(first++, static_cast<int64_t>(value))
                                    : tensor.set_real(first++, value);
      }
  }
}

}  // namespace opconform
