#include <math.h>
#include <opconform/backend.h>

static oc_status my_exp(const oc_call* call, void* state) {
  (void)state;
  const oc_tensor* x = call->inputs[0];
  float* y = call->output(call, 0, OC_FLOAT32, x->rank, x->shape);
  for (int64_t i = 0; i < x->elements; ++i) y[i] = expf(((const float*)x->data)[i]);
  return OC_OK;
}

oc_status opconform_backend(const oc_setup* setup) {
  setup->identify(setup, "mylib", "1.0", "cpu");
  setup->add_op(setup, "exp", OC_DTYPE_BIT(OC_FLOAT32), 0, my_exp, NULL);
  return OC_OK;
}
