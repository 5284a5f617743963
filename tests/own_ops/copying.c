// A right kernel that copies its input, under the name that the option `op` gives.
#include <opconform/backend.h>
#include <string.h>

static oc_status copy(const oc_call* call, void* state) {
  (void)state;
  const oc_tensor* x = call->inputs[0];
  void* y = call->output(call, 0, OC_FLOAT32, x->rank, x->shape);
  if (x->elements > 0) memcpy(y, x->data, (size_t)x->elements * sizeof(float));
  return OC_OK;
}

oc_status opconform_backend(const oc_setup* setup) {
  setup->add_op(setup, setup->option(setup, "op"), OC_DTYPE_BIT(OC_FLOAT32), 0, copy, NULL);
  return OC_OK;
}
