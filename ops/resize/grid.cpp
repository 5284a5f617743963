#include "ops/resize/grid.hpp"

namespace opconform::ops {
namespace {

/// Older opsets write an omitted list as an empty one, and exporters still do.
const Tensor* list_input(const Call& call, size_t slot) {
  const Tensor* list = call.optional_input(slot);
  return list != nullptr && list->shape() == Shape{0} ? nullptr : list;
}

std::vector<size_t> listed_axes(const Call& call) {
  const int rank = call.input(0).rank();
  std::vector<size_t> listed;
  for (int axis = 0; axis < rank && !call.has("axes"); ++axis)
    listed.push_back(static_cast<size_t>(axis));
  for (const int64_t given : call.integers("axes")) {
    const std::optional<size_t> axis = oracles::resolve_axis(given, rank);
    call.require(axis.has_value(), "C2");
    call.require(std::ranges::count(listed, *axis) == 0, "C3");
    listed.push_back(*axis);
  }
  call.require(!listed.empty(), "C3");
  return listed;
}

void read_region(const Call& call, const std::vector<size_t>& listed,
                 std::vector<ResizedAxis>& axes) {
  const Tensor* roi = list_input(call, 1);
  const int64_t count = std::ssize(listed);
  call.require(roi != nullptr && roi->shape() == Shape{2 * count}, "C7");
  for (int64_t i = 0; i < count; ++i) {
    ResizedAxis& axis = axes[listed[static_cast<size_t>(i)]];
    axis.start = roi->real(i);
    axis.end = roi->real(count + i);
    call.require(std::isfinite(axis.start) && std::isfinite(axis.end), "C8");
  }
}

/// Gives all the listed axes the least of their scales, or the greatest.
void keep_aspect_ratio(const std::vector<size_t>& listed, bool least,
                       std::vector<ResizedAxis>& axes) {
  const auto [low, high] =
      std::ranges::minmax(listed, {}, [&](size_t axis) { return axes[axis].scale(); });
  const ResizedAxis model = axes[least ? low : high];
  for (const size_t axis : listed) {
    axes[axis].gain = model.gain;
    axes[axis].base = model.base;
  }
}

int64_t as_extent(Number length) {
  return static_cast<int64_t>(std::clamp<Number>(length, 0, 2 * max_elements));
}

/// The output's shape, as a kernel finds it that computes in `Real`.
template <class Real>
Shape shape_in(const std::vector<ResizedAxis>& axes, bool rounds, bool crops) {
  Shape shape;
  for (const ResizedAxis& axis : axes) {
    const Real extent =
        static_cast<Real>(axis.extent) * static_cast<Real>(crops ? axis.end - axis.start : 1);
    const Real length = std::is_same_v<Real, Number>
                            ? static_cast<Real>(extent * axis.gain / axis.base)
                            : extent * static_cast<Real>(axis.scale());
    shape.push_back(axis.gain == axis.base && !crops
                        ? axis.extent
                        : as_extent(rounds ? std::round(length) : length));
  }
  return shape;
}

bool is_coarse(Number x) { return x * 64 == std::trunc(x * 64); }

}  // namespace

Coordinates ResizedAxis::coordinates(Transform transform) const {
  const Number length = fractional_length ? extent * gain / base : output;
  const Number last = extent - 1;
  switch (transform) {
    case Transform::asymmetric:
      return {base, 0, gain, 0};
    case Transform::align_corners:
      return length > 1 ? Coordinates{last, 0, length - 1, 0, length == output}
                        : Coordinates{0, 0, 1, 0};
    case Transform::half_pixel_symmetric:
      return {2 * base, base - gain + extent * gain - output * base, 2 * gain,
              gain == base ? 1 : Number(extent), extent * gain == output * base};
    case Transform::crop: {
      const Number detour = (std::abs(start) + std::abs(end)) * last;
      const bool exact = is_coarse(start) && is_coarse(end) && length == output;
      if (length <= 1) return {0, (start + end) * last, 2, detour, exact};
      return {(end - start) * last, start * last * (length - 1), length - 1, detour, exact};
    }
    default:
      if (transform == Transform::pytorch_half_pixel && length <= 1) return {0, 0, 1, 0};
      return {2 * base, base - gain, 2 * gain};
  }
}

Grid::Grid(const Call& call)
    : transform(static_cast<Transform>(
          std::ranges::find(transform_names, call.text("coordinate_transformation_mode")) -
          transform_names.begin())) {
  const Tensor& x = call.input(0);
  const Tensor* roi = call.optional_input(1);
  const Tensor* scales = list_input(call, 2);
  const Tensor* sizes = list_input(call, 3);
  call.require(
      (!roi || std::ranges::count(std::array{DType::float16, DType::float32, DType::float64},
                                  roi->dtype()) > 0) &&
          (!scales || scales->dtype() == DType::float32) &&
          (!sizes || sizes->dtype() == DType::int64),
      "C1");
  const std::vector<size_t> listed = listed_axes(call);
  call.require((scales == nullptr) != (sizes == nullptr), "C4");
  const Tensor& wanted = scales != nullptr ? *scales : *sizes;
  call.require(wanted.shape() == Shape{std::ssize(listed)}, "C5");
  for (const int64_t extent : x.shape()) axes.push_back({extent, extent});
  for (size_t i = 0; i < listed.size(); ++i) {
    ResizedAxis& axis = axes[listed[i]];
    axis.gain = wanted.number(static_cast<int64_t>(i));
    call.require(scales != nullptr ? axis.gain > 0 : axis.gain >= 0, "C6");
    call.require(
        std::isfinite(axis.gain) && (scales != nullptr || axis.extent > 0 || axis.gain == 0), "C8");
    if (sizes != nullptr) axis.base = std::max<int64_t>(axis.extent, 1);
  }
  if (transform == Transform::crop) read_region(call, listed, axes);
  const bool interpolates = call.text("mode") != "nearest";
  call.require(!interpolates || (x.dtype() != DType::boolean && !is_complex(x.dtype())), "C9");

  const std::string& policy = call.text("keep_aspect_ratio_policy");
  const bool rounds = sizes != nullptr;
  if (rounds && policy != "stretch") {
    for (const size_t axis : listed) call.require(axes[axis].extent > 0, "C8");
    keep_aspect_ratio(listed, policy == "not_larger", axes);
  }
  const Shape shape = shape_in<Number>(axes, rounds, false);
  for (size_t i = 0; i < axes.size(); ++i) axes[i].output = shape[i];
  signature.outputs = {{x.dtype(), shape}};
  if (!rounds || policy != "stretch")
    signature.alternatives = {shape_in<float>(axes, rounds, false),
                              shape_in<double>(axes, rounds, false)};
  // The text has the region in its formula for the shape, and ONNX's shape inference has not.
  if (!rounds && transform == Transform::crop)
    signature.alternatives.insert(
        signature.alternatives.end(),
        {shape_in<float>(axes, false, true), shape_in<Number>(axes, false, true)});
  std::erase(signature.alternatives, shape);
  signature.alternatives.erase(std::ranges::unique(signature.alternatives).begin(),
                               signature.alternatives.end());

  const bool idle_setting =
      (!interpolates && call.integer("antialias") != 0) || (!rounds && policy != "stretch");
  const bool empty_list = call.optional_input(2) != scales || call.optional_input(3) != sizes;
  if (idle_setting || empty_list || x.size() == 0 || element_count(shape) == 0)
    signature.standing = Standing::unsettled;
}

std::vector<Grid> Grid::readings(const Shape& output) const {
  Grid given = *this;
  for (size_t i = 0; i < axes.size(); ++i) given.axes[i].output = output[i];
  std::vector<Grid> all{given};
  const auto add = [&](auto change) {
    Grid other = given;
    for (ResizedAxis& axis : other.axes) {
      if (axis.extent * axis.gain != axis.output * axis.base) change(axis);
    }
    if (std::ranges::count(all, other.axes, &Grid::axes) == 0) all.push_back(std::move(other));
  };
  const auto rescale = [](ResizedAxis& axis) {
    axis.gain = axis.output;
    axis.base = axis.extent;
  };
  add(rescale);
  add([&](ResizedAxis& axis) {
    if (axis.output == axis.extent) rescale(axis);
  });
  const bool reads_length = transform == Transform::align_corners || transform == Transform::crop ||
                            transform == Transform::pytorch_half_pixel;
  if (reads_length) add([](ResizedAxis& axis) { axis.fractional_length = true; });
  return all;
}

std::vector<Outside> Grid::outside(const ResizedAxis& axis) const {
  std::vector<Outside> marks(static_cast<size_t>(axis.output));
  if (transform != Transform::crop || axis.extent == 1) return marks;
  const Coordinates coordinates = axis.coordinates(transform);
  for (int64_t i = 0; i < axis.output; ++i) {
    const Number x = coordinates.at(i);
    const Number beyond = std::max(-x, x - (axis.extent - 1));
    const bool near = std::abs(beyond) <=
                      coordinates.doubt(static_cast<double>(x), float32_format.unit_roundoff());
    marks[static_cast<size_t>(i)] = near && !(beyond == 0 && coordinates.has_exact_ties)
                                        ? Outside::perhaps
                                    : beyond > 0 ? Outside::yes
                                                 : Outside::no;
  }
  return marks;
}

void expect_outside(const Call& call, Output& output, int64_t index, Outside outside) {
  const double value = float32_format.nearest(call.real("extrapolation_value"));
  const Tensor held = Tensor::scalar(output.dtype(), value);
  if (outside == Outside::perhaps || (is_integral(output.dtype()) && held.real(0) != value))
    return output.unspecified();
  output.expect_copy(index, held, 0);
}

}  // namespace opconform::ops
