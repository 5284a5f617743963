#include "ops/movement/padding.hpp"

#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

using oracles::AxisMap;

/// The element that a position outside 0..extent-1 copies.
int64_t source_of(int64_t position, int64_t extent, PadMode mode) {
  if (mode == PadMode::edge || extent == 1) return std::clamp<int64_t>(position, 0, extent - 1);
  if (mode == PadMode::wrap) return floor_mod(position, extent);
  const int64_t phase = floor_mod(position, 2 * (extent - 1));
  return phase < extent ? phase : 2 * (extent - 1) - phase;
}

int64_t border_source(int64_t position, const PaddedAxis& axis, PadMode mode, MixedSigns mixed) {
  if (mode == PadMode::constant) return AxisMap::fill;
  if (axis.extent == 0) return AxisMap::unspecified;
  const int64_t uncropped = source_of(position, axis.extent, mode);
  if (mixed == MixedSigns::uncropped) return uncropped;
  const int64_t cut = std::max<int64_t>(-axis.before, 0);
  const bool both_agree =
      axis.kept() > 0 && cut + source_of(position - cut, axis.kept(), mode) == uncropped;
  return both_agree ? uncropped : AxisMap::unspecified;
}

AxisMap map_of(const PaddedAxis& axis, PadMode mode, MixedSigns mixed) {
  AxisMap map;
  const int64_t end = axis.extent + axis.after;
  for (int64_t position = -axis.before; position < end;) {
    const bool inside = position >= 0 && position < axis.extent;
    const int64_t length = inside ? std::min(end, axis.extent) - position : 1;
    map.append(inside ? position : border_source(position, axis, mode, mixed), length);
    position += length;
  }
  return map;
}

int64_t sample_width(Random& random, int64_t extent, double cropping) {
  if (random.chance(cropping))
    return -random.between(
        1, std::max<int64_t>(random.chance(0.6) ? std::min<int64_t>(extent, 2) : extent, 1));
  switch (random.weighted({30, 45, 15, 10})) {
    case 0:
      return 0;
    case 1:
      return random.between(1, 4);
    case 2:
      return extent + random.between(-1, 1);
    default:
      return random.chance(0.5) ? 2 * extent + random.between(-1, 3) : random.between(5, 40);
  }
}

}  // namespace

PadMode pad_mode(const Call& call) {
  const auto& modes = call.spec().attributes[0].choices;
  return static_cast<PadMode>(std::ranges::find(modes, call.text("mode")) - modes.begin());
}

PaddedAxes unpadded(const Shape& shape) {
  PaddedAxes axes;
  axes.reserve(shape.size());
  for (const int64_t extent : shape) axes.push_back({extent});
  return axes;
}

Shape padded_shape(const PaddedAxes& axes) {
  Shape shape;
  shape.reserve(axes.size());
  for (const PaddedAxis& axis : axes) shape.push_back(axis.padded());
  return shape;
}

void draw_widths(Draw& draw, PaddedAxes& axes, size_t axis, int64_t most) {
  PaddedAxis& padded = axes[axis];
  const auto sample = [&] {
    double input = 1;
    double output = 1;
    for (const PaddedAxis& each : axes) {
      input *= static_cast<double>(std::max<int64_t>(each.extent, 1));
      output *= static_cast<double>(std::max<int64_t>(each.padded(), 1));
    }
    const double growth = std::max((2 * input + 4096) / output - 1, 0.0);
    const auto room =
        static_cast<int64_t>(growth * static_cast<double>(std::max<int64_t>(padded.padded(), 1)));
    return std::min(sample_width(draw.random(), padded.extent, 0.08), room);
  };
  if (const Condition* overhang = draw.where("overhang"); overhang && !overhang->ranges.empty()) {
    const Number most_past = std::ranges::max(overhang->ranges, {}, &Range::high).high;
    if (most_past < max_elements)
      most = std::clamp<int64_t>(
          padded.extent + static_cast<int64_t>(std::max<Number>(most_past, -max_elements)), 0,
          most);
  }
  const int key_axis = static_cast<int>(axis);
  padded.before = draw.integer({"pads", key_axis, 0}, -padded.extent, most, sample);
  padded.after = draw.integer({"pads", key_axis, 1}, -padded.padded(), most, sample);
}

void expect_padded(Output& output, const Tensor& input, const PaddedAxes& axes, PadMode mode,
                   const Tensor& fill, MixedSigns mixed) {
  if (output.size() == 0) return;
  std::vector<AxisMap> maps;
  maps.reserve(axes.size());
  for (const PaddedAxis& axis : axes) maps.push_back(map_of(axis, mode, mixed));
  oracles::expect_mapped(output, input, maps, fill);
}

spec::DerivedFeature overhang_feature(PaddedAxes (*read)(const Call&)) {
  return {"overhang", "the most by which a pad passes the extent of its axis",
          [read](const Call& call) {
            Number most = -infinity;
            for (const PaddedAxis& axis : read(call))
              most = std::max<Number>(most, axis.widest() - axis.extent);
            return most;
          }};
}

}  // namespace opconform::ops
