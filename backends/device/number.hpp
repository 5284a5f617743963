#pragma once

#include <variant>

#include "kernels.hpp"

namespace opconform::device {

/// A host value in the form of a program's Number.
class Number {
 public:
  /// For integer arithmetic, `value` is truncated and must fit 64 bits, signed or not.
  Number(long double value, Arithmetic arithmetic) {
    if (arithmetic == Arithmetic::float32) {
      value_ = static_cast<float>(value);
    } else if (arithmetic == Arithmetic::float64) {
      value_ = static_cast<double>(value);
    } else {
      value_ = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                         : static_cast<uint64_t>(value);
    }
  }

  std::span<const std::byte> bytes() const {
    return std::visit([](const auto& held) { return Argument(held).bytes; }, value_);
  }

  Argument argument() const { return {Argument::Use::value, bytes()}; }

 private:
  std::variant<float, double, uint64_t> value_;
};

}  // namespace opconform::device
