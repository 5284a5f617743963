#include "ops/activation/gelu.hpp"
#include "ops/elementwise/fused.hpp"

using namespace opconform;
using namespace opconform::ops;

void add_bias_gelu_residual(Catalog& catalog) {
  OpSpec spec = other_op("bias_gelu_residual", "ONNX Add and Gelu", "gelu(x + bias) + residual",
                         dtypes::floats());
  spec.verdict = "Within what the three steps can give when each rounds.";
  spec.inputs = {{"x"}, {"bias"}, {"residual"}};
  spec.rules = {{"C1", "bias is a row of x"}, {"C2", "residual has the dtype and shape of x"}};
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.shape({.least_rank = 1});
    draw.data(shape);
    draw.data({shape.back()});
    draw.data(shape);
  };
  spec.signature = [](const Call& call) {
    const Tensor& x = call.input(0);
    call.require(x.rank() > 0 && call.input(1).type() == TensorType{x.dtype(), {x.shape().back()}},
                 "C1");
    call.require(call.input(2).type() == x.type(), "C2");
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    expect_fused<3>(call, outputs[0], [](const auto& math, auto x, auto bias, auto residual) {
      return math.add(gelu(math, math.add(x, bias)), residual);
    });
  };
  spec.propagate = propagate_elementwise;
  catalog.add(std::move(spec));
}
