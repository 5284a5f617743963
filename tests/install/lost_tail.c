// Stands for the reader's own libmylib.so: an exp that zeroes what its vector loop leaves over.
#include <math.h>
#include <opconform/backend.h>

static oc_status lossy_exp(const oc_call* call, void* state) {
  (void)state;
  const oc_tensor* x = call->inputs[0];
  float* y = call->output(call, 0, OC_FLOAT32, x->rank, x->shape);
  const int64_t whole = x->elements < 4 ? x->elements : x->elements / 4 * 4;
  for (int64_t i = 0; i < x->elements; ++i) y[i] = i < whole ? expf(((const float*)x->data)[i]) : 0;
  return OC_OK;
}

oc_status opconform_backend(const oc_setup* setup) {
  setup->identify(setup, "mylib", "1.0", "cpu");
  setup->add_op(setup, "exp", OC_DTYPE_BIT(OC_FLOAT32), 0, lossy_exp, NULL);
  return OC_OK;
}
