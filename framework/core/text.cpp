#include "framework/core/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace opconform {
namespace {

template <class T>
std::optional<Number> parse_as(std::string_view text) {
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(last - text.size(), last, value);
  if (error != std::errc() || end != last) return std::nullopt;
  return static_cast<Number>(value);
}

struct ValueText {
  std::string operator()(int64_t number) const { return fmt::to_string(number); }
  std::string operator()(double number) const { return to_text(number, DType::float64); }
  std::string operator()(const std::string& text) const { return text; }
  template <class T>
  std::string operator()(const std::vector<T>& list) const {
    std::string text;
    for (const T item : list) text += (text.empty() ? "" : ", ") + (*this)(item);
    return "[" + text + "]";
  }
};

}  // namespace

std::string to_text(Number value, DType dtype) {
  if (is_integral(dtype)) {
    return value < 0 ? fmt::to_string(static_cast<int64_t>(value))
                     : fmt::to_string(static_cast<uint64_t>(value));
  }
  if (std::isnan(value)) return "nan";
  if (value == 0 && std::signbit(value)) return "-0.0";
  const bool wide = info(dtype).format.precision > float32_format.precision;
  return wide ? fmt::to_string(static_cast<double>(value))
              : fmt::to_string(static_cast<float>(value));
}

std::string to_text(const TensorType& type) {
  return fmt::format("{}{}", name(type.dtype), to_text(type.shape));
}

std::string to_text(const Value& value) { return std::visit(ValueText{}, value); }

std::string element_text(const Tensor& tensor, int64_t index) {
  const auto lane = [&](int64_t place) { return to_text(tensor.number(place), tensor.dtype()); };
  if (!is_complex(tensor.dtype())) return lane(index);
  const std::string imaginary = lane(2 * index + 1);
  return fmt::format("{}{}{}i", lane(2 * index), imaginary.starts_with('-') ? "" : "+", imaginary);
}

std::string lane_text(const Tensor& tensor, int64_t lane) {
  std::string text = to_text(tensor.number(lane), tensor.dtype());
  if (is_integral(tensor.dtype())) return text;
  const size_t width = tensor.bytes().size() / static_cast<size_t>(tensor.lanes());
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.bytes().data() + static_cast<size_t>(lane) * width, width);
  return fmt::format("{} (0x{:0{}x})", text, bits, 2 * width);
}

std::string values_text(const Tensor& tensor) {
  constexpr int64_t longest = 20;
  constexpr int64_t each_end = 4;
  std::vector<std::string> parts;
  for (int64_t i = 0; i < tensor.size(); ++i) {
    if (tensor.size() > longest && i == each_end) {
      parts.emplace_back("...");
      i = tensor.size() - each_end;
    }
    parts.push_back(element_text(tensor, i));
  }
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto whole = parse_as<uint64_t>(text)) return whole;
  if (const auto whole = parse_as<int64_t>(text); whole && *whole != 0) return whole;
  return parse_as<double>(text);
}

}  // namespace opconform
