/* An int8 relu that is right on x86, and wrong on Arm, where a plain char is unsigned. */
#include <opconform/backend.h>

static oc_status relu(const oc_call* call, void* state) {
  (void)state;
  const oc_tensor* input = call->inputs[0];
  const char* x = input->data;
  char* y = call->output(call, 0, OC_INT8, input->rank, input->shape);
  for (int64_t i = 0; i < input->elements; ++i) y[i] = (char)(x[i] > 0 ? x[i] : 0);
  return OC_OK;
}

oc_status opconform_backend(const oc_setup* setup) {
  setup->add_op(setup, "relu", OC_DTYPE_BIT(OC_INT8), 0, relu, NULL);
  return OC_OK;
}
