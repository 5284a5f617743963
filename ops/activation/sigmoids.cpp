// Activations that level off, and x times such a function.
#include "ops/activation/activation.hpp"
#include "ops/activation/gelu.hpp"

namespace opconform::ops {
namespace {

/// Where kernels clamp or switch, and where exp overflows or vanishes.
std::vector<double> limits() { return {9, 11.09, 18, 20, 37, 44.4, 88.73, 103.98, 709.79, 745.14}; }

OpSpec with_tail(OpSpec spec) {
  spec.tolerates.emplace_back("flushed_subnormals", "the tail needs only absolute accuracy");
  return spec;
}

OpSpec of_many_steps(OpSpec spec) {
  spec.tolerates.emplace_back("too_many_ulps", "the limits of its steps add up to more");
  return spec;
}

OpSpec sigmoid() {
  return with_tail(activation(
      onnx_op("sigmoid", "Sigmoid", "1 / (1 + exp(-x)), from 0 to 1", dtypes::floats()),
      {.thresholds = limits()}, [](const auto& math, auto x) { return math.sigmoid(x); }));
}

OpSpec softplus() {
  return with_tail(activation(onnx_op("softplus", "Softplus", "log(1 + exp(x))", dtypes::floats()),
                              {.thresholds = limits()},
                              [](const auto& math, auto x) { return math.softplus(x); }));
}

OpSpec softsign() {
  return activation(onnx_op("softsign", "Softsign", "x / (1 + |x|)", dtypes::floats()), {},
                    [](const auto& math, auto x) {
                      return math.divide(x,
                                         math.add(math.number(1), math.number(std::abs(x.ideal))));
                    });
}

OpSpec hard_sigmoid() {
  return activation(
      onnx_op("hard_sigmoid", "HardSigmoid", "alpha * x + beta, kept from 0 to 1",
              dtypes::floats()),
      {.coefficients = {{"alpha", 0.2, {1, 1.0 / 6, -0.5}}, {"beta", 0.5, {0, 1, -0.5}}},
       .thresholds = {2.5, 3},
       .branches = true},
      [](const auto& math, auto x) {
        const auto& [alpha, beta] = math.coefficients;
        return math.clamp_to_unit(math.add(math.multiply(alpha, x), beta));
      });
}

OpSpec hard_swish() {
  return activation(onnx_op("hard_swish", "HardSwish", "x times x / 6 + 1 / 2 kept from 0 to 1",
                            dtypes::floats()),
                    {.thresholds = {3}}, [](const auto& math, auto x) {
                      const auto line =
                          math.add(math.multiply(math.constant(1.0L / 6), x), math.number(0.5));
                      // Kernels that multiply by x + 3 and then divide round twice more.
                      return math.widen(math.multiply(x, math.clamp_to_unit(line)), 1.5);
                    });
}

OpSpec swish() {
  return of_many_steps(
      activation(onnx_op("swish", "Swish", "x * sigmoid(alpha * x)", dtypes::floats()),
                 {.coefficients = {{"alpha", 1, {2, 1.702, -1}}}, .thresholds = limits()},
                 [](const auto& math, auto x) {
                   return math.multiply(x, math.sigmoid(math.multiply(math.coefficients[0], x)));
                 }));
}

OpSpec mish() {
  return of_many_steps(activation(
      onnx_op("mish", "Mish", "x * tanh(softplus(x))", dtypes::floats()), {.thresholds = limits()},
      [](const auto& math, auto x) { return math.multiply(x, math.tanh(math.softplus(x))); }));
}

void expect_gelu(const Call& call, Outputs outputs) {
  if (call.text("approximate") == "none")
    return expect_formula(call, outputs[0], {},
                          [](const auto& math, auto x) { return gelu(math, x); });
  expect_formula(call, outputs[0], {}, [](const auto& math, auto x) { return gelu_tanh(math, x); });
}

OpSpec gelu_op() {
  OpSpec spec = activation_shell(
      onnx_op("gelu", "Gelu", "x / 2 * (1 + erf(x / sqrt(2))), or its tanh form", dtypes::floats()),
      {.thresholds = {3, 4.2, 5.55, 8.4, 10, 40.3}});
  spec.attributes = {{"approximate", "none", {"none", "tanh"}}};
  spec.draw = [input = spec.draw](Draw& draw) {
    input(draw);
    draw.option("approximate", {"none", "tanh"});
  };
  spec.reference = expect_gelu;
  return of_many_steps(std::move(spec));
}

}  // namespace

void add_sigmoids(Catalog& catalog) {
  for (const auto make :
       {sigmoid, softplus, softsign, hard_sigmoid, hard_swish, swish, mish, gelu_op})
    catalog.add(make());
}

}  // namespace opconform::ops
