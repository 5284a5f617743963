#include "ops/movement/moving.hpp"

#include <numeric>

namespace opconform::ops {

OpSpec moving_op(std::string name, const std::string& onnx_name, std::string summary,
                 DTypes dtypes) {
  OpSpec spec = onnx_op(std::move(name), onnx_name, std::move(summary), std::move(dtypes));
  spec.verdict = copy_verdict;
  return spec;
}

void expect_same_elements(const Call& call, Outputs outputs) {
  outputs[0].expect_copy(0, call.input(0), 0, outputs[0].size());
}

Around::Around(const Shape& shape, size_t axis)
    : outer(element_count({shape.begin(), shape.begin() + static_cast<ptrdiff_t>(axis)})),
      extent(shape[axis]),
      inner(element_count({shape.begin() + static_cast<ptrdiff_t>(axis) + 1, shape.end()})) {}

Shape with_extent(Shape shape, size_t axis, int64_t extent) {
  shape[axis] = extent;
  return shape;
}

Integers first_integers(int64_t count) {
  Integers list(static_cast<size_t>(count));
  std::iota(list.begin(), list.end(), 0);
  return list;
}

Integers read_list(const Call& call, size_t slot, std::string_view rule, DType dtype) {
  const Tensor& list = call.input(slot);
  call.require(is_index_dtype(dtype) && list.dtype() == dtype && list.rank() == 1, rule);
  return list.integers();
}

size_t read_axis(const Call& call, int rank, std::string_view rule) {
  const auto axis = oracles::resolve_axis(call.integer("axis"), rank);
  call.require(axis.has_value(), rule);
  return *axis;
}

std::vector<size_t> read_axes(const Call& call, const Integers& listed, int rank,
                              std::string_view range_rule, std::string_view repeat_rule) {
  std::vector<size_t> axes;
  for (const int64_t each : listed) {
    const auto axis = oracles::resolve_axis(each, rank);
    call.require(axis.has_value(), range_rule);
    call.require(std::ranges::count(axes, *axis) == 0, repeat_rule);
    axes.push_back(*axis);
  }
  return axes;
}

spec::Rule axis_rule(std::string id, int added) {
  return {std::move(id), added == 0 ? "axis lies in [-rank, rank)" : "axis is one of the output's",
          [added](Draw& draw) {
            draw.set("axis", missing_axis(draw, draw.call().inputs[0]->tensor.rank() + added));
            return true;
          }};
}

bool break_listed_axis(Draw& draw, size_t slot, int rank) {
  auto& inputs = draw.call().inputs;
  if (inputs.size() <= slot || !inputs[slot] || inputs[slot]->tensor.size() == 0) return false;
  inputs[slot]->tensor.set_integer(0, missing_axis(draw, rank));
  return true;
}

bool replace_list(Draw& draw, size_t slot, const Integers& list) {
  auto& inputs = draw.call().inputs;
  inputs.resize(std::max(inputs.size(), slot + 1));
  inputs[slot] = Input{Tensor::list(DType::int64, list), Role::parameter};
  return true;
}

bool lengthen_input(Draw& draw, size_t slot) {
  auto& inputs = draw.call().inputs;
  if (inputs.size() <= slot || !inputs[slot] || inputs[slot]->tensor.rank() == 0) return false;
  Shape shape = inputs[slot]->tensor.shape();
  ++shape.back();
  draw.reshape_input(slot, shape);
  return true;
}

bool add_axis(Draw& draw, size_t slot) {
  Shape shape = draw.call().inputs[slot]->tensor.shape();
  shape.push_back(1);
  draw.reshape_input(slot, shape);
  return std::ssize(shape) <= max_rank;
}

spec::DerivedFeature bits_feature(std::string name, size_t slot) {
  return {std::move(name), "32 or 64, for the dtype of that input",
          [slot](const Call& call) { return info(call.input(slot).dtype()).bits; }};
}

DType draw_index_dtype(Draw& draw) {
  return draw.chance("int32_indices", 0.3) ? DType::int32 : DType::int64;
}

std::optional<size_t> draw_optional_axis(Draw& draw, int rank) {
  if (rank == 0 || !draw.present("axis", 0.6)) return std::nullopt;
  const int64_t axis = draw.axis("axis", rank);
  draw.set("axis", axis);
  return oracles::resolve_axis(axis, rank);
}

int64_t sample_position(Random& random, int64_t extent, DType dtype) {
  const int kind = random.weighted({50, 35, 15});
  if (kind == 0) return random.between(-extent, extent);
  if (kind == 1) return random.among<int64_t>({0, extent, -extent}) + random.between(-1, 1);
  const auto limit = random.among<Number>({0x1p63L, 0x1p63L, 0x1p31L, 0x1p32L});
  const Number near = random.among<Number>(
      {limit - 1, -limit, limit - 1, -limit, limit - 2, limit, limit + 1, 1 - limit});
  return static_cast<int64_t>(nearest_value(dtype, near));
}

int64_t draw_position(Draw& draw, generators::Key key, int64_t extent) {
  return draw.integer(key, INT64_MIN, INT64_MAX,
                      [&] { return sample_position(draw.random(), extent); });
}

int64_t room_to_grow(const Shape& input, const Shape& output) {
  // An empty axis counts as one, so that the others stay bounded too.
  const auto bulk = [](const Shape& shape) {
    double product = 1;
    for (const int64_t extent : shape) product *= static_cast<double>(std::max<int64_t>(extent, 1));
    return product;
  };
  return static_cast<int64_t>(std::clamp((2 * bulk(input) + 4096) / bulk(output), 1.0, 0x1p32));
}

int64_t sample_count(Random& random, int64_t most) {
  const int kind = random.weighted({4, 22, 40, 17, 17});
  if (kind < 2) return std::min<int64_t>(kind, most);
  if (kind == 2) return std::min(random.between(2, 5), most);
  if (kind == 3)
    return std::min((int64_t{1} << random.between(3, 8)) + random.between(-1, 1), most);
  return random.between(std::min<int64_t>(most, 1), most);
}

void reject_if_vast(const Shape& input, const Shape& output) {
  if (element_count(output) / 16 > element_count(input) + (1 << 18)) throw generators::Rejected();
}

}  // namespace opconform::ops
