#include "checks.hpp"
#include "dtypes.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::opencl {
namespace {

enum class Side { left, right };

abi::Extents batch_axes(abi::Extents axes) {
  return axes.first(axes.size() < 2 ? 0 : axes.size() - 2);
}

/// A vector is one row on the left, and one column on the right.
Matrices matrices_of(const oc_tensor& tensor, Side side, const Shape& batch) {
  const int last = tensor.rank - 1;
  Matrices matrices{.starts = broadcast_view(batch_axes(abi::shape(tensor)),
                                             batch_axes(abi::strides(tensor)), batch),
                    .rows = last > 0 ? tensor.shape[last - 1] : 1,
                    .row_stride = last > 0 ? tensor.strides[last - 1] : 0,
                    .columns = tensor.shape[last],
                    .column_stride = tensor.strides[last]};
  if (last == 0 && side == Side::right) {
    std::swap(matrices.rows, matrices.columns);
    std::swap(matrices.row_stride, matrices.column_stride);
  }
  return matrices;
}

int64_t tiles_along(int64_t extent) { return (extent + tile_size - 1) / tile_size; }

void matmul(Device& device, const abi::Call& call) {
  const oc_tensor& a = call.input(0);
  const oc_tensor& b = call.input(1);
  require_same_dtype(a, b);
  require(a.rank > 0 && b.rank > 0, "a scalar is no matrix");
  Shape shape = broadcast_shape(batch_axes(abi::shape(a)), batch_axes(abi::shape(b)));
  const Matrices left = matrices_of(a, Side::left, shape);
  const Matrices right = matrices_of(b, Side::right, shape);
  require(left.columns == right.rows, "{} columns meet {} rows", left.columns, right.rows);

  const int64_t tiles_down = tiles_along(left.rows);
  const int64_t tiles_across = tiles_along(right.columns);
  const int64_t tiles = product(shape) * tiles_down * tiles_across;
  if (a.rank > 1) shape.push_back(left.rows);
  if (b.rank > 1) shape.push_back(right.columns);
  device.launch({"matmul.cl", "matmul", arithmetic_of(a.dtype)}, tiles,
                {input_memory(a), left, input_memory(b), right, a.dtype,
                 output_memory(call, a.dtype, shape), tiles, tiles_down, tiles_across});
}

}  // namespace

void add_matmul(const OpTable& ops) { ops.add("matmul", numbers, matmul); }

}  // namespace opconform::opencl
