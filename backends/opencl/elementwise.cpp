#include "checks.hpp"
#include "dtypes.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::opencl {
namespace {

KernelName kernel_for(const abi::Call& call) {
  return {"elementwise.cl", call.raw().op, arithmetic_of(call.input(0).dtype)};
}

void map_to(Device& device, const abi::Call& call, oc_dtype result) {
  const oc_tensor& x = call.input(0);
  device.launch(kernel_for(call), groups_for(x.elements),
                {input_memory(x), view_of(x), x.dtype, output_memory(call, result, abi::shape(x)),
                 result, x.elements});
}

void unary(Device& device, const abi::Call& call) { map_to(device, call, call.input(0).dtype); }

void cast(Device& device, const abi::Call& call) {
  if (call.dtype("to", OC_NO_DTYPE) >= OC_FLOAT8_E4M3FN)
    throw abi::Unsupported("no kernel casts to a float8, or to 4 or 2 bits");
  map_to(device, call, result_dtype(device, call, "to", OC_NO_DTYPE, numbers_and_bool));
}

void binary(Device& device, const abi::Call& call) {
  const oc_tensor& a = call.input(0);
  const oc_tensor& b = call.input(1);
  require_same_dtype(a, b);
  const Shape shape = broadcast_shape(abi::shape(a), abi::shape(b));
  const int64_t count = product(shape);
  Flag divided_by_zero;
  device.launch(
      kernel_for(call), groups_for(count),
      {input_memory(a), broadcast_view(a, shape), input_memory(b), broadcast_view(b, shape),
       a.dtype, output_memory(call, a.dtype, shape), count, divided_by_zero.argument()});
  require(!divided_by_zero.raised(), "integer division by zero");
}

}  // namespace

void add_elementwise(const OpTable& ops) {
  for (const char* op : {"add", "mul", "div"}) ops.add(op, numbers, binary, OC_IN_PLACE);
  for (const char* op : {"exp", "sqrt", "tanh"}) ops.add(op, floats, unary, OC_IN_PLACE);
  ops.add("cast", numbers_and_bool, cast);
}

}  // namespace opconform::opencl
