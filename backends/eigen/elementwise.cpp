#include "elementwise.hpp"

#include "movement.hpp"

namespace opconform::eigen {

void run_elementwise(const abi::Call& call, const ArrayKernel& kernel) {
  const Dense output = expected_output(call);
  std::vector<Dense> operands;
  for (int i = 0; i < call.raw().input_count; ++i) {
    if (const oc_tensor* input = call.optional_input(i)) {
      operands.push_back(broadcast(Dense(*input), output.shape()));
    }
  }
  // An Array's vector loop starts at the first aligned address of its result. That is element 0 of
  // an Array that Eigen allocated, and a case must not depend on where its output happens to lie.
  if (reinterpret_cast<uintptr_t>(output.data()) % alignof(std::max_align_t) == 0) {
    return kernel(operands, output);
  }
  const Dense aligned(output.dtype(), output.shape());
  kernel(operands, aligned);
  copy(aligned, output);
}

void add_elementwise(const oc_setup& setup, const char* op, uint64_t dtypes, ArrayKernel kernel) {
  abi::add_op(setup, op, dtypes, OC_IN_PLACE, [kernel = std::move(kernel)](const abi::Call& call) {
    run_elementwise(call, kernel);
  });
}

}  // namespace opconform::eigen
