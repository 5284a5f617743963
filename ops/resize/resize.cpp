#include "ops/resize/interpolation.hpp"
#include "ops/resize/nearest.hpp"
#include "ops/resize/resize_drawing.hpp"
#include "oracles/readings.hpp"

namespace opconform::ops {
namespace {

void expect_resize(const Call& call, Outputs outputs) {
  if (outputs[0].size() == 0) return;
  const std::vector<Grid> readings = Grid(call).readings(outputs[0].shape());
  const auto expect = call.text("mode") == "nearest" ? expect_nearest : expect_interpolated;
  oracles::expect_some_reading(
      outputs, call.allowances(), readings.size(),
      [&](size_t reading, Outputs results) { expect(call, readings[reading], results[0]); });
}

/// The slot of whichever of scales and sizes is in force.
size_t target_slot(Draw& draw) { return draw.call().inputs.size() - 1; }

bool break_axis(Draw& draw) {
  const Value* axes = find_value(draw.call().attributes, "axes");
  if (axes == nullptr) return false;
  Shape broken = std::get<Shape>(*axes);
  broken.back() = missing_axis(draw, draw.call().inputs[0]->tensor.rank());
  draw.set("axes", broken);
  return true;
}

bool break_one_target(Draw& draw) {
  if (target_slot(draw) == 3) return false;
  const Shape& shape = draw.call().inputs[2]->tensor.shape();
  draw.parameter(Tensor::list(DType::int64, Shape(static_cast<size_t>(shape[0]), 1)));
  return true;
}

bool break_target_count(Draw& draw) {
  const size_t slot = target_slot(draw);
  const int64_t count = draw.call().inputs[slot]->tensor.size();
  draw.reshape_input(slot, {count + (draw.chance("too_short", 0.5) ? -1 : 1)});
  return true;
}

bool break_target_sign(Draw& draw) {
  // A policy may never look at the size.
  if (find_value(draw.call().attributes, "keep_aspect_ratio_policy")) return false;

  Tensor& target = draw.call().inputs[target_slot(draw)]->tensor;
  target.set(target.size() - 1, target_slot(draw) == 2 && draw.chance("zero_scale", 0.5) ? 0 : -1);
  return true;
}

bool break_region_count(Draw& draw) {
  const auto& roi = draw.call().inputs[1];
  if (!roi || roi->tensor.size() == 0) return false;
  draw.reshape_input(1, {roi->tensor.size() - 1});
  return true;
}

spec::DerivedFeature count_of_axes(const char* name, const char* meaning,
                                   bool (*holds)(const ResizedAxis&)) {
  return {name, meaning,
          [holds](const Call& call) { return std::ranges::count_if(Grid(call).axes, holds); }};
}

int64_t count_almost_whole(const Call& call) {
  const Grid grid(call);
  int64_t count = 0;
  for (const ResizedAxis& axis : grid.axes) {
    const Coordinates coordinates = axis.coordinates(grid.transform);
    for (int64_t i = 0; i < axis.output; ++i) {
      const Number x = coordinates.at(i);
      count += std::floor(static_cast<float>(x)) > x ? 1 : 0;
    }
  }
  return count;
}

std::vector<spec::DerivedFeature> resize_features() {
  return {
      count_of_axes("grown_axes", "how many axes get longer",
                    [](const ResizedAxis& axis) { return axis.output > axis.extent; }),
      count_of_axes("shrunk_axes", "how many axes get shorter",
                    [](const ResizedAxis& axis) { return axis.output < axis.extent; }),
      count_of_axes("collapsed_axes", "how many of those are left with one element",
                    [](const ResizedAxis& axis) { return axis.output == 1 && axis.extent > 1; }),
      count_of_axes("cropped_axes", "how many axes have a region other than 0 to 1",
                    [](const ResizedAxis& axis) { return axis.start != 0 || axis.end != 1; }),
      count_of_axes("cropped_in_place", "how many of those keep their extent",
                    [](const ResizedAxis& axis) {
                      return (axis.start != 0 || axis.end != 1) && axis.output == axis.extent;
                    }),
      count_of_axes("fractional_axes", "how many axes have a scaled extent that is not whole",
                    [](const ResizedAxis& axis) {
                      return axis.extent * axis.gain != axis.output * axis.base;
                    }),
      count_of_axes("rounded_to_factor", "how many of those keep or double their extent",
                    [](const ResizedAxis& axis) {
                      return axis.extent * axis.gain != axis.output * axis.base &&
                             (axis.output == axis.extent || axis.output == 2 * axis.extent);
                    }),
      {"channels_last", "1 if x has rank 4 and its second axis is scaled, else 0",
       [](const Call& call) {
         return call.input(0).rank() == 4 && Grid(call).axes[1].scale() != 1;
       }},
      {"output_width", "the last extent of the output",
       [](const Call& call) { return Grid(call).axes.back().output; }},
      {"almost_whole", "how many coordinates float32 rounds up to a whole number",
       count_almost_whole},
      {"roi_bits", "the width of roi's dtype; 0 if it is omitted",
       [](const Call& call) {
         return call.optional_input(1) ? info(call.input(1).dtype()).bits : 0;
       }},
      {"fragile_ties",
       "how many coordinates nearest_mode decides, on axes whose step is no power of two",
       [](const Call& call) { return count_fragile_ties(call, Grid(call)); }}};
}

}  // namespace

void add_resize(Catalog& catalog) {
  OpSpec spec = onnx_op("resize", "Resize", "samples the input on a finer or a coarser grid",
                        dtypes::movable());
  spec.verdict =
      "nearest copies bits. An exact tie follows nearest_mode, and a coordinate within float32's "
      "rounding of one may go either way. linear and cubic are within what rounding the "
      "coordinates, the weights and the sum can give; integers may be rounded either way after "
      "each "
      "axis. Where a scaled extent is not whole, the scale may be the given one or the ratio of "
      "the "
      "extents.";
  spec.inputs = {{"x"},
                 {"roi", Role::parameter, true},
                 {"scales", Role::parameter, true},
                 {"sizes", Role::parameter, true}};
  spec.attributes = {
      {"mode", "nearest", {mode_names.begin(), mode_names.end()}},
      {"coordinate_transformation_mode",
       "half_pixel",
       {transform_names.begin(), transform_names.end()}},
      {"nearest_mode",
       "round_prefer_floor",
       {nearest_mode_names.begin(), nearest_mode_names.end()}},
      {"cubic_coeff_a", -0.75},
      AttributeSpec::flag("antialias", false),
      AttributeSpec::flag("exclude_outside", false),
      {"extrapolation_value", 0.0},
      {"axes", Shape(), {}, optional},
      {"keep_aspect_ratio_policy", "stretch", {"stretch", "not_larger", "not_smaller"}}};
  spec.rules = {
      {"C1", "roi is float16, float32 or float64, scales is float32, and sizes is int64"},
      {"C2", "each of axes is an axis of x", break_axis},
      {"C3", "there is an axis to resize, and none is listed twice"},
      {"C4", "either scales or sizes is given, and not both", break_one_target},
      {"C5", "that list has one value for each axis, or each of axes", break_target_count},
      {"C6", "each scale is positive, and no size is negative", break_target_sign},
      {"C7", "tf_crop_and_resize has a roi with two values for each of those axes",
       break_region_count},
      {"C8",
       "roi and scales are finite, and an empty axis stays empty and has no aspect ratio to keep"},
      {"C9", "the mode of bool and complex values is nearest, which is a limit of opconform"}};
  spec.features = resize_features();
  spec.draw = draw_resize;
  spec.signature = [](const Call& call) { return Grid(call).signature; };
  spec.reference = expect_resize;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
