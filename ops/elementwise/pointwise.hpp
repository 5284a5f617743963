// What ops of one or two operands share, whatever they compute.
#pragma once

#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {

/// Nothing where the result is unspecified.
using Exact = std::optional<Int128>;

/// What passes for one element, given its operands. With one data input, the second is 0.
using FloatRule = std::function<Acceptable(double, double)>;
using IntegerRule = std::function<Exact(Int128, Int128)>;
using TruthRule = std::function<bool(double, double)>;

/// These broadcast the data inputs, and let a subnormal one count as zero where that is allowed.
void expect_floats(const Call& call, Output& output, const FloatRule& rule);
void expect_truths(const Call& call, Output& output, const TruthRule& rule);
void expect_integers(const Call& call, Output& output, const IntegerRule& rule);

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
