#include <algorithm>
#include <bit>

#include "checks.hpp"
#include "dtypes.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::opencl {
namespace {

Rows rows_of(const oc_tensor& tensor, const std::vector<bool>& reduced) {
  Rows rows{.count = 1, .length = 1};
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    append_axis(reduced[axis] ? rows.along : rows.starts, tensor.shape[axis], tensor.strides[axis]);
    (reduced[axis] ? rows.length : rows.count) *= tensor.shape[axis];
  }
  const auto useful = static_cast<uint64_t>(std::clamp<int64_t>(rows.length, 1, group_size));
  rows.lanes = static_cast<int64_t>(std::bit_floor(useful));
  return rows;
}

KernelName kernel_for(const abi::Call& call) {
  return {"reductions.cl", call.raw().op, arithmetic_of(call.input(0).dtype)};
}

std::vector<bool> reduced_axes(const abi::Call& call) {
  const int rank = call.input(0).rank;
  const oc_tensor* named = call.optional_input(1);
  const auto axes =
      named ? checked_axes(*named, abi::dtype_set(OC_INT64), rank) : std::vector<size_t>{};
  const bool all = axes.empty() && call.integer("noop_with_empty_axes", 0) == 0;
  std::vector<bool> reduced(static_cast<size_t>(rank), all);
  for (const size_t axis : axes) reduced[axis] = true;
  return reduced;
}

void reduce(Device& device, const abi::Call& call) {
  const oc_tensor& data = call.input(0);
  const std::vector<bool> reduced = reduced_axes(call);
  const bool keepdims = call.integer("keepdims", 1) != 0;
  Shape shape;
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    if (keepdims || !reduced[axis]) shape.push_back(reduced[axis] ? 1 : data.shape[axis]);
  }
  const Rows rows = rows_of(data, reduced);
  device.launch(kernel_for(call), groups_for(rows.count * rows.lanes),
                {input_memory(data), rows, data.dtype, output_memory(call, data.dtype, shape)});
}

void softmax(Device& device, const abi::Call& call) {
  const oc_tensor& x = call.input(0);
  const size_t axis = checked_axis(call.integer("axis", -1), x.rank);
  std::vector<bool> reduced(static_cast<size_t>(x.rank));
  reduced[axis] = true;
  const Rows rows = rows_of(x, reduced);
  device.launch(kernel_for(call), groups_for(rows.count * rows.lanes),
                {input_memory(x), rows, x.dtype, output_memory(call, x.dtype, abi::shape(x)),
                 product(abi::shape(x).subspan(axis + 1))});
}

}  // namespace

void add_reductions(const OpTable& ops) {
  ops.add("reduce_sum", numbers, reduce);
  ops.add("reduce_max", numbers_and_bool, reduce);
  ops.add("softmax", floats, softmax, OC_IN_PLACE);
}

}  // namespace opconform::opencl
