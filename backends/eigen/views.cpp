// Matrix's indexed and triangular views.
#include "array_maps.hpp"
#include "cast.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"

namespace opconform::eigen {
namespace {

void gather(const abi::Call& call) {
  const Dense input(call.input(0));
  const Dense output = expected_output(call);
  const Fold fold = input.around(axis_index(call.integer("axis", 0), input.shape().size()));
  std::vector<int64_t> rows = integers(call.input(1));
  for (int64_t& row : rows) row += row < 0 ? fold.extent : 0;
  dispatch_width(input.dtype(), [&]<class T>(T) {
    for (int64_t i = 0; i < fold.outer; ++i) {
      as_matrix<T>(output, std::ssize(rows), fold.inner, i) =
          as_matrix<T>(input, fold.extent, fold.inner, i)(std::span(rows), Eigen::all);
    }
  });
}

template <unsigned Part>
void keep_triangle(const Dense& input, const Dense& output) {
  const Fold fold = input.around(input.shape().size() - 2);
  dispatch_width(input.dtype(), [&]<class T>(T) {
    for (int64_t i = 0; i < fold.outer; ++i) {
      as_matrix<T>(output, fold.extent, fold.inner, i) =
          as_matrix<T>(input, fold.extent, fold.inner, i).template triangularView<Part>();
    }
  });
}

void trilu(const abi::Call& call) {
  const Dense input(call.input(0));
  const Dense output = expected_output(call);
  const oc_tensor* offset = call.optional_input(1);
  const int64_t k = offset != nullptr ? integers(*offset)[0] : 0;
  const bool upper = call.integer("upper", 1) != 0;
  if (upper && k == 0) return keep_triangle<Eigen::Upper>(input, output);
  if (upper && k == 1) return keep_triangle<Eigen::StrictlyUpper>(input, output);
  if (!upper && k == 0) return keep_triangle<Eigen::Lower>(input, output);
  if (!upper && k == -1) return keep_triangle<Eigen::StrictlyLower>(input, output);
  throw abi::Unsupported("Eigen's triangles end at the main diagonal");
}

}  // namespace

void add_views(const oc_setup& setup) {
  abi::add_op(setup, "gather", OC_EVERY_DTYPE, 0, gather);
  abi::add_op(setup, "trilu", OC_EVERY_DTYPE, 0, trilu);
}

}  // namespace opconform::eigen
