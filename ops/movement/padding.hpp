// What the pad ops share: the widths along one axis, and where each padded element comes from.
#pragma once

#include "ops/vocabulary.hpp"
#include "oracles/index_map.hpp"

namespace opconform::ops {

/// In the order in which both ops list their modes.
enum class PadMode : uint8_t { constant, reflect, edge, wrap };

/// The mode of a call whose spec's first attribute is its mode.
PadMode pad_mode(const Call& call);

struct PaddedAxis {
  int64_t extent = 0;
  int64_t before = 0;  ///< A negative width crops.
  int64_t after = 0;

  int64_t padded() const { return extent + before + after; }
  int64_t widest() const { return std::max(before, after); }
  /// What is left of the input after cropping; negative if the crops pass each other.
  int64_t kept() const {
    return extent + std::min<int64_t>(before, 0) + std::min<int64_t>(after, 0);
  }
};
using PaddedAxes = std::vector<PaddedAxis>;

/// The axes of `shape`, with no padding yet.
PaddedAxes unpadded(const Shape& shape);
Shape padded_shape(const PaddedAxes& axes);

/// Draws the widths of one axis, each at most `most`, keeping the output's size within reason.
void draw_widths(Draw& draw, PaddedAxes& axes, size_t axis, int64_t most);

/// Which input a width beside a negative one indexes.
enum class MixedSigns : uint8_t { uncropped, either };

void expect_padded(Output& output, const Tensor& input, const PaddedAxes& axes, PadMode mode,
                   const Tensor& fill, MixedSigns mixed);

/// The feature `overhang`, for an op whose axes are read by `read`.
spec::DerivedFeature overhang_feature(PaddedAxes (*read)(const Call&));

}  // namespace opconform::ops
