#include "ops/conversion/granularity.hpp"

namespace opconform::ops {
namespace {

enum class Granularity : uint8_t { per_tensor, per_axis, blocked };

/// ONNX's own tests, and most models, give a list of one for a scalar.
bool is_single(const Tensor& tensor) { return tensor.rank() <= 1 && tensor.size() == 1; }

Granularity granularity_of(const Call& call) {
  if (is_single(call.input(1))) return Granularity::per_tensor;
  return call.integer("block_size") > 0 ? Granularity::blocked : Granularity::per_axis;
}

int64_t count_blocks(int64_t extent, int64_t block_size) {
  return extent == 0 ? 0 : (extent - 1) / block_size + 1;
}

/// Nothing if `axis` is out of range.
std::optional<Shape> scale_shape_along_axis(const Call& call) {
  Shape shape = call.input(0).shape();
  const auto axis = oracles::resolve_axis(call.integer("axis"), call.input(0).rank());
  if (!axis) return std::nullopt;
  if (call.integer("block_size") == 0) return Shape{shape[*axis]};
  shape[*axis] = count_blocks(shape[*axis], call.integer("block_size"));
  return shape;
}

int64_t draw_block_size(Draw& draw, int64_t extent) {
  Random& random = draw.random();
  return draw.integer("block_size", 1, std::numeric_limits<int64_t>::max(), [&]() -> int64_t {
    const int64_t whole = std::max<int64_t>(extent, 1);
    switch (random.weighted({35, 25, 25, 12, 3})) {
      case 0:
        return random.between(1, std::min<int64_t>(whole, 5));
      case 1:
        return random.between(1, whole);
      case 2:
        return int64_t{1} << random.between(1, 7);
      case 3:
        return whole + random.between(0, 1);
      default:
        return random.among<int64_t>({INT32_MAX, int64_t{1} << 32, INT64_MAX});
    }
  });
}

/// From 0 to `count` - 1, with no period that a wrong stride could hide in; 0 for the first.
int scramble(int64_t index, int count) {
  constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  return static_cast<int>(
      ((static_cast<uint64_t>(index) * golden_ratio) >> 32) * static_cast<uint64_t>(count) >> 32);
}

double sample_scale(Random& random, DType dtype, double fitting) {
  const FloatFormat& format = info(is_float(dtype) ? dtype : DType::float32).format;
  switch (random.weighted({32, 25, 25, 10, 5, 3})) {
    case 0:
      // These divide exactly, so that ties are met and nothing is left to rounding.
      return random.among({1.0, 1.0, 2.0, 2.0, 0.5, 4.0, 0.125});
    case 1:
      return fitting * random.uniform(0.5, 2);
    case 2:
      return std::exp2(random.uniform(-8, 3));
    case 3:
      return std::ldexp(1.0, std::ilogb(fitting));
    case 4:
      return random.among({1e-10, 1e10, format.min_normal, format.max / 16});
    default:
      return -random.among({1.0, 0.5, fitting});
  }
}

bool break_scale_length(Draw& draw) {
  const Case& call = draw.call();
  Shape shape = call.inputs[1]->tensor.shape();
  if (is_single(call.inputs[1]->tensor) || call.inputs[0]->tensor.size() == 0) return false;
  shape.back() += draw.chance("too_short", 0.5) && shape.back() > 2 ? -1 : 1;
  draw.reshape_input(1, shape);
  if (call.inputs.size() > 2 && call.inputs[2]) draw.reshape_input(2, shape);
  return true;
}

bool break_zero_point_shape(Draw& draw) {
  const Case& call = draw.call();
  if (call.inputs.size() < 3 || !call.inputs[2] || call.inputs[0]->tensor.size() == 0) return false;
  draw.reshape_input(2, {call.inputs[1]->tensor.size() + 1});
  return true;
}

}  // namespace

DTypes quantized_dtypes() {
  using enum DType;
  return DTypes{int8, uint8, int16, uint16} + dtypes::float8s() + dtypes::sub_byte();
}

bool has_offset(const Call& call) {
  const Tensor* zero_point = call.optional_input(2);
  for (int64_t i = 0; zero_point != nullptr && i < zero_point->size(); ++i) {
    if (zero_point->real(i) != 0) return true;
  }
  return false;
}

void add_granularity(OpSpec& spec) {
  spec.attributes.push_back({"axis", int64_t{1}});
  spec.attributes.push_back({"block_size", int64_t{0}});
  spec.rules = {
      {"C1", "block_size is not negative, and axis is in range unless there is one scale"},
      {"C2",
       "the scale is a scalar, a list as long as the axis, or with block_size of x's shape with "
       "one element for each block along the axis",
       break_scale_length},
      {"C3", "the zero point has the scale's shape", break_zero_point_shape}};
  spec.features = {
      {"granularity", "0 per tensor, 1 per axis, 2 blocked",
       [](const Call& call) { return static_cast<int>(granularity_of(call)); }},
      {"scales", "how many elements the scale has",
       [](const Call& call) { return call.input(1).size(); }},
      {"offset", "1 if some zero point is not 0", has_offset},
      {"scale_precision", "the significand bits of the scale's dtype; 0 for an integer",
       [](const Call& call) { return info(call.input(1).dtype()).format.precision; }}};
  spec.propagate = [](const Call&, const std::vector<Marks>& inputs) { return inputs[0]; };
}

Standing check_granularity(const Call& call) {
  const Tensor& scale = call.input(1);
  const Tensor* zero_point = call.optional_input(2);
  call.require(call.integer("block_size") >= 0, "C1");
  const std::optional<Shape> along_axis = scale_shape_along_axis(call);
  call.require(along_axis || is_single(scale), "C1");
  call.require(scale.shape() == along_axis || is_single(scale), "C2");
  const bool same_shapes = zero_point == nullptr || zero_point->shape() == scale.shape();
  call.require(same_shapes || (is_single(scale) && is_single(*zero_point)), "C3");

  bool settled = same_shapes && (scale.shape() == along_axis ||
                                 (scale.rank() == 0 && call.integer("block_size") == 0));
  for (int64_t i = 0; i < scale.size() && settled; ++i)
    settled = scale.real(i) > 0 && scale.real(i) < infinity;
  return settled ? Standing::valid : Standing::unsettled;
}

Shape draw_granularity(Draw& draw, const Shape& shape) {
  const auto granularity =
      static_cast<Granularity>(draw.integer("granularity", 0, shape.empty() ? 0 : 2, [&] {
        return shape.empty() ? 0 : draw.random().weighted({40, 30, 30});
      }));
  if (granularity != Granularity::blocked && draw.present("block_size", 0.1))
    draw.set("block_size", int64_t{0});
  const int rank = static_cast<int>(shape.size());
  if (granularity == Granularity::per_tensor) {
    if (rank > 0 && draw.chance("idle_axis", 0.15)) draw.set("axis", draw.axis("axis", rank));
    return draw.chance("list_of_one", 0.15) ? Shape{1} : Shape{};
  }
  const size_t axis = draw.axis_attribute("axis", rank, 1);
  if (granularity == Granularity::per_axis) return {shape[axis]};
  const int64_t block_size = draw_block_size(draw, shape[axis]);
  draw.set("block_size", block_size);
  Shape blocks = shape;
  blocks[axis] = count_blocks(shape[axis], block_size);
  return blocks;
}

Tensor draw_scale(Draw& draw, const char* key, DType dtype, const Shape& shape, double fitting) {
  const DTypeInfo& type = info(dtype);
  const Number first = draw.value(key, dtype, 1, [&] {
    const Number scale =
        std::clamp<Number>(sample_scale(draw.random(), dtype, fitting), type.lowest, type.highest);
    return nearest_value(dtype, scale) == 0 ? 1 : scale;
  });
  if (first == 0 || !std::isfinite(first)) throw generators::Rejected();
  static constexpr std::array factors{1.0, 2.0, 4.0, 3.0, 1.5, 8.0, 1.25};
  const int distinct = draw.chance("scales_differ", 0.9) ? std::ssize(factors) : 1;
  Tensor pool(dtype, {distinct});
  for (int i = 0; i < distinct; ++i)
    pool.set(i, std::clamp(first * factors[static_cast<size_t>(i)], type.lowest, type.highest));
  Tensor scale(dtype, shape);
  for (int64_t i = 0; i < scale.size(); ++i) scale.copy(i, pool, scramble(i, distinct));
  return scale;
}

Tensor draw_zero_point(Draw& draw, const char* key, DType dtype, const Shape& shape) {
  const DTypeInfo& type = info(dtype);
  Random& random = draw.random();
  // The floats are seldom given one.
  const double share = is_float(dtype) ? 0.1 : 0.75;
  const Number first = draw.value(key, dtype, 0, [&]() -> Number {
    if (!random.chance(share)) return 0;
    const Number any = type.lowest + (type.highest - type.lowest) * random.unit();
    return random.among<Number>(
        {1, type.lowest, type.highest, (type.lowest + type.highest + 1) / 2, any, any, any});
  });
  if (!std::isfinite(first)) throw generators::Rejected();
  const int distinct = draw.chance("zero_points_differ", first == 0 ? share / 2 : 0.9) ? 4 : 1;
  Tensor pool(dtype, {distinct});
  for (int i = 0; i < distinct; ++i)
    pool.set(i, first > 0 && first - 3 >= type.lowest ? first - i : first + i);
  Tensor zero_point(dtype, shape);
  for (int64_t i = 0; i < zero_point.size(); ++i) zero_point.copy(i, pool, scramble(i, distinct));
  return zero_point;
}

ScaledRuns::ScaledRuns(const Call& call)
    : scales_(call.input(1)), zero_points_(call.optional_input(2)) {
  const Tensor& x = call.input(0);
  if (x.size() == 0) return;
  const Granularity granularity = granularity_of(call);
  if (granularity == Granularity::per_tensor) {
    length_ = x.size();
  } else {
    const size_t axis = oracles::resolve_axis(call.integer("axis"), x.rank()).value();
    extent_ = x.shape()[axis];
    is_blocked_ = granularity == Granularity::blocked;
    (is_blocked_ ? lanes_ : length_) = row_major_strides(x.shape())[axis];
    if (is_blocked_) block_size_ = call.integer("block_size");
    blocks_ = count_blocks(extent_, block_size_);
  }
  outer_ = x.size() / (extent_ * lanes_ * length_);
}

}  // namespace opconform::ops
