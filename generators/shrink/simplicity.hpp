// What "smaller" means.
#pragma once

#include <compare>

#include "generators/draw.hpp"

namespace opconform::generators {

/// Compared field by field.
struct Size {
  int64_t elements = 0;  ///< Of the data inputs; of the outputs if there are none.
  int64_t rank = 0;      ///< Summed over the same tensors.
  int64_t output_elements = 0;
  int64_t long_axes = 0;  ///< Those whose extent is not 1.
  double parameters = 0;  ///< How far the choices are from their simplest.

  auto operator<=>(const Size&) const = default;
};

Size size_of(const Drawn& drawn, const std::vector<TensorType>& outputs);

/// How hard a number is to take in: 0 for zero, then by magnitude and by digits.
double awkwardness(Number value);

/// Less awkward numbers that may serve as well, simplest first. A NaN or an infinity is offered no
/// large finite value, since that would turn one fault into another.
std::vector<Number> simpler_numbers(Number value);

}  // namespace opconform::generators
