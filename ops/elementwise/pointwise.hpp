// What ops of one or two operands share, whatever they compute.
#pragma once

#include "ops/elementwise/each_element.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {

/// This value; either sign for a zero.
inline Acceptable equal_to(double value) {
  Acceptable acceptable = Acceptable::exactly(value);
  acceptable.signed_zero = false;
  return acceptable;
}

inline Acceptable or_nan(Acceptable acceptable) {
  acceptable.nan = true;
  return acceptable;
}

/// All but the reference of an op whose result has the type of its one input.
OpSpec unary(OpSpec spec, std::vector<double> thresholds = {}, bool mostly_positive = false);

/// All but the reference of an op whose two operands have one dtype, and broadcast. One that
/// `divides` traps on an integer divisor of zero, and on the least value over -1.
OpSpec binary(OpSpec spec, bool divides = false);

/// Completes the spec of a correctly rounded op of two operands, from its rules for floats and for
/// integers.
OpSpec arithmetic(OpSpec spec, auto real, auto integer, bool divides = false) {
  spec.verdict =
      "Floats are correctly rounded, with IEEE 754's zeros, infinities and NaN. Integers are "
      "exact; a result that overflows is unspecified.";
  spec.reference = [=](const Call& call, Outputs outputs) {
    if (is_integral(outputs[0].dtype())) return expect_integers(call, outputs[0], integer);
    // Rounding twice is harmless for these operations, since a double has over twice the digits of
    // every narrower dtype; for float64 the one rounding is the hardware's.
    expect_rounded(call, outputs[0], real);
  };
  return binary(std::move(spec), divides);
}

/// Makes a `unary` or `binary` op return bool.
OpSpec predicate(OpSpec spec);

/// Annex F leaves these out, and IEEE 754 has them give NaN even where a quiet NaN would not.
bool has_signalling_nan(const Call& call);

/// Whether the shapes of the data inputs differ.
spec::DerivedFeature broadcast_feature();

/// The shape that all the data inputs broadcast to, under the spec's rule `id`.
Shape common_shape(const Call& call, std::string_view id);

/// Over the input in `slot`, as the output sees it.
inline Walk walk_of(const Call& call, size_t slot, const Shape& shape) {
  return {shape, oracles::broadcast_strides(call.input(slot).shape(), shape)};
}

}  // namespace opconform::ops
