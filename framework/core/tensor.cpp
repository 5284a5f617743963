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

double Tensor::other_real(int64_t lane) const {
  if (dtype() == DType::bfloat16) return widen_bfloat16(load<uint16_t>(lane));
  if (dtype() == DType::uint64) return static_cast<double>(load<uint64_t>(lane));
  if (is_integral(dtype())) return static_cast<double>(static_cast<int64_t>(integer(lane)));
  if (dtype() == DType::complex64) return load<float>(lane);
  if (dtype() == DType::complex128) return load<double>(lane);
  return decode_minifloat(dtype(), load<uint8_t>(lane));
}

Int128 Tensor::other_integer(int64_t lane) const {
  switch (dtype()) {
    case DType::int8:
      return load<int8_t>(lane);
    case DType::int16:
      return load<int16_t>(lane);
    case DType::uint16:
      return load<uint16_t>(lane);
    case DType::uint32:
      return load<uint32_t>(lane);
    case DType::uint64:
      return load<uint64_t>(lane);
    case DType::uint4:
      return load<uint8_t>(lane) & 0xF;
    case DType::int4:
      return static_cast<int8_t>(load<uint8_t>(lane) << 4) >> 4;
    case DType::uint2:
      return load<uint8_t>(lane) & 0x3;
    case DType::int2:
      return static_cast<int8_t>(load<uint8_t>(lane) << 6) >> 6;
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

void Tensor::set_minifloat(int64_t lane, double value) {
  if (dtype() == DType::float16) return store(lane, narrow_to_16_bits<float16_format>(value));
  if (dtype() == DType::bfloat16) return store(lane, narrow_to_16_bits<bfloat16_format>(value));
  set_integer(lane, encode_minifloat(dtype(), info(dtype()).format.nearest(value)));
}

void Tensor::set_integer(int64_t lane, Int128 value) {
  switch (info(dtype()).size) {
    case 1:
      return store(lane, static_cast<uint8_t>(value & ((1 << info(dtype()).bits) - 1)));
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
  // Most copies are of one element, for which a call to memmove costs more than the move.
  if (count == 1 && width == 4) return store(index, source.load<uint32_t>(source_index));
  if (count == 1 && width == 8) return store(index, source.load<uint64_t>(source_index));
  if (count == 1 && width == 2) return store(index, source.load<uint16_t>(source_index));
  if (count == 1 && width == 1) return store(index, source.load<uint8_t>(source_index));
  if (count == 0) return;
  std::memmove(bytes_.data() + index * width, source.bytes_.data() + source_index * width,
               static_cast<size_t>(count * width));
}

bool Tensor::operator==(const Tensor& other) const {
  return type_ == other.type_ &&
         (bytes_.empty() || std::memcmp(bytes_.data(), other.bytes_.data(), bytes_.size()) == 0);
}

}  // namespace opconform
