#include "generators/special_values.hpp"
#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

bool is_number(DType dtype) {
  static const DTypes numbers = dtypes::numbers();
  return std::ranges::count(numbers, dtype) > 0;
}

bool fits_int64(Number value) { return value >= -0x1p63L && value < 0x1p63L; }

Signature one_hot_signature(const Call& call) {
  const Tensor& indices = call.input(0);
  const Tensor& depth = call.input(1);
  const Tensor& values = call.input(2);
  call.require(is_number(indices.dtype()) && is_number(depth.dtype()), "C1");
  call.require(depth.size() == 1 && depth.rank() <= 1, "C2");
  call.require(depth.number(0) > -1 && fits_int64(depth.number(0)), "C3");
  call.require(values.shape() == Shape{2}, "C4");
  const size_t axis = read_axis(call, indices.rank() + 1, "C5");
  const auto classes = static_cast<int64_t>(depth.number(0));
  Shape shape = indices.shape();
  shape.insert(shape.begin() + static_cast<ptrdiff_t>(axis), classes);
  // ONNX's text admits a scalar, and its shape inference does not.
  const Standing standing = indices.rank() == 0 ? Standing::unsettled : Standing::valid;
  return {{{values.dtype(), shape}}, classes == 0 ? Standing::trapping : standing};
}

/// Kernels exist for few of the pairs, so the usual dtypes come most often.
DType draw_number_dtype(Draw& draw, const char* key) {
  static const DTypes usual{DType::int64, DType::float32, DType::int32};
  const int kind = static_cast<int>(
      draw.integer(key, 0, 3, [&] { return draw.random().weighted({50, 22, 16, 12}); }));
  return kind < 3 ? usual[static_cast<size_t>(kind)]
                  : draw.dtype_among({key, -1, 0}, dtypes::numbers());
}

void draw_one_hot(Draw& draw) {
  const Shape shape = draw.shape({.most_rank = max_rank - 1});
  Random& random = draw.random();
  const DType depth_dtype = draw_number_dtype(draw, "depth_dtype");
  const int64_t classes = draw.integer("depth", 0, max_elements, [&] {
    return sample_count(random, room_to_grow(shape, shape) + 1);
  });
  reject_if_vast(shape, {element_count(shape), classes});
  draw.data(draw_number_dtype(draw, "index_dtype"), shape);
  // What the usual generator drew stays here and there: it is far out of range, or special.
  const double kept = random.among({0.0, 0.0, 0.1, 0.5});
  const int64_t least = random.chance(0.5) ? 0 : -classes - 1;
  const int64_t most = random.chance(0.5) ? std::max<int64_t>(classes - 1, 0) : classes;
  const bool fractions = random.chance(0.4);
  rework_data(draw, [&](Tensor& indices, int64_t i) {
    if (random.chance(kept)) return;
    const bool whole = !fractions || is_integral(indices.dtype());
    indices.set(
        i, static_cast<Number>(random.between(least, most)) + (whole ? 0 : random.uniform(-1, 1)));
  });

  Tensor depth(depth_dtype, draw.chance("depth_in_list", 0.3) ? Shape{1} : Shape());
  const bool fraction = is_float(depth_dtype) && draw.chance("depth_fraction", 0.3);
  depth.set(
      0, std::min(static_cast<Number>(classes) + (fraction ? 0.75 : 0), info(depth_dtype).highest));
  draw.parameter(std::move(depth));
  Tensor values(draw.dtype(), {2});
  for (int lane = 0; lane < values.lanes(); ++lane) {
    const Number plain = lane < values.lanes() / 2 ? 0 : 1;
    values.set(lane, draw.value({"off_and_on", -1, lane}, draw.dtype(), plain, [&] {
      return random.chance(0.4) ? plain : generators::any_value(random, draw.dtype());
    }));
  }
  draw.parameter(std::move(values));
  draw.axis_attribute("axis", static_cast<int>(shape.size()) + 1, -1);
}

/// The class that an index names, which may lie outside them all; nothing if that is unspecified.
std::optional<int64_t> class_named(const Tensor& indices, int64_t i, int64_t classes) {
  Int128 whole = 0;
  if (is_integral(indices.dtype())) {
    whole = indices.integer(i);
  } else if (const double index = indices.real(i); fits_int64(index)) {
    whole = static_cast<int64_t>(index);
  } else {
    return std::nullopt;
  }
  return static_cast<int64_t>(std::min<Int128>(whole < 0 ? whole + classes : whole, classes));
}

void expect_one_hot(const Call& call, Outputs outputs) {
  const Tensor& indices = call.input(0);
  const Tensor& values = call.input(2);
  if (outputs[0].size() == 0) return;
  const auto [outer, classes, inner] =
      Around(outputs[0].shape(), read_axis(call, indices.rank() + 1, "C5"));
  Copies copies(outputs[0]);
  std::vector<std::optional<int64_t>> named(static_cast<size_t>(inner));
  for (int64_t row = 0, i = 0; row < outer; ++row) {
    for (auto& hot : named) hot = class_named(indices, i++, classes);
    for (int64_t each = 0; each < classes; ++each) {
      for (const auto& hot : named)
        hot ? copies.add(values, each == *hot ? 1 : 0) : copies.unspecified(1);
    }
  }
}

Number has_fraction(const Call& call) {
  const Tensor& indices = call.input(0);
  for (int64_t i = 0; i < indices.size(); ++i) {
    if (std::isfinite(indices.number(i)) && indices.number(i) != std::trunc(indices.number(i)))
      return 1;
  }
  return 0;
}

}  // namespace

void add_one_hot(Catalog& catalog) {
  OpSpec spec =
      moving_op("one_hot", "OneHot",
                "a new axis with the on value at each index, and the off value elsewhere");
  spec.verdict +=
      " Float indices and depths are truncated; an index that int64 cannot hold is unspecified. A "
      "depth of 0 may be refused, as may indices of rank 0.";
  spec.inputs = {
      InputSpec::selector("indices"), {"depth", Role::parameter}, {"values", Role::parameter}};
  spec.attributes = {{"axis", int64_t{-1}}};
  spec.rules = {{"C1", "indices and depth are integers or floats"},
                {"C2", "depth is a scalar, or a list of one",
                 [](Draw& draw) {
                   draw.reshape_input(1, {2});
                   return true;
                 }},
                {"C3", "depth is not negative, and int64 holds it",
                 [](Draw& draw) { return replace_list(draw, 1, {-2}); }},
                {"C4", "values is a list of two: off, then on",
                 [](Draw& draw) { return lengthen_input(draw, 2); }},
                axis_rule("C5", 1)};
  spec.features = {{"fractional", "1 if an index is no whole number, else 0", has_fraction}};
  spec.draw = draw_one_hot;
  spec.signature = one_hot_signature;
  spec.reference = expect_one_hot;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
