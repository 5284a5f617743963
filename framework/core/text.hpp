// Values as people read and type them.
#pragma once

#include <optional>
#include <string>

#include "framework/core/case.hpp"

namespace opconform {

/// Short, and reads back as the same value of `dtype`; "nan", "inf", "-inf" and "-0.0" included.
std::string to_text(Number value, DType dtype);
/// "float32[2,3]".
std::string to_text(const TensorType& type);
std::string to_text(const Value& value);

/// One element; a complex one as "1+2i".
std::string element_text(const Tensor& tensor, int64_t index);
/// One lane and its bits, as "2 (0x40000000)"; an integer without the bits.
std::string lane_text(const Tensor& tensor, int64_t lane);
/// "[1, 2, 3]", cut short in the middle if long.
std::string values_text(const Tensor& tensor);

/// A whole text that is a decimal number, "nan" or an infinity. Integers of 64 bits stay exact.
std::optional<Number> parse_number(std::string_view text);

}  // namespace opconform
