#include "movement.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

void add_unary(const oc_setup& setup, const char* op, auto expression) {
  abi::add_op(setup, op, Floats::dtypes, OC_IN_PLACE, [expression](const abi::Call& call) {
    const Dense input(call.input(0));
    const Dense output = expected_output(call);
    Floats::dispatch(input.dtype(),
                     [&]<class T>(T) { flat<T>(output) = expression(flat<T>(input)); });
  });
}

void add_binary(const oc_setup& setup, const char* op, auto expression) {
  abi::add_op(setup, op, Numbers::dtypes, OC_IN_PLACE, [expression](const abi::Call& call) {
    const Dense output = expected_output(call);
    const Dense a = broadcast(Dense(call.input(0)), output.shape());
    const Dense b = broadcast(Dense(call.input(1)), output.shape());
    Numbers::dispatch(a.dtype(),
                      [&]<class T>(T) { flat<T>(output) = expression(flat<T>(a), flat<T>(b)); });
  });
}

}  // namespace

void add_elementwise(const oc_setup& setup) {
  add_binary(setup, "add", std::plus{});
  add_binary(setup, "mul", std::multiplies{});
  add_binary(setup, "div", std::divides{});
  add_unary(setup, "exp", [](const auto& x) { return x.exp(); });
  add_unary(setup, "sqrt", [](const auto& x) { return x.sqrt(); });
  add_unary(setup, "tanh", [](const auto& x) { return x.tanh(); });
}

}  // namespace opconform::eigen
