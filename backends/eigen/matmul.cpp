#include "array_maps.hpp"
#include "movement.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"

namespace opconform::eigen {
namespace {

/// Each type costs seconds of compilation, and the unsigned ones would run int64's scalar code.
using Multipliable = Floats::With<int32_t, int64_t>;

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
      as_matrix<T>(output, rows, columns, i).noalias() =
          as_matrix<T>(a, rows, depth, i) * as_matrix<T>(b, depth, columns, i);
    }
  });
}

/// A transposed operand is a column-major matrix, which has kernels of its own.
void gemm(const abi::Call& call) {
  const Dense a(call.input(0));
  const Dense b(call.input(1));
  const Dense output = expected_output(call);
  const oc_tensor* addend = call.optional_input(2);
  WideFloats::dispatch(a.dtype(), [&]<class T>(T) {
    const auto whole = [](const Dense& x) { return as_matrix<T>(x, x.shape()[0], x.shape()[1]); };
    const auto oriented = [&](const Dense& x, const char* flag, const auto& use) {
      call.integer(flag, 0) != 0 ? use(whole(x).transpose()) : use(whole(x));
    };
    auto result = whole(output);
    result.setZero();
    if (addend != nullptr) {
      result = T(call.real("beta", 1)) * whole(broadcast(Dense(*addend), output.shape()));
    }
    oriented(a, "transA", [&](const auto& left) {
      oriented(b, "transB", [&](const auto& right) {
        result.noalias() += T(call.real("alpha", 1)) * (left * right);
      });
    });
  });
}

}  // namespace

void add_matmul(const oc_setup& setup) {
  abi::add_op(setup, "matmul", Multipliable::dtypes, 0, matmul);
  abi::add_op(setup, "gemm", WideFloats::dtypes, 0, gemm);
}

}  // namespace opconform::eigen
