#include "ops/window/drawing.hpp"

namespace opconform::ops {
namespace {

using generators::Scale;

enum class Manner : uint8_t {
  three_wide,  ///< With pads of 1 and a stride of 1 or 2: the commonest fast path.
  pointwise,
  tiling,  ///< The stride is the kernel.
  whole,   ///< One window covers the input.
  alike,   ///< Anything, but the same on each axis.
  free,
};

Shape plan_image(Draw& draw) {
  Random& random = draw.random();
  const bool large = draw.turn().scale != Scale::ordinary;
  const int spatial =
      1 + (large ? random.weighted({15, 65, 20}) : random.weighted({24, 54, 18, 4}));
  Shape shape{1 + random.weighted({60, 28, 12}), sample_channels(random)};
  const double elements = draw.turn().scale == Scale::huge ? 1 << 20
                          : large                          ? 1 << 16
                                                           : random.among({60, 400, 400, 3000});
  const double side = std::pow(elements / static_cast<double>(shape[0] * shape[1]), 1.0 / spatial);
  const auto sample = [&] {
    const auto most = static_cast<int64_t>(side) + 1;
    return large ? most + random.between(0, most / 16)
                 : random.between(1, std::min<int64_t>(most, 70) + 3);
  };
  const bool square = random.chance(0.3);
  for (int axis = 0; axis < spatial; ++axis)
    shape.push_back(square && axis > 0 ? shape.back() : sample());
  return shape;
}

WindowAxis any_axis(Random& random, int64_t extent) {
  WindowAxis axis{.extent = extent};
  axis.kernel = random.chance(0.1) ? std::max<int64_t>(extent + random.between(-1, 2), 1)
                                   : 1 + random.weighted({14, 26, 28, 9, 10, 3, 6, 1, 1, 1, 1});
  axis.stride =
      random.chance(0.04) ? extent + random.between(1, 2) : 1 + random.weighted({42, 32, 15, 7, 4});
  axis.dilation = random.chance(0.5) ? 1 : random.between(2, 4);
  const auto pad = [&] {
    return random.chance(0.25)   ? 0
           : random.chance(0.12) ? random.between(0, std::min<int64_t>(axis.span(), 12) + 1)
                                 : random.between(0, std::min<int64_t>(axis.kernel - 1, 5));
  };
  axis.before = pad();
  axis.after = axis.before;
  if (random.chance(0.5)) axis.after = pad();
  return axis;
}

/// The windows that a fresh draw is to have, within its limits on work and on the output's size.
class Planner {
 public:
  Planner(Random& random, Sliding sliding, const Shape& input, int64_t most_taps)
      : random_(random),
        sliding_(sliding),
        manner_(static_cast<Manner>(random.weighted({14, 7, 7, 4, 20, 48}))),
        dilates_(random.chance(0.45)),
        pads_(random.chance(0.75)),
        may_not_fit_(random.chance(0.12)),
        taps_(static_cast<double>(most_taps)),
        growth_(std::max(1.3, 30000 / (static_cast<double>(element_count(input)) + 1))) {}

  WindowAxis next(int64_t extent) {
    constexpr int attempts = 6;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      WindowAxis axis =
          has_previous_ && manner_ != Manner::free && manner_ != Manner::whole && attempt == 0
              ? previous_
              : sample(extent, attempt == 0 ? manner_ : Manner::free);
      axis.extent = extent;
      if (!afford(axis)) continue;
      previous_ = axis;
      has_previous_ = true;
      return axis;
    }
    return {.extent = extent};
  }

 private:
  WindowAxis sample(int64_t extent, Manner manner) {
    WindowAxis axis = any_axis(random_, extent);
    if (manner == Manner::three_wide) axis = {extent, 3, random_.among({1, 1, 2}), 1, 1, 1};
    if (manner == Manner::pointwise) axis = {extent, 1, random_.among({1, 1, 1, 2})};
    if (manner == Manner::tiling) axis = {extent, axis.kernel, axis.kernel};
    if (manner == Manner::whole) axis = {extent, std::max<int64_t>(extent, 1), axis.stride};
    if (!dilates_) axis.dilation = 1;
    if (!pads_) axis.before = axis.after = 0;
    return axis;
  }

  bool afford(const WindowAxis& axis) {
    const bool transposed = sliding_ == Sliding::transposed;
    const int64_t room = transposed ? axis.spread() - axis.before - axis.after - 1 : axis.room();
    if (room < (may_not_fit_ ? -axis.stride - 1 : 0)) return false;
    // Automatic padding may yet keep the whole extent.
    const int64_t output = transposed ? axis.spread() + axis.stride - 1
                                      : std::max(room, axis.extent - 1) / axis.stride + 1;
    const double growth =
        static_cast<double>(output) / static_cast<double>(std::max<int64_t>(axis.extent, 1));
    const double taps = static_cast<double>(axis.kernel) /
                        static_cast<double>(transposed ? 1 : std::min(axis.stride, axis.kernel));
    if (taps > taps_ || growth > growth_) return false;
    taps_ /= taps;
    growth_ /= std::max(growth, 0.25);
    return true;
  }

