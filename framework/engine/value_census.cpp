#include "framework/engine/value_census.hpp"

#include <algorithm>

#include "framework/core/condition.hpp"
#include "framework/core/vectorised.hpp"

namespace opconform::engine {
namespace {

constexpr uint64_t bit_of(std::string_view word) {
  return uint64_t{1} << (std::ranges::find(value_classes, word) - value_classes.begin());
}

constexpr uint64_t normal_bit = bit_of("normal");
constexpr uint64_t zero_bit = bit_of("zero");

uint64_t class_of(const Tensor& tensor, int64_t lane) {
  return bit_of(value_class(tensor.real(lane), tensor.dtype()));
}

template <class Bits>
Bits lane_bits(const Tensor& tensor, int64_t lane) {
  Bits bits;
  std::memcpy(&bits, tensor.bytes().data() + static_cast<size_t>(lane) * sizeof bits, sizeof bits);
  return bits;
}

/// For floats in IEEE's layout, and for integers, which have no class but zero and normal.
template <class Bits>
uint64_t scan(const Tensor& tensor) {
  const bool whole = is_integral(tensor.dtype());
  const auto sign = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));
  const auto least_normal =
      static_cast<Bits>(whole ? 1 : Bits{1} << (info(tensor.dtype()).format.precision - 1));
  const auto magnitude_mask = static_cast<Bits>(whole ? ~Bits{0} : sign - 1);
  const auto normals = static_cast<Bits>(whole ? ~Bits{0} : sign - 2 * least_normal);
  uint64_t classes = 0;
  // Runs with nothing odd in them, which are most, take no branch.
  constexpr int64_t run = 256;
  for (int64_t first = 0, lanes = tensor.lanes(); first < lanes; first += run) {
    const int64_t end = std::min(first + run, lanes);
    Bits any_zero = 0;
    Bits any_normal = 0;
    Bits any_odd = 0;
    for (int64_t lane = first; lane < end; ++lane) {
      const auto bits = lane_bits<Bits>(tensor, lane);
      const Bits is_normal = static_cast<Bits>((bits & magnitude_mask) - least_normal) < normals;
      const Bits is_zero = bits == 0;
      any_zero |= is_zero;
      any_normal |= is_normal;
      any_odd |= is_normal ^ is_zero ^ 1;
    }
    classes |= (any_zero ? zero_bit : 0) | (any_normal ? normal_bit : 0);
    for (int64_t lane = first; any_odd && lane < end; ++lane) {
      const auto bits = lane_bits<Bits>(tensor, lane);
      const auto magnitude = static_cast<Bits>(bits & magnitude_mask);
      constexpr std::array odd{bit_of("-0.0"), bit_of("subnormal"), bit_of("inf"), bit_of("-inf"),
                               bit_of("nan")};
      if (bits == sign) classes |= odd[0];
      if (magnitude != 0 && magnitude < least_normal) classes |= odd[1];
      if (magnitude == sign - least_normal) classes |= odd[bits == magnitude ? 2 : 3];
      if (magnitude > sign - least_normal) classes |= odd[4];
    }
    if (whole && classes == (zero_bit | normal_bit)) break;
  }
  return classes;
}

/// The floats of 8 bits and fewer each have a layout of their own.
uint64_t scan_small_floats(const Tensor& tensor) {
  std::array<bool, 256> seen{};
  uint64_t classes = 0;
  for (int64_t lane = 0; lane < tensor.size(); ++lane) {
    bool& known = seen[lane_bits<uint8_t>(tensor, lane)];
    if (!known) classes |= class_of(tensor, lane);
    known = true;
  }
  return classes;
}

}  // namespace

uint64_t possible_value_classes(DType dtype) {
  if (is_integral(dtype)) return normal_bit | zero_bit;
  if (info(dtype).size > 1) return (uint64_t{1} << value_classes.size()) - 1;
  Tensor all(dtype, {int64_t{1} << info(dtype).bits});
  for (size_t pattern = 0; pattern < all.bytes().size(); ++pattern)
    all.bytes()[pattern] = static_cast<std::byte>(pattern);
  return scan_small_floats(all);
}

uint64_t value_classes_in(const Tensor& tensor) {
  const int width = info(tensor.dtype()).size / (is_complex(tensor.dtype()) ? 2 : 1);
  if (width == 1 && !is_integral(tensor.dtype())) return scan_small_floats(tensor);
  return vectorised([&] {
    switch (width) {
      case 1:
        return scan<uint8_t>(tensor);
      case 2:
        return scan<uint16_t>(tensor);
      case 4:
        return scan<uint32_t>(tensor);
      default:
        return scan<uint64_t>(tensor);
    }
  });
}

}  // namespace opconform::engine
