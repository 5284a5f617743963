// Tensor's running sums and products, and the positions of extremes.
#include "cast.hpp"
#include "movement.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

using Scalars = Floats::With<int32_t, int64_t>;

void add_scan(const oc_setup& setup, const char* op, auto scan) {
  abi::add_op(setup, op, Scalars::dtypes, 0, [scan](const abi::Call& call) {
    const Dense input(call.input(0));
    const Dense output = expected_output(call);
    const size_t axis = axis_index(integers(call.input(1))[0], input.shape().size());
    const bool exclusive = call.integer("exclusive", 0) != 0;
    const bool backwards = call.integer("reverse", 0) != 0;
    const Dense terms = backwards ? reverse(input, axis) : input;
    const Dense totals(input.dtype(), input.shape(), backwards ? nullptr : output.data());
    Scalars::dispatch(input.dtype(), [&]<class T>(T) {
      folded<T>(totals, axis) = scan(folded<T>(terms, axis), exclusive);
    });
    if (backwards) reverse(totals, axis, output.data());
  });
}

void add_position(const oc_setup& setup, const char* op, auto position) {
  abi::add_op(setup, op, Scalars::dtypes, 0, [position](const abi::Call& call) {
    if (call.integer("select_last_index", 0) != 0) {
      throw abi::Unsupported("Eigen gives the first of equal elements");
    }
    const Dense input(call.input(0));
    const size_t axis = axis_index(call.integer("axis", 0), input.shape().size());
    const Fold fold = input.around(axis);
    TensorMap<int64_t, 2> output(static_cast<int64_t*>(expected_output(call).data()), fold.outer,
                                 fold.inner);
    Scalars::dispatch(input.dtype(),
                      [&]<class T>(T) { output = position(folded<T>(input, axis)); });
  });
}

}  // namespace

void add_scans(const oc_setup& setup) {
  add_scan(setup, "cumsum", [](const auto& x, bool exclusive) { return x.cumsum(1, exclusive); });
  add_scan(setup, "cumprod", [](const auto& x, bool exclusive) { return x.cumprod(1, exclusive); });
  add_position(setup, "argmax", [](const auto& x) { return x.argmax(1); });
  add_position(setup, "argmin", [](const auto& x) { return x.argmin(1); });
}

}  // namespace opconform::eigen
