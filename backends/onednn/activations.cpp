#include "primitives.hpp"

namespace opconform::onednn {
namespace {

using enum dnnl::algorithm;

void map(const abi::Call& call, dnnl::algorithm algorithm, double alpha) {
  const dnnl::memory x = wrap(call.input(0));
  const dnnl::eltwise_forward::desc eltwise(inference, algorithm, x.get_desc(),
                                            static_cast<float>(alpha));
  execute(call, dnnl::eltwise_forward::primitive_desc(eltwise, cpu()), {{DNNL_ARG_SRC, x}},
          result(call));
}

void gelu(const abi::Call& call) {
  map(call, call.text("approximate", "none") == "tanh" ? eltwise_gelu_tanh : eltwise_gelu_erf, 0);
}

}  // namespace

void add_activations(const oc_setup& setup) {
  // `alpha` is the default of an op that has that attribute.
  const auto add = [&](const char* op, dnnl::algorithm algorithm, double alpha = 0) {
    add_op(
        setup, op, floats,
        [=](const abi::Call& call) { map(call, algorithm, call.real("alpha", alpha)); },
        OC_IN_PLACE);
  };
  add("abs", eltwise_abs);
  add("elu", eltwise_elu, 1);
  add("exp", eltwise_exp);
  add("hard_swish", eltwise_hardswish);
  add("leaky_relu", eltwise_relu, 0.01);
  add("log", eltwise_log);
  add("mish", eltwise_mish);
  add("relu", eltwise_relu);
  add("sigmoid", eltwise_logistic);
  add("softplus", eltwise_soft_relu);
  add("sqrt", eltwise_sqrt);
  add("swish", eltwise_swish, 1);
  add("tanh", eltwise_tanh);
  add_op(setup, "gelu", floats, gelu, OC_IN_PLACE);
  add_op(
      setup, "round", abi::dtype_set(OC_FLOAT32),
      [](const abi::Call& call) { map(call, eltwise_round, 0); }, OC_IN_PLACE);
}

}  // namespace opconform::onednn
