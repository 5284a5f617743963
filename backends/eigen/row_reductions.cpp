// Matrix's partial reductions. The reduced axes are moved to the end, and make up a row.
#include "array_maps.hpp"
#include "movement.hpp"
#include "ops.hpp"
#include "reduced_axes.hpp"
#include "scalar_types.hpp"

namespace opconform::eigen {
namespace {

using Multipliable = Floats::With<int32_t, int64_t>;

/// A matrix with one row for each result.
Dense rows_of(const abi::Call& call) {
  const Dense input(call.input(0));
  const std::vector<bool> reduced = reduced_axes(call);
  std::vector<int64_t> order;
  Shape matrix{1, 1};
  for (const bool last : {false, true}) {
    for (size_t axis = 0; axis < reduced.size(); ++axis) {
      if (reduced[axis] != last) continue;
      order.push_back(static_cast<int64_t>(axis));
      matrix[last ? 1 : 0] *= input.shape()[axis];
    }
  }
  return transpose(input, order).reshaped(matrix);
}

template <class Scalars>
void add_rowwise(const oc_setup& setup, const char* op, auto reducer) {
  abi::add_op(setup, op, Scalars::dtypes, 0, [reducer](const abi::Call& call) {
    const Dense rows = rows_of(call);
    const Dense output = expected_output(call);
    Scalars::dispatch(rows.dtype(), [&]<class T>(T) {
      const auto matrix = as_matrix<T>(rows, rows.shape()[0], rows.shape()[1]);
      as_array<T>(output) = reducer(matrix.rowwise()).array();
    });
  });
}

}  // namespace

void add_row_reductions(const oc_setup& setup) {
  add_rowwise<Multipliable>(setup, "reduce_prod", [](const auto& rows) { return rows.prod(); });
  add_rowwise<Floats>(setup, "reduce_mean", [](const auto& rows) { return rows.mean(); });
  add_rowwise<Floats>(setup, "reduce_l2", [](const auto& rows) { return rows.norm(); });
  add_rowwise<Multipliable>(setup, "reduce_l1",
                            [](const auto& rows) { return rows.template lpNorm<1>(); });
  add_rowwise<Multipliable>(setup, "reduce_sum_square",
                            [](const auto& rows) { return rows.squaredNorm(); });
}

}  // namespace opconform::eigen
