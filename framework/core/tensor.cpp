#include "framework/core/tensor.hpp"

#include "framework/core/minifloat.hpp"

namespace opconform {

Tensor::Tensor(DType dtype, Shape shape)
    : type_{dtype, std::move(shape)},
      size_(element_count(type_.shape)),
      bytes_(static_cast<size_t>(size_ * info(dtype).size)) {}

Tensor::Tensor(DType dtype, Shape shape, std::span<const std::byte> bytes)
    : type_{dtype, std::move(shape)},
      size_(element_count(type_.shape)),
      bytes_(bytes.begin(), bytes.end()) {}

Tensor Tensor::scalar(DType dtype, Number value) {
  Tensor tensor(dtype, {});
  tensor.set(0, value);
  return tensor;
}

Tensor Tensor::list(DType dtype, const std::vector<int64_t>& values) {
  Tensor tensor(dtype, {std::ssize(values)});
  int64_t lane = 0;
  for (const int64_t value : values) tensor.set_integer(lane++, value);
  return tensor;
}

template <class T>
void Tensor::store(int64_t lane, T value) {
  std::memcpy(bytes_.data() + static_cast<size_t>(lane) * sizeof(T), &value, sizeof(T));
}

double Tensor::other_real(int64_t lane) const {
  if (dtype() == DType::uint64) return static_cast<double>(load<uint64_t>(lane));
  if (is_integral(dtype())) return static_cast<double>(static_cast<int64_t>(integer(lane)));
  if (dtype() == DType::complex64) return load<float>(lane);
  if (dtype() == DType::complex128) return load<double>(lane);
  return decode_minifloat(dtype(),
                          info(dtype()).size == 2 ? load<uint16_t>(lane) : load<uint8_t>(lane));
}

Int128 Tensor::integer(int64_t lane) const {
  switch (dtype()) {
    case DType::int8:
      return load<int8_t>(lane);
    case DType::int16:
      return load<int16_t>(lane);
    case DType::int32:
      return load<int32_t>(lane);
    case DType::int64:
      return load<int64_t>(lane);
    case DType::uint16:
      return load<uint16_t>(lane);
    case DType::uint32:
      return load<uint32_t>(lane);
    case DType::uint64:
      return load<uint64_t>(lane);
    default:
      return load<uint8_t>(lane);
  }
}

Number Tensor::number(int64_t lane) const {
  if (dtype() == DType::int64) return static_cast<Number>(load<int64_t>(lane));
  if (dtype() == DType::uint64) return static_cast<Number>(load<uint64_t>(lane));
  return real(lane);
}

std::vector<int64_t> Tensor::integers() const {
  std::vector<int64_t> values(static_cast<size_t>(size_));
  int64_t lane = 0;
  for (int64_t& value : values) value = static_cast<int64_t>(integer(lane++));
  return values;
}

void Tensor::set(int64_t lane, Number value) {
  const Number nearest = nearest_value(dtype(), value);
  if (!is_integral(dtype())) {
    set_real(lane, static_cast<double>(nearest));
  } else if (nearest < 0) {
    set_integer(lane, static_cast<int64_t>(nearest));
  } else {
    set_integer(lane, static_cast<uint64_t>(nearest));
  }
}

void Tensor::set_real(int64_t lane, double value) {
  const DTypeInfo& type = info(dtype());
  if (type.format.precision == float32_format.precision) {
    store(lane, static_cast<float>(value));
  } else if (type.format.precision == float64_format.precision) {
    store(lane, value);
  } else {
    set_integer(lane, encode_minifloat(dtype(), type.format.nearest(value)));
  }
}

void Tensor::set_integer(int64_t lane, Int128 value) {
  switch (info(dtype()).size) {
    case 1:
      return store(lane, static_cast<uint8_t>(value));
    case 2:
      return store(lane, static_cast<uint16_t>(value));
    case 4:
      return store(lane, static_cast<uint32_t>(value));
    default:
      return store(lane, static_cast<uint64_t>(value));
  }
}

void Tensor::copy(int64_t index, const Tensor& source, int64_t source_index, int64_t count) {
  const int64_t width = info(dtype()).size;
  if (count == 0) return;
  std::memmove(bytes_.data() + index * width, source.bytes_.data() + source_index * width,
               static_cast<size_t>(count * width));
}

bool Tensor::operator==(const Tensor& other) const {
  return type_ == other.type_ &&
         (bytes_.empty() || std::memcmp(bytes_.data(), other.bytes_.data(), bytes_.size()) == 0);
}

}  // namespace opconform
