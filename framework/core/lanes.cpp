#include "framework/core/lanes.hpp"

#include "framework/core/vectorised.hpp"

namespace opconform {
namespace {

template <class Stored>
void store_as(Tensor& tensor, int64_t first, std::span<const double> values, auto convert) {
  vectorised([=, target = tensor.bytes().data() + static_cast<size_t>(first) * sizeof(Stored)] {
    for (size_t i = 0; i < values.size(); ++i) {
      const auto stored = static_cast<Stored>(convert(values[i]));
      std::memcpy(target + i * sizeof stored, &stored, sizeof stored);
    }
  });
}

template <class Stored, class Through = Stored>
void store_as(Tensor& tensor, int64_t first, std::span<const double> values) {
  store_as<Stored>(tensor, first, values, [](double value) { return static_cast<Through>(value); });
}

template <class Stored, class Value>
void load_as(const Tensor& tensor, int64_t first, std::span<Value> values, auto convert) {
  vectorised([=, source = tensor.bytes().data() + static_cast<size_t>(first) * sizeof(Stored)] {
    for (size_t i = 0; i < values.size(); ++i) {
      Stored stored;
      std::memcpy(&stored, source + i * sizeof stored, sizeof stored);
      values[i] = convert(stored);
    }
  });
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
                               [](uint32_t bits) { return widen_float16(bits); });
    case bfloat16:
      return load_as<uint16_t>(tensor, first, values,
                               [](uint32_t bits) { return widen_bfloat16(bits); });
    case int8:
      return load_as<int8_t>(tensor, first, values);
    case uint8:
      return load_as<uint8_t>(tensor, first, values);
    case int32:
      return load_as<int32_t>(tensor, first, values);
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
      return store_as<uint16_t>(tensor, first, values,
                                [](double x) { return narrow_to_16_bits<float16_format>(x); });
    case bfloat16:
      return store_as<uint16_t>(tensor, first, values,
                                [](double x) { return narrow_to_16_bits<bfloat16_format>(x); });
    case boolean:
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
