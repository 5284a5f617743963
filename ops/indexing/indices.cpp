#include "ops/indexing/indices.hpp"

#include <numeric>

namespace opconform::ops {
namespace {

enum Pattern : uint8_t { consecutive, strided, uniform, constant, ends };

/// One that visits every position before it comes back to any.
int64_t sample_full_stride(Random& random, int64_t positions) {
  int64_t stride = random.between(1, positions);
  while (std::gcd(stride, positions) != 1) --stride;
  return stride;
}

}  // namespace

void draw_indices(Draw& draw, DType dtype, const Shape& shape, const IndexPlan& plan) {
  const int64_t positions = element_count(plan.extents);
  if (draw.data(dtype, shape).size() == 0 || positions == 0) return;
  Random& random = draw.random();
  const int pattern = plan.mostly_distinct ? random.weighted({25, 67, 6, 1, 1})
                                           : random.weighted({12, 18, 52, 8, 10});
  const int64_t stride = pattern == consecutive ? 1 : sample_full_stride(random, positions);
  const double negative_share = plan.from_either_end ? random.among({0.0, 0.0, 0.0, 0.5, 0.5, 1.0}) : 0;
  const uint64_t seed = random.bits();
  const auto position_of = [&](int64_t tuple) {
    if (pattern == uniform) return random.between(0, positions - 1);
    if (pattern == ends) return random.chance(0.5) ? 0 : positions - 1;
    if (pattern == constant) return stride - 1;
    const int64_t run = tuple / plan.inner / plan.along * plan.inner + tuple % plan.inner;
    const int64_t start = Random(seed + static_cast<uint64_t>(run)).between(0, positions - 1);
    return static_cast<int64_t>((start + Int128{stride} * (tuple / plan.inner % plan.along)) % positions);
  };
  const int64_t components = std::ssize(plan.extents);
  int64_t rest = 0;
  rework_data(draw, [&](Tensor& indices, int64_t i) {
    if (i % components == 0) rest = position_of(i / components);
    const int64_t extent = plan.extents[static_cast<size_t>(i % components)];
    indices.set_integer(i, rest % extent - (random.chance(negative_share) ? extent : 0));
    rest /= extent;
  });
}

void repair_indices(Input& indices, const Shape& extents, bool from_either_end) {
  if (indices.role != Role::data) return;
  Tensor& tensor = indices.tensor;
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const int64_t extent = extents[static_cast<size_t>(i) % extents.size()];
    const auto index = static_cast<int64_t>(tensor.integer(i));
    if (extent == 0 || (index < extent && index >= (from_either_end ? -extent : 0))) continue;
    tensor.set_integer(i, floor_mod(index, extent));
    // Components that share memory may index axes of different extents.
    Shape& strides = indices.layout.strides;
    if (extents.size() > 1 && !strides.empty() && strides.back() == 0) strides.clear();
  }
}

Integers read_indices(const Call& call, size_t slot, const Shape& extents, std::string_view rule) {
  Integers indices = call.input(slot).integers();
  size_t component = 0;
  for (int64_t& index : indices) {
    const int64_t extent = extents[component];
    call.require(-extent <= index && index < extent, rule);
    if (index < 0) index += extent;
    if (++component == extents.size()) component = 0;
  }
  return indices;
}

bool plant_index(Draw& draw, size_t slot, int64_t value, int64_t tuple_size) {
  auto& inputs = draw.call().inputs;
  // With nothing to move, a kernel has no cause to look at its indices.
  if (inputs.size() <= slot || std::ranges::any_of(inputs, [](const auto& input) {
        return input->tensor.size() == 0;
      }))
    return false;
  // As a parameter it is neither repaired nor overwritten while the case shrinks.
  Input& indices = *inputs[slot];
  indices = {Tensor(indices.tensor.dtype(), indices.tensor.shape()), Role::parameter};
  indices.tensor.set_integer(indices.tensor.size() - tuple_size, value);
  return true;
}

size_t axis_in(const Case& call, int64_t by_default) {
  const Value* axis = find_value(call.attributes, "axis");
  return oracles::resolve_axis(axis ? std::get<int64_t>(*axis) : by_default,
                               call.inputs[0]->tensor.rank())
      .value_or(0);
}

}  // namespace opconform::ops
