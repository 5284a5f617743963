#include "ops/resize/resize_drawing.hpp"

#include "ops/resize/grid.hpp"
#include "ops/window/drawing.hpp"

namespace opconform::ops {
namespace {

/// The scales that a fresh draw is to have, which keep the output within bounds.
std::vector<double> plan_scales(Draw& draw, const Shape& shape, bool usual) {
  Random& random = draw.random();
  const int rank = static_cast<int>(shape.size());
  // Channels first, channels last, the last axis alone, or any axes.
  const int manner = usual ? 0 : random.weighted({48, rank > 2 ? 25 : 0, 8, 19});
  const bool alike = random.chance(0.35);
  const bool whole_factors = random.chance(0.15);
  const auto sample = [&]() -> double {
    if (whole_factors) return random.among({2.0, 2.0, 2.0, 3.0, 4.0});
    if (random.chance(0.5))
      return random.among({2.0, 0.5, 0.5, 1.5, 3.0, 0.25, 0.75, 0.6, 0.7, 1.0 / 3, 1.0, 1.1});
    return std::exp2(random.uniform(-2.5, 2));
  };
  const double shared = sample();
  const double elements = static_cast<double>(element_count(shape)) + 1;
  double growth =
      draw.turn().scale == generators::Scale::large ? 2.3 : std::max(1.1, 6000 / elements);
  std::vector<double> scales(shape.size(), 1);
  for (int axis = rank; axis-- > 0;) {
    const std::array chosen{axis >= std::min(2, rank - 2), axis > 0 && axis < rank - 1,
                            axis == rank - 1, random.chance(0.5)};
    if (!chosen[static_cast<size_t>(manner)]) continue;
    double scale = alike ? shared : sample();
    if (scale > growth) scale = 1 / scale;
    const auto extent = static_cast<double>(shape[static_cast<size_t>(axis)]);
    if (extent > 0 && extent * scale < 1 && random.chance(0.95)) scale = 1.25 / extent;
    scales[static_cast<size_t>(axis)] = scale;
    growth /= scale;
  }
  return scales;
}

/// Sets `axes` or omits it, and returns the axes that the lists speak of.
std::vector<int> draw_listed(Draw& draw, const std::vector<double>& planned) {
  const int rank = static_cast<int>(planned.size());
  const bool given = draw.present("axes", 0.25);
  const bool negative = draw.random().chance(0.3);
  std::vector<int> listed;
  for (int axis = 0; axis < rank; ++axis) {
    const bool needed = planned[static_cast<size_t>(axis)] != 1;
    const bool only = axis == rank - 1 && listed.empty();
    if (!given || only || !draw.chance({"unlisted", axis}, needed ? 0 : 0.8))
      listed.push_back(axis);
  }
  if (!given) return listed;
  if (draw.chance("axes_reversed", 0.3)) std::ranges::reverse(listed);
  Shape axes;
  for (const int axis : listed)
    axes.push_back(draw.chance({"from_end", axis}, negative ? 0.7 : 0) ? axis - rank : axis);
  draw.set("axes", axes);
  return listed;
}

/// What a fresh draw is to set, as places in the lists of names.
struct Modes {
  size_t mode = 0;
  Transform transform = Transform::half_pixel;
  size_t nearest_mode = 0;
  bool antialias = false;
  bool exclude_outside = false;
  double cubic_coeff_a = -0.75;
};

Modes plan_modes(Random& random, bool only_moves, bool usual) {
  // What PyTorch, OpenCV and Pillow have, so that a backend with only those still gets many cases.
  static constexpr std::array<Modes, 8> common{{{0, Transform::asymmetric, 2},
                                                {0, Transform::half_pixel, 1},
                                                {1, Transform::half_pixel},
                                                {1, Transform::align_corners},
                                                {1, Transform::half_pixel, 0, true, true},
                                                {2, Transform::half_pixel},
                                                {2, Transform::align_corners},
                                                {2, Transform::half_pixel, 0, true, true, -0.5}}};
  if (usual) return random.among(std::span(common).first(only_moves ? 2 : common.size()));
  Modes modes{only_moves ? 0 : static_cast<size_t>(random.between(0, 2)),
              static_cast<Transform>(random.between(0, 5))};
  // Now and then a setting is there that the mode does not read.
  const auto reads = [&](bool applies) { return applies || random.chance(0.04); };
  if (reads(modes.mode == 0)) modes.nearest_mode = static_cast<size_t>(random.between(0, 3));
  modes.antialias = reads(modes.mode != 0) && random.chance(0.35);
  modes.exclude_outside = reads(modes.mode == 2 || modes.antialias) && random.chance(0.4);
  if (reads(modes.mode == 2))
    modes.cubic_coeff_a = random.among({-0.75, -0.5, -1.0, random.uniform(-1, -0.25)});
  return modes;
}

/// Sets a text attribute, or omits it, as it may for the first name. Returns the name's place.
size_t draw_name(Draw& draw, const char* attribute, std::span<const std::string_view> names,
                 size_t planned) {
  if (!draw.present(attribute, planned == 0 ? 0.4 : 1)) return 0;
  const size_t picked = draw.pick(attribute, names, planned);
  draw.set(attribute, std::string(names[picked]));
  return picked;
}

void draw_switch(Draw& draw, const char* attribute, bool planned) {
  if (draw.present(attribute, planned ? 1 : 0.2))
    draw.set(attribute, draw.integer(attribute, 0, 1, [&] { return planned; }));
}

void draw_real(Draw& draw, const char* attribute, double by_default, double planned) {
  if (!draw.present(attribute, planned == by_default ? 0.15 : 1)) return;
  draw.set(attribute, static_cast<double>(draw.value(attribute, DType::float32, by_default,
                                                     [&] { return planned; })));
}

/// Returns whether it crops.
bool draw_modes(Draw& draw, bool usual) {
  const bool only_moves = draw.dtype() == DType::boolean || is_complex(draw.dtype());
  const Modes planned = plan_modes(draw.random(), only_moves, usual);
  draw_name(draw, "mode", std::span(mode_names).first(only_moves ? 1 : 3), planned.mode);
  draw_name(draw, "nearest_mode", nearest_mode_names, planned.nearest_mode);
  draw_real(draw, "cubic_coeff_a", -0.75, planned.cubic_coeff_a);
  draw_switch(draw, "antialias", planned.antialias);
  draw_switch(draw, "exclude_outside", planned.exclude_outside);
  const size_t transform = draw_name(draw, "coordinate_transformation_mode", transform_names,
                                     static_cast<size_t>(planned.transform));
  const bool crops = static_cast<Transform>(transform) == Transform::crop;
  if (crops)
    draw_real(draw, "extrapolation_value", 0,
              draw.random().among({0.0, 0.0, 10.0, 1.0, -3.0, 0.5, 100.0}));
  return crops;
}

void draw_region(Draw& draw, const std::vector<int>& listed, const std::vector<double>& planned,
                 bool crops) {
  if (!crops && !draw.present("roi", 0.15)) return draw.omit();
  if (!crops && !draw.chance("idle_roi", 0.4)) return draw.parameter(Tensor(DType::float32, {0}));
  Random& random = draw.random();
  const DType dtype = draw.chance("other_roi_dtype", 0.1)
                          ? draw.dtype_among("roi_dtype", {DType::float64, DType::float16})
                          : DType::float32;
  Tensor roi(dtype, {2 * std::ssize(listed)});
  const bool coarse = random.chance(0.5);
  int64_t place = 0;
  for (const int side : {0, 1}) {
    for (const int axis : listed) {
      const double share = planned[static_cast<size_t>(axis)] != 1 ? 0.8 : axis > 1 ? 0.3 : 0.02;
      const Number bound = draw.value({"roi", axis, side}, dtype, side, [&]() -> double {
        if (!random.chance(share)) return side;
        const double inward =
            random.chance(0.8) ? random.uniform(-0.3, 0.5) : random.uniform(0, 1.2);
        return side + (1 - 2 * side) * (coarse ? std::round(8 * inward) / 8 : inward);
      });
      if (!(std::abs(bound) < 100)) throw generators::Rejected();
      roi.set(place++, bound);
    }
  }
  draw.parameter(std::move(roi));
}

/// Returns the most by which the input can grow.
double draw_scales(Draw& draw, const std::vector<int>& listed, const std::vector<double>& planned) {
  Tensor scales(DType::float32, {std::ssize(listed)});
  double growth = 1;
  int64_t place = 0;
  for (const int axis : listed) {
    const Number scale = draw.value({"scales", axis}, DType::float32, 1,
                                    [&] { return planned[static_cast<size_t>(axis)]; });
    if (!(scale > 0)) throw generators::Rejected();
    scales.set(place++, scale);
    growth *= static_cast<double>(scale);
  }
  draw.parameter(std::move(scales));
  return growth;
}

/// Likewise.
double draw_sizes(Draw& draw, const std::vector<int>& listed, const std::vector<double>& planned,
                  const Shape& shape) {
  if (draw.chance("empty_scales", 0.08)) {
    draw.parameter(Tensor(DType::float32, {0}));
  } else {
    draw.omit();
  }
  Shape sizes;
  double growth = 1;
  double largest = 0;
  for (const int axis : listed) {
    const int64_t extent = shape[static_cast<size_t>(axis)];
    const double scale = planned[static_cast<size_t>(axis)];
    const bool changes =
        extent > 0 && (draw.where("sizes") || draw.chance({"resized", axis}, scale != 1 ? 1 : 0));
    sizes.push_back(!changes ? extent : draw.integer({"sizes", axis}, 0, max_elements, [&] {
      return draw.random().chance(0.05) ? 1 : std::llround(static_cast<double>(extent) * scale);
    }));
    const double ratio =
        static_cast<double>(sizes.back()) / static_cast<double>(std::max<int64_t>(extent, 1));
    growth *= ratio;
    largest = std::max(largest, ratio);
  }
  draw.parameter(Tensor::list(DType::int64, sizes));
  if (std::ranges::count(shape, 0) > 0) return growth;
  // Without axes, a policy scales the batch and the channels too, which few kernels can do.
  const bool usual = std::ssize(listed) < std::ssize(shape) || shape.size() < 3;
  if (!draw.where("keep_aspect_ratio_policy") && !draw.chance("may_keep_ratio", usual ? 0.8 : 0.08))
    return growth;
  const std::string_view policy =
      draw.option("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  return policy == "not_smaller" ? std::pow(largest, listed.size()) : growth;
}

}  // namespace

void draw_resize(Draw& draw) {
  const Shape shape = draw_image_shape(draw, 1);
  draw.data(shape);
  const bool usual = draw.random().chance(shape.size() == 4 ? 0.5 : 0.25);
  const bool crops = draw_modes(draw, usual);
  const std::vector<double> planned = plan_scales(draw, shape, usual);
  const std::vector<int> listed = draw_listed(draw, planned);
  draw_region(draw, listed, planned, crops);
  const bool by_sizes = draw.present("sizes", draw.where("scales") ? 0 : 0.5);
  const double growth =
      by_sizes ? draw_sizes(draw, listed, planned, shape) : draw_scales(draw, listed, planned);
  const auto elements = static_cast<double>(std::max<int64_t>(element_count(shape), 1));
  const double most = draw.where("scales") || draw.where("sizes") ? 1 << 22 : 1 << 15;
  if (elements * growth > std::max(4 * elements, most)) throw generators::Rejected();
}

}  // namespace opconform::ops
