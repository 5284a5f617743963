// Matrix's and Array's predefined contents.
#include "array_maps.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"

namespace opconform::eigen {
namespace {

void linspace(const abi::Call& call) {
  if (call.integer("endpoint", 1) == 0) throw abi::Unsupported("LinSpaced always includes its end");
  const Dense output = expected_output(call);
  const double start = call.real("start", 0);
  // Eigen defines a single element to be the end.
  const double stop = output.elements() == 1 ? start : call.real("stop", 0);
  WideFloats::dispatch(output.dtype(), [&]<class T>(T) {
    as_array<T>(output).setLinSpaced(static_cast<T>(start), static_cast<T>(stop));
  });
}

void eye_like(const abi::Call& call) {
  if (call.integer("k", 0) != 0) throw abi::Unsupported("Eigen's identity has the main diagonal");
  const Dense output = expected_output(call);
  Reals::dispatch(output.dtype(), [&]<class T>(T) {
    as_matrix<T>(output, output.shape()[0], output.shape()[1]).setIdentity();
  });
}

void constant_of_shape(const abi::Call& call) {
  const Dense output = expected_output(call);
  const oc_tensor* value = call.optional_input(1);
  dispatch_width(output.dtype(), [&]<class T>(T) {
    as_array<T>(output).setConstant(value != nullptr ? abi::values<T>(*value)[0] : T{});
  });
}

}  // namespace

void add_filling(const oc_setup& setup) {
  abi::add_op(setup, "linspace", WideFloats::dtypes, 0, linspace);
  abi::add_op(setup, "eye_like", Reals::dtypes, 0, eye_like);
  abi::add_op(setup, "constant_of_shape", Reals::dtypes, 0, constant_of_shape);
}

}  // namespace opconform::eigen
