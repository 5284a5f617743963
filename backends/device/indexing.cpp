#include "checks.hpp"
#include "dtypes.hpp"
#include "movement.hpp"
#include "ops.hpp"

namespace opconform::device {
namespace {

void where(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& condition = call.input(0);
  const oc_tensor& x = call.input(1);
  const oc_tensor& y = call.input(2);
  require_dtype(condition.dtype, truths, "condition");
  require_same_dtype(x, y);
  const Shape shape =
      broadcast_shape(abi::shape(condition), broadcast_shape(abi::shape(x), abi::shape(y)));
  const int64_t count = product(shape);
  kernels.launch(mover("where"), groups_for(count),
                 {device::input(condition), broadcast_view(condition, shape), device::input(x),
                  broadcast_view(x, shape), device::input(y), broadcast_view(y, shape),
                  width_of(x.dtype), device::output(call, x.dtype, shape), count});
}

/// How the data and the indices are walked along each axis of the result.
struct Walks {
  void append(int64_t extent, int64_t data_stride, int64_t index_stride) {
    shape.push_back(extent);
    append_axis(others, extent, data_stride);
    append_axis(which, extent, index_stride);
  }

  Shape shape;
  View others{};
  View which{};
};

void take(Kernels& kernels, const abi::Call& call, size_t axis, const Walks& walks) {
  const oc_tensor& data = call.input(0);
  const oc_tensor& chosen = call.input(1);
  require_dtype(chosen.dtype, indices, "indices");
  // Apart from the gathering, which reads no index if the result is empty.
  Flag outside;
  kernels.launch(mover("check_indices"), groups_for(chosen.elements),
                 {device::input(chosen), view_of(chosen), chosen.dtype, data.shape[axis],
                  chosen.elements, outside.argument()});
  require(!outside.raised(), "an index lies outside axis {}", axis);
  const int64_t count = product(walks.shape);
  kernels.launch(mover("gather"), groups_for(count),
                 {device::input(data), walks.others, data.shape[axis], data.strides[axis],
                  device::input(chosen), walks.which, chosen.dtype, width_of(data.dtype),
                  device::output(call, data.dtype, walks.shape), count});
}

void gather(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& data = call.input(0);
  const oc_tensor& chosen = call.input(1);
  const size_t indexed = checked_axis(call.integer("axis", 0), data.rank);
  Walks walks;
  for (size_t axis = 0; axis < abi::shape(data).size(); ++axis) {
    if (axis != indexed) {
      walks.append(data.shape[axis], data.strides[axis], 0);
      continue;
    }
    for (int inner = 0; inner < chosen.rank; ++inner) {
      walks.append(chosen.shape[inner], 0, chosen.strides[inner]);
    }
  }
  take(kernels, call, indexed, walks);
}

void gather_elements(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& data = call.input(0);
  const oc_tensor& chosen = call.input(1);
  const size_t indexed = checked_axis(call.integer("axis", 0), data.rank);
  require(chosen.rank == data.rank, "data and indices must have one rank");
  Walks walks;
  for (size_t axis = 0; axis < abi::shape(data).size(); ++axis) {
    require(axis == indexed || chosen.shape[axis] <= data.shape[axis],
            "indices is longer than data along axis {}", axis);
    walks.append(chosen.shape[axis], axis == indexed ? 0 : data.strides[axis],
                 chosen.strides[axis]);
  }
  take(kernels, call, indexed, walks);
}

}  // namespace

void add_indexing(const OpTable& ops) {
  ops.add_mover("where", OC_EVERY_DTYPE, where);
  ops.add_mover("gather", OC_EVERY_DTYPE, gather);
  ops.add_mover("gather_elements", OC_EVERY_DTYPE, gather_elements);
}

}  // namespace opconform::device
