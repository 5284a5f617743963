// A kernel with a bug to find: it takes the bias by a mask, which suits only rows of up to 64.
#include <math.h>
#include <opconform/backend.h>

static oc_status fused(const oc_call* call, void* state) {
  (void)state;
  const oc_tensor* input = call->inputs[0];
  const float* x = input->data;
  const float* bias = call->inputs[1]->data;
  const float* residual = call->inputs[2]->data;
  const int64_t row = call->inputs[1]->elements;
  float* y = call->output(call, 0, OC_FLOAT32, input->rank, input->shape);
  for (int64_t i = 0; i < input->elements; ++i) {
    const float sum = x[i] + bias[(i % row) & 63];
    y[i] = 0.5f * sum * (1 + erff(sum * 0.70710678f)) + residual[i];
  }
  return OC_OK;
}

oc_status opconform_backend(const oc_setup* setup) {
  setup->identify(setup, "my_kernels", "1.0", "cpu");
  setup->add_op(setup, "bias_gelu_residual", OC_DTYPE_BIT(OC_FLOAT32), 0, fused, NULL);
  return OC_OK;
}
