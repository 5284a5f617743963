// What the range ops share: start + i * step, up to an end that is left out.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

struct Progression {
  Number start = 0;
  Number end = 0;
  Number step = 1;

  bool finite() const { return std::isfinite(start) && std::isfinite(end) && std::isfinite(step); }
  Progression rounded_to(DType dtype) const;
  /// Up to this magnitude, start plus any number of steps is exact in `working`.
  Number exact_below(const FloatFormat& working) const;

  /// ceil((end - start) / step) with no rounding at all, and at least 0.
  int64_t exact_length() const;
  /// The same with the difference and the quotient each rounded to a format, or if null, not.
  /// Nothing if the difference overflows.
  std::optional<int64_t> length_in(const FloatFormat* difference,
                                   const FloatFormat* quotient) const;
};

/// The names of a range's choices; a null start or step stays at 0 or 1.
struct ProgressionNames {
  const char* start;
  const char* end;
  const char* step;
};

/// Its three numbers are values of `dtype`.
Progression draw_progression(Draw& draw, DType dtype, ProgressionNames names);

/// Adds a length that passes; the first added is the one a backend is told to expect.
void allow_length(Signature& signature, DType dtype, std::optional<int64_t> length);

void expect_progression(const Call& call, Output& output, const Progression& progression);

/// The feature `magnitude`, for an op whose arguments are read by `read`.
spec::DerivedFeature magnitude_feature(Progression (*read)(const Call&));

inline constexpr std::string_view progression_verdict =
    "Element i is start + i * step: exact for integers and where nothing need round, and otherwise "
    "within three roundings, in float32 for 16-bit floats. Adding the step again and again does "
    "not "
    "meet that.";

}  // namespace opconform::ops
