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

/// The place that each tuple in turn addresses, among `positions`.
class Positions {
 public:
  Positions(Random& random, const IndexPlan& plan, int64_t positions)
      : random_(random),
        positions_(positions),
        along_(plan.along),
        pattern_(plan.mostly_distinct ? random.weighted({25, 67, 6, 1, 1})
                                      : random.weighted({12, 18, 52, 8, 10})),
        stride_(pattern_ == consecutive ? 1 : sample_full_stride(random, positions)),
        latest_(static_cast<size_t>(plan.inner)) {}

  int64_t next() {
    if (pattern_ == uniform) return random_.between(0, positions_ - 1);
    if (pattern_ == ends) return random_.chance(0.5) ? 0 : positions_ - 1;
    if (pattern_ == constant) return stride_ - 1;
    int64_t& position = latest_[line_];
    position = step_ == 0 ? random_.between(0, positions_ - 1) : position + stride_;
    if (position >= positions_) position -= positions_;
    if (++line_ == latest_.size()) {
      line_ = 0;
      if (++step_ == along_) step_ = 0;
    }
    return position;
  }

 private:
  Random& random_;
  int64_t positions_;
  int64_t along_;
  int pattern_;
  int64_t stride_;
  Integers latest_;  ///< For each of the lines whose tuples take turns.
  size_t line_ = 0;
  int64_t step_ = 0;
};

}  // namespace

void draw_indices(Draw& draw, DType dtype, const Shape& shape, const IndexPlan& plan) {
  const int64_t count = element_count(plan.extents);
  if (draw.data(dtype, shape).size() == 0 || count == 0) return;
  Random& random = draw.random();
  Positions positions(random, plan, count);
  const double negative_share =
      plan.from_either_end ? random.among({0.0, 0.0, 0.0, 0.5, 0.5, 1.0}) : 0;
  size_t component = 0;
  int64_t rest = 0;
  rework_data(draw, [&](Tensor& indices, int64_t i) {
    if (component == 0) rest = positions.next();
    const int64_t extent = plan.extents[component];
    int64_t index = rest;
    if (++component == plan.extents.size()) {
      component = 0;
    } else {
      index %= extent;
      rest /= extent;
    }
    indices.set_integer(i, index - extent * int64_t{random.chance(negative_share)});
  });
}

void repair_indices(Input& indices, const Shape& extents, bool from_either_end) {
  if (indices.role != Role::data) return;
  Tensor& tensor = indices.tensor;
  size_t component = 0;
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const int64_t extent = extents[component];
    if (++component == extents.size()) component = 0;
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
  if (inputs.size() <= slot ||
      std::ranges::any_of(inputs, [](const auto& input) { return input->tensor.size() == 0; }))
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
