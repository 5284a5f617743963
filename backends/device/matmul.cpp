#include "checks.hpp"
#include "dtypes.hpp"
#include "movement.hpp"
#include "number.hpp"
#include "ops.hpp"

namespace opconform::device {
namespace {

enum class Side { left, right };

abi::Extents batch_axes(abi::Extents axes) {
  return axes.first(axes.size() < 2 ? 0 : axes.size() - 2);
}

void transpose(Matrices& matrices) {
  std::swap(matrices.rows, matrices.columns);
  std::swap(matrices.row_stride, matrices.column_stride);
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
  if (last == 0 && side == Side::right) transpose(matrices);
  return matrices;
}

/// alpha * a b + beta * c, where a, b and c are the call's inputs.
struct Product {
  Matrices left;
  Matrices right;
  int64_t batch = 1;
  Shape shape;
  double alpha = 1;
  double beta = 0;
};

int64_t tiles_along(int64_t extent) { return (extent + tile_size - 1) / tile_size; }

void by_own_kernel(Kernels& kernels, const abi::Call& call, const Product& product) {
  const oc_dtype dtype = call.input(0).dtype;
  const oc_tensor* c = call.optional_input(2);
  const Arithmetic arithmetic = arithmetic_of(dtype);
  const int64_t tiles_down = tiles_along(product.left.rows);
  const int64_t tiles_across = tiles_along(product.right.columns);
  const int64_t tiles = product.batch * tiles_down * tiles_across;
  kernels.launch(
      {"matmul.cl", "matmul", arithmetic}, tiles,
      {device::input(call.input(0)), product.left, device::input(call.input(1)), product.right,
       input_or_null(c), c != nullptr ? stretched_view(*c, product.shape) : View{},
       Number(product.alpha, arithmetic).argument(), Number(product.beta, arithmetic).argument(),
       dtype, device::output(call, dtype, product.shape), tiles, tiles_down, tiles_across});
}

/// BLAS takes a matrix as it lies if it is dense along one axis; others are copied to `packed`.
Gemm::Operand blas_operand(Kernels& kernels, const oc_tensor& tensor, const Matrices& matrices,
                           int64_t batch, std::vector<std::byte>& packed) {
  const auto& [starts, rows, row_stride, columns, column_stride] = matrices;
  if (starts.rank <= 1 && tensor.elements > 0) {
    if (column_stride == 1 && row_stride >= columns) {
      return {device::input(tensor), false, row_stride, starts.stride[0]};
    }
    if (row_stride == 1 && column_stride >= rows) {
      return {device::input(tensor), true, column_stride, starts.stride[0]};
    }
  }
  View view = starts;
  append_axis(view, rows, row_stride);
  append_axis(view, columns, column_stride);
  packed.resize(static_cast<size_t>(batch * rows * columns * width_of(tensor.dtype)));
  copy(kernels, tensor, view, {Argument::Use::written, packed});
  return {{Argument::Use::read, packed}, false, std::max<int64_t>(columns, 1), rows * columns};
}

void by_library(Kernels& kernels, const abi::Call& call, const Product& product) {
  MatrixLibrary& library = *kernels.libraries().matrix;
  const oc_dtype dtype = call.input(0).dtype;
  if (!contains(library.dtypes(), dtype)) {
    throw abi::Unsupported(fmt::format("{} has no product of this dtype", library.name()));
  }
  const Argument result = device::output(call, dtype, product.shape);
  if (const oc_tensor* c = call.optional_input(2)) {
    copy(kernels, *c, stretched_view(*c, product.shape), result);
  }
  if (result.bytes.empty()) return;
  std::array<std::vector<std::byte>, 2> packed;
  library.multiply(
      call, {.dtype = dtype,
             .batch = product.batch,
             .rows = product.left.rows,
             .columns = product.right.columns,
             .depth = product.left.columns,
             .alpha = product.alpha,
             .beta = product.beta,
             .left = blas_operand(kernels, call.input(0), product.left, product.batch, packed[0]),
             .right = blas_operand(kernels, call.input(1), product.right, product.batch, packed[1]),
             .result = result});
}

void multiply(Kernels& kernels, const abi::Call& call, const Product& product) {
  require_same_dtype(call.input(0), call.input(1));
  require(product.left.columns == product.right.rows, "{} columns meet {} rows",
          product.left.columns, product.right.rows);
  (uses_library(call) ? by_library : by_own_kernel)(kernels, call, product);
}

void matmul(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& a = call.input(0);
  const oc_tensor& b = call.input(1);
  require(a.rank > 0 && b.rank > 0, "a scalar is no matrix");
  const Shape batch = broadcast_shape(batch_axes(abi::shape(a)), batch_axes(abi::shape(b)));
  Product whole{matrices_of(a, Side::left, batch), matrices_of(b, Side::right, batch),
                product(batch), batch};
  if (a.rank > 1) whole.shape.push_back(whole.left.rows);
  if (b.rank > 1) whole.shape.push_back(whole.right.columns);
  multiply(kernels, call, whole);
}

void gemm(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& a = call.input(0);
  const oc_tensor& b = call.input(1);
  require(a.rank == 2 && b.rank == 2, "both factors must have rank 2");
  Product whole{.left = matrices_of(a, Side::left, {}),
                .right = matrices_of(b, Side::right, {}),
                .alpha = call.real("alpha", 1)};
  if (call.integer("transA", 0) != 0) transpose(whole.left);
  if (call.integer("transB", 0) != 0) transpose(whole.right);
  whole.shape = {whole.left.rows, whole.right.columns};
  if (const oc_tensor* c = call.optional_input(2)) {
    require_same_dtype(a, *c);
    whole.beta = call.real("beta", 1);
  }
  multiply(kernels, call, whole);
}

}  // namespace

void add_matmul(const OpTable& ops) {
  ops.add("matmul", numbers, matmul);
  ops.add("gemm", floats, gemm);
  for (const char* op : {"matmul", "gemm"}) ops.add_library(op, ops.libraries().matrix->name());
}

}  // namespace opconform::device
