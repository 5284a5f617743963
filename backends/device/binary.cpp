#include "checks.hpp"
#include "dtypes.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

void combine(Kernels& kernels, const abi::Call& call, Binary function, bool compares) {
  const oc_tensor& a = call.input(0);
  const oc_tensor& b = call.input(1);
  require_same_dtype(a, b);
  const Shape shape = broadcast_shape(abi::shape(a), abi::shape(b));
  const int64_t count = product(shape);
  const oc_dtype result = compares ? OC_BOOL : a.dtype;
  Flag divided_by_zero;
  kernels.launch({"binary.cl", "binary", arithmetic_of(a.dtype)}, groups_for(count),
                 {function, device::input(a), broadcast_view(a, shape), device::input(b),
                  broadcast_view(b, shape), a.dtype, device::output(call, result, shape), result,
                  count, divided_by_zero.argument()});
  require(!divided_by_zero.raised(), "integer division by zero");
}

}  // namespace

void add_binary(const OpTable& ops) {
  const auto add = [&](const char* op, uint64_t dtypes, Binary function, bool compares = false) {
    ops.add(
        op, dtypes,
        [=](Kernels& kernels, const abi::Call& call) {
          combine(kernels, call, function, compares);
        },
        compares ? 0 : OC_IN_PLACE);
  };
  add("add", numbers, binary_add);
  add("sub", numbers, binary_sub);
  add("mul", numbers, binary_mul);
  add("div", numbers, binary_div);
  add("atan2", floats, binary_atan2);
  add("hypot", floats, binary_hypot);
  add("copysign", floats, binary_copysign);
  add("bitwise_and", integers, binary_and);
  add("bitwise_or", integers, binary_or);
  add("bitwise_xor", integers, binary_xor);
  add("logical_and", truths, binary_and);
  add("logical_or", truths, binary_or);
  add("logical_xor", truths, binary_xor);
  add("equal", numbers_and_bool, binary_equal, true);
  add("greater", numbers, binary_greater, true);
  add("greater_equal", numbers, binary_greater_equal, true);
  add("less", numbers, binary_less, true);
  add("less_equal", numbers, binary_less_equal, true);
}

}  // namespace opconform::device
