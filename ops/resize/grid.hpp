// Where the elements of a resized tensor lie in its input.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

inline constexpr std::array<std::string_view, 3> mode_names{"nearest", "linear", "cubic"};
inline constexpr std::array<std::string_view, 4> nearest_mode_names{
    "round_prefer_floor", "round_prefer_ceil", "floor", "ceil"};

/// The values of coordinate_transformation_mode, in the order of `transform_names`.
enum class Transform : uint8_t {
  half_pixel,
  asymmetric,
  align_corners,
  pytorch_half_pixel,
  half_pixel_symmetric,
  crop,
};
inline constexpr std::array<std::string_view, 6> transform_names{
    "half_pixel",         "asymmetric",           "align_corners",
    "pytorch_half_pixel", "half_pixel_symmetric", "tf_crop_and_resize"};

/// Element `i` of the output lies at `(slope * i + offset) / divisor`. One division of exact
/// numbers keeps a coordinate that is whole, or a half, exactly so.
struct Coordinates {
  Number slope = 1;
  Number offset = 0;
  Number divisor = 1;
  Number detour = 1;  ///< The size of what the standard's formula adds and takes off again.
  bool has_exact_ties = true;  ///< Not if a kernel must round before it can tell one.

  Number at(int64_t i) const { return (slope * i + offset) / divisor; }
  /// How far off a kernel can be that rounds each step of the formula.
  double doubt(double coordinate, double unit_roundoff) const {
    return 4 * unit_roundoff * (std::abs(coordinate) + static_cast<double>(detour));
  }
  bool is_identity() const { return slope == divisor && offset == 0; }
};

struct ResizedAxis {
  int64_t extent = 1;  ///< Of the input.
  int64_t output = 1;
  Number gain = 1;  ///< The scale is `gain / base`.
  Number base = 1;
  Number start = 0;  ///< Of the region of interest.
  Number end = 1;
  bool fractional_length = false;  ///< The resized length is the scaled extent, not `output`.

  Number scale() const { return gain / base; }
  Coordinates coordinates(Transform transform) const;
  bool operator==(const ResizedAxis&) const = default;
};

/// Whether a cropped coordinate takes extrapolation_value.
enum class Outside : uint8_t { no, perhaps, yes };

struct Grid {
  /// Reads the call, and states the rules of Resize.
  explicit Grid(const Call& call);

  /// The ways to read the standard for an output of this shape, the ideal one first.
  std::vector<Grid> readings(const Shape& output) const;
  /// For each position along an axis of the output.
  std::vector<Outside> outside(const ResizedAxis& axis) const;

  Transform transform;
  std::vector<ResizedAxis> axes;
  Signature signature;
};

/// For an element that lies outside the input, or may.
void expect_outside(const Call& call, Output& output, int64_t index, Outside outside);

}  // namespace opconform::ops
