#include "reports/export/python_tensor.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/core/text.hpp"

namespace opconform::reports {
namespace {

int lane_size(DType dtype) { return info(dtype).size / (is_complex(dtype) ? 2 : 1); }

uint64_t lane_bits(const Tensor& tensor, int64_t lane) {
  const auto size = static_cast<size_t>(lane_size(tensor.dtype()));
  uint64_t bits = 0;
  std::memcpy(&bits, &tensor.bytes()[static_cast<size_t>(lane) * size], size);
  return bits;
}

/// A NaN with a sign or a payload has no literal.
bool needs_bits(const Tensor& tensor) {
  if (is_integral(tensor.dtype())) return false;
  const uint64_t plain_nan = lane_bits(Tensor::scalar(tensor.dtype(), not_a_number), 0);
  for (int64_t lane = 0; lane < tensor.lanes(); ++lane) {
    if (std::isnan(tensor.real(lane)) &&
        (lane_bits(tensor, lane) != plain_nan || !numpy_has(tensor.dtype())))
      return true;
  }
  return false;
}

char numpy_kind(DType dtype) {
  if (!numpy_has(dtype)) return 'u';
  return dtype == DType::boolean ? 'b' : name(dtype)[0];
}

}  // namespace

bool numpy_has(DType dtype) {
  return is_integral(dtype) ? info(dtype).bits >= 8
                            : info(dtype).size >= 2 && dtype != DType::bfloat16;
}

std::string python_dtype(DType dtype) {
  if (dtype == DType::boolean) return "bool";
  return fmt::format("{}.{}", numpy_has(dtype) ? "np" : "ml_dtypes", name(dtype));
}

std::string python_tuple(const Shape& numbers) {
  return fmt::format("({}{})", fmt::join(numbers, ", "), numbers.size() == 1 ? "," : "");
}

std::string python_number(Number value, DType dtype) {
  if (std::isnan(value)) return "np.nan";
  if (std::isinf(value)) return value < 0 ? "-np.inf" : "np.inf";
  std::string text = to_text(value, dtype);
  if (is_integral(dtype)) return text;
  // Python reads a double first, and rounding twice can end on a neighbour.
  const double as_read = std::strtod(text.c_str(), nullptr);
  const std::string sure =
      nearest_value(dtype, as_read) == value ? text : to_text(value, DType::float64);
  return sure.find_first_of(".e") == std::string::npos ? sure + ".0" : sure;
}

std::string python_array(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const bool as_bits = needs_bits(tensor);
  std::vector<std::string> lanes;
  lanes.reserve(static_cast<size_t>(tensor.lanes()));
  for (int64_t lane = 0; lane < tensor.lanes(); ++lane) {
    lanes.push_back(as_bits ? fmt::format("{:#x}", lane_bits(tensor, lane))
                            : python_number(tensor.number(lane), dtype));
  }
  const std::string values = fmt::format("[{}]", fmt::join(lanes, ", "));
  if (tensor.rank() == 0 && !as_bits && !is_complex(dtype))
    return fmt::format("np.array({}, {})", lanes[0], python_dtype(dtype));
  const std::string flat =
      as_bits || is_complex(dtype)
          ? fmt::format("np.array({}, np.{}{}).view({})", values, as_bits ? "uint" : "float",
                        8 * lane_size(dtype), python_dtype(dtype))
          : fmt::format("np.array({}, {})", values, python_dtype(dtype));
  return tensor.rank() == 1 ? flat
                            : fmt::format("{}.reshape({})", flat, python_tuple(tensor.shape()));
}

std::string npy_file(const Tensor& tensor) {
  // Version 1.0: a magic text, the length of the header in two bytes, and the header, padded.
  constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
  constexpr size_t alignment = 64;
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}}}",
                                   numpy_kind(tensor.dtype()), info(tensor.dtype()).size,
                                   python_tuple(tensor.shape()));
  header.append(alignment - 1 - (magic.size() + 2 + header.size()) % alignment, ' ') += '\n';
  std::string file(magic);
  file += {static_cast<char>(header.size() & 0xFF), static_cast<char>(header.size() >> 8)};
  return file.append(header).append(reinterpret_cast<const char*>(tensor.bytes().data()),
                                    tensor.bytes().size());
}

}  // namespace opconform::reports
