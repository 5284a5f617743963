#include "movement.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"

namespace opconform::eigen {
namespace {

/// Each type costs seconds of compilation, and the unsigned ones would run int64's scalar code.
using Multipliable = Floats::With<int32_t, int64_t>;

template <class T>
auto matrix(const Dense& stack, int64_t index, int64_t rows, int64_t columns) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Matrix::Map(static_cast<T*>(stack.data()) + index * rows * columns, rows, columns);
}

Dense stacked(const Dense& matrices, Shape batch) {
  batch.insert(batch.end(), matrices.shape().end() - 2, matrices.shape().end());
  return broadcast(matrices, batch);
}

void matmul(const abi::Call& call) {
  Dense a(call.input(0));
  Dense b(call.input(1));
  const Dense output = expected_output(call);
  const int64_t depth = a.shape().back();
  if (a.shape().size() == 1) a = a.reshaped({1, depth});
  if (b.shape().size() == 1) b = b.reshaped({depth, 1});
  const int64_t rows = a.shape().end()[-2];
  const int64_t columns = b.shape().back();

  Shape batch = output.shape();
  batch.resize(std::max(a.shape().size(), b.shape().size()) - 2);
  a = stacked(a, batch);
  b = stacked(b, batch);
  const int64_t count = a.around(batch.size()).outer;
  Multipliable::dispatch(a.dtype(), [&]<class T>(T) {
    for (int64_t i = 0; i < count; ++i) {
      matrix<T>(output, i, rows, columns).noalias() =
          matrix<T>(a, i, rows, depth) * matrix<T>(b, i, depth, columns);
    }
  });
}

}  // namespace

void add_matmul(const oc_setup& setup) {
  abi::add_op(setup, "matmul", Multipliable::dtypes, 0, matmul);
}

}  // namespace opconform::eigen
