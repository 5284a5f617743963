#include "generators/shrink/simplicity.hpp"

#include <fmt/format.h>
#include <rapidcheck/Seq.h>
#include <rapidcheck/seq/Operations.h>
#include <rapidcheck/shrink/Shrink.h>

#include "framework/core/text.hpp"

namespace opconform::generators {
namespace {

double with_digits(Number value, int digits) {
  const auto text = fmt::format("{:.{}e}", static_cast<double>(value), digits - 1);
  return static_cast<double>(parse_number(text).value_or(value));
}

}  // namespace

double awkwardness(Number value) {
  if (!std::isfinite(value)) return 4096;
  const double sign = std::signbit(value) ? 0.5 : 0;
  if (value == 0) return 8 * sign;
  const double magnitude = std::abs(std::log2(std::abs(static_cast<double>(value))));
  if (value == std::trunc(value) && magnitude <= 64) return 1 + sign + magnitude;
  // As many digits as a float32 would need, or else all of them.
  int digits = 1;
  while (digits < 9 &&
         static_cast<float>(with_digits(value, digits)) != static_cast<float>(value)) {
    ++digits;
  }
  return 8 + sign + magnitude + 4 * digits;
}

std::vector<Number> simpler_numbers(Number value) {
  std::vector<Number> numbers{0, 1, 2, -1, 3, -2, 0.5};
  if (std::isfinite(value) && value != 0) {
    const int exponent = std::ilogb(value);
    const Number unit = std::copysign(Number{1}, value);
    numbers.insert(numbers.end(), {-value, std::trunc(value), std::ldexp(unit, exponent)});
    for (int digits = 1; digits <= 6; ++digits) numbers.push_back(with_digits(value, digits));
    rc::seq::forEach(rc::shrink::towards(exponent, 0), [&](int nearer) {
      numbers.push_back(std::ldexp(value, nearer - exponent));
      numbers.push_back(std::ldexp(unit, nearer));
    });
    if (value == std::trunc(value) && exponent < 62) {
      rc::seq::forEach(rc::shrink::towards(static_cast<int64_t>(value), int64_t{0}),
                       [&](int64_t nearer) { numbers.push_back(static_cast<Number>(nearer)); });
    }
  }
  std::vector<std::pair<double, Number>> ranked;
  const double limit = awkwardness(value);
  for (const Number number : numbers) {
    if (const double cost = awkwardness(number); cost < limit) ranked.emplace_back(cost, number);
  }
  std::ranges::sort(ranked);
  numbers.clear();
  for (const auto& entry : ranked) {
    if (numbers.empty() || numbers.back() != entry.second) numbers.push_back(entry.second);
  }
  return numbers;
}

Size size_of(const Drawn& drawn, const std::vector<TensorType>& outputs) {
  Size size;
  const auto count = [&](const Shape& shape) {
    size.elements += element_count(shape);
    size.rank += std::ssize(shape);
    size.long_axes += std::ssize(shape) - std::ranges::count(shape, 1);
  };
  const auto data = drawn.call.data_inputs();
  for (const Input* input : data) count(input->tensor.shape());
  for (const TensorType& output : outputs) {
    if (data.empty()) count(output.shape);
    size.output_elements += element_count(output.shape);
  }
  for (const Choice& choice : drawn.choices) {
    const bool simplest = choice.value == choice.simplest && !std::signbit(choice.value);
    if (!simplest) size.parameters += 1 + awkwardness(choice.value);
  }
  return size;
}

}  // namespace opconform::generators