  Random& random_;
  Sliding sliding_;
  Manner manner_;
  bool dilates_, pads_, may_not_fit_;
  double taps_, growth_;  ///< What is left for the axes to come.
  WindowAxis previous_{};
  bool has_previous_ = false;
};

/// Records one value for each spatial axis.
Shape draw_each(Draw& draw, const char* name, int slot, const Shape& planned, int64_t least) {
  constexpr int64_t most = 1 << 24;
  Shape values = planned;
  int axis = 2;
  for (int64_t& value : values)
    value = draw.integer({name, axis++, slot}, least, most, [&] { return value; });
  return values;
}

/// Sets a list, or omits it, as it may if each value is `least`.
Shape draw_list(Draw& draw, const char* name, const Shape& planned, int64_t least) {
  Shape values(planned.size(), least);
  if (!draw.present(name, values == planned ? 0.35 : 1)) return values;
  values = draw_each(draw, name, 0, planned, least);
  draw.set(name, values);
  return values;
}

/// Returns the sum of the two explicit pads of each axis.
Shape draw_padding(Draw& draw, const Shape& before, const Shape& after) {
  Shape sums(before.size());
  static constexpr std::array<std::string_view, 4> names{"NOTSET", "SAME_UPPER", "SAME_LOWER",
                                                         "VALID"};
  if (draw.present("auto_pad", draw.where("pads") ? 0 : 0.4)) {
    const size_t picked = draw.pick("auto_pad", names);
    draw.set("auto_pad", std::string(names[picked]));
    if (picked != 0) return sums;
  }
  const bool needed = std::ranges::max(before) > 0 || std::ranges::max(after) > 0;
  if (!draw.present("pads", needed ? 1 : 0.35)) return sums;
  Shape pads = draw_each(draw, "pads", 0, before, 0);
  for (const int64_t pad : draw_each(draw, "pads", 1, after, 0)) pads.push_back(pad);
  draw.set("pads", pads);
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = pads[i] + pads[sums.size() + i];
  return sums;
}

void draw_output_extents(Draw& draw, const std::vector<WindowAxis>& axes) {
  Shape extra(axes.size());
  if (draw.present("output_padding", 0.45)) {
    for (size_t i = 0; i < axes.size(); ++i) {
      const int64_t limit = std::max(axes[i].stride, axes[i].dilation);
      extra[i] = draw.integer({"output_padding", static_cast<int>(i) + 2}, 0, limit - 1);
    }
    draw.set("output_padding", extra);
  }
  if (!draw.present("output_shape", 0.25)) return;
  Shape extents;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t whole = std::max<int64_t>(axes[i].spread() + extra[i], 1);
    // Recorded as what is cut off, which keeps its meaning while the input shrinks.
    const int64_t least = 1 - axes[i].stride;
    const int64_t cut = draw.integer({"cut", static_cast<int>(i) + 2}, least, whole - 1, [&] {
      return draw.random().between(draw.random().chance(0.2) ? least : 0,
                                   std::min<int64_t>(axes[i].span(), 6));
    });
    extents.push_back(whole - cut);
  }
  draw.set("output_shape", extents);
}

}  // namespace

int64_t sample_channels(Random& random) {
  if (random.chance(0.55)) return random.between(1, 6);
  return random.among({8, 8, 12, 16, 16, 24, 32, 48, 64}) + random.among({-1, 0, 0, 1});
}

Shape draw_image_shape(Draw& draw, int least_rank) {
  const bool narrowed = draw.where("shape") || draw.where("rank") || draw.where("extent") ||
                        draw.where("elements") || draw.where("spatial_axes");
  if (draw.replaying() || narrowed || draw.random().chance(0.3))
    return draw.shape(
        {.least_rank = least_rank, .most_rank = narrowed || draw.replaying() ? max_rank : 6});
  // The same choices as `shape` records, so that it can replay them.
  Shape shape = plan_image(draw);
  draw.integer(
      "rank", least_rank, max_rank, [&] { return std::ssize(shape); },
      generators::ChoiceKind::rank);
  int axis = 0;
  for (int64_t& extent : shape) extent = draw.extent({"extent", axis++}, 0, extent);
  return shape;
}

int64_t work_budget(Draw& draw, const Shape& input) {
  const bool large = draw.turn().scale != Scale::ordinary;
  const int64_t usual = large ? 4'000'000 : draw.random().chance(0.04) ? 1'000'000 : 60'000;
  return std::max(usual, 4 * element_count(input));
}

Shape draw_window(Draw& draw, Sliding sliding, const Shape& input, int64_t most_taps) {
  std::vector<WindowAxis> axes;
  Planner planner(draw.random(), sliding, input, most_taps);
  for (const int64_t extent : std::span(input).subspan(2)) axes.push_back(planner.next(extent));
  const auto planned = [&](int64_t WindowAxis::* field) {
    Shape values;
    for (const WindowAxis& axis : axes) values.push_back(axis.*field);
    return values;
  };
  Shape kernel = draw_each(draw, "kernel_shape", 0, planned(&WindowAxis::kernel), 1);
  if (sliding == Sliding::pool || draw.present("kernel_shape", 0.5))
    draw.set("kernel_shape", kernel);
  const Shape strides = draw_list(draw, "strides", planned(&WindowAxis::stride), 1);
  const Shape dilations = draw_list(draw, "dilations", planned(&WindowAxis::dilation), 1);
  const Shape pads = draw_padding(draw, planned(&WindowAxis::before), planned(&WindowAxis::after));
  Shape output{input[0], input[1]};
  for (size_t i = 0; i < axes.size(); ++i) {
    axes[i] = {input[i + 2], kernel[i], strides[i], dilations[i]};
    output.push_back(std::max<int64_t>(
        sliding == Sliding::transposed ? axes[i].spread() : (input[i + 2] + pads[i]) / strides[i],
        1));
  }
  // The shrinker trades extents for pads and strides, which can blow the output up.
  if (element_count(output) / 64 > std::max<int64_t>(element_count(input), 1 << 14))
    throw generators::Rejected();
  if (sliding == Sliding::pool) draw.flag("ceil_mode", false);
  if (sliding == Sliding::transposed) draw_output_extents(draw, axes);
  return kernel;
}

}  // namespace opconform::ops
