// Activations that are straight on the positive side.
#include "ops/activation/activation.hpp"

namespace opconform::ops {
namespace {

/// Where exp vanishes beside 1, and where it overflows in a branch that is computed and not taken.
std::vector<double> exp_limits() { return {1e-4, 11.09, 17.33, 88.73, 103.98, 709.79}; }

OpSpec leaky_relu() {
  return activation(
      onnx_op("leaky_relu", "LeakyRelu", "alpha * x below 0, else x", dtypes::floats()),
      {.coefficients = {{"alpha", 0.01, {2, 0, -1}}}}, [](const auto& math, auto x) {
        return x.ideal < 0 ? math.multiply(math.coefficients[0], x) : x;
      });
}

OpSpec elu() {
  return activation(onnx_op("elu", "Elu", "alpha * (exp(x) - 1) below 0, else x", dtypes::floats()),
                    {.coefficients = {{"alpha", 1, {2, 0, -1}}}, .thresholds = exp_limits()},
                    [](const auto& math, auto x) {
                      return x.ideal < 0 ? math.multiply(math.coefficients[0], math.exp_less_one(x))
                                         : x;
                    });
}

OpSpec selu() {
  return activation(onnx_op("selu", "Selu", "gamma * alpha * (exp(x) - 1) below 0, else gamma * x",
                            dtypes::floats()),
                    {.coefficients = {{"alpha", 1.67326319217681884765625, {2, 0, -1}},
                                      {"gamma", 1.05070102214813232421875, {3, 0.5, -1}}},
                     .thresholds = exp_limits()},
                    [](const auto& math, auto x) {
                      const auto& [alpha, gamma] = math.coefficients;
                      // The standard's alpha * exp(x) - alpha rounds once more.
                      return math.multiply(
                          gamma,
                          x.ideal > 0 ? x : math.multiply(alpha, math.with_tail(math.expm1(x), 4)));
                    });
}

OpSpec celu() {
  OpSpec spec = activation(
      onnx_op("celu", "Celu", "max(0, x) + min(0, alpha * (exp(x / alpha) - 1))", {DType::float32}),
      {.coefficients = {{"alpha", 1, {2, 0.25, -1}}}, .thresholds = exp_limits(), .branches = true},
      [](const auto& math, auto x) {
        const auto& alpha = math.coefficients[0];
        return x.ideal >= 0 ? x : math.multiply(alpha, math.exp_less_one(math.divide(x, alpha)));
      });
  spec.signature = [](const Call& call) {
    return Signature{{call.input(0).type()},
                     call.real("alpha") == 0 ? Standing::unsettled : Standing::valid};
  };
  return spec;
}

OpSpec thresholded_relu() {
  return activation(
      onnx_op("thresholded_relu", "ThresholdedRelu", "x above alpha, else 0", dtypes::floats()),
      {.coefficients = {{"alpha", 1, {2, 0, -3}}}, .branches = true}, [](const auto& math, auto x) {
        return math.past(x.ideal, math.coefficients[0], x, math.number(0));
      });
}

/// ONNX does not say how a fraction of bias is rounded.
void expect_shrunk_integers(const Call& call, Output& output) {
  const Number lambd = call.real("lambd");
  const Number bias = call.real("bias");
  const DTypeInfo& type = info(output.dtype());
  for (int64_t i = 0; i < output.size(); ++i) {
    const Number x = call.input(0).number(i);
    const Number shift = x < -lambd ? bias : x > lambd ? -bias : -x;
    if (!(x + std::floor(shift) >= type.lowest && x + std::ceil(shift) <= type.highest)) {
      output.unspecified();
      continue;
    }
    output.expect_integer_between(i, static_cast<Int128>(x + std::floor(shift)),
                                  static_cast<Int128>(x + std::ceil(shift)));
  }
}

int64_t count_at_threshold(const Call& call) {
  const Number lambd = call.real("lambd");
  int64_t count = 0;
  for (int64_t i = 0; i < call.input(0).size(); ++i)
    count += std::abs(call.input(0).number(i)) == lambd ? 1 : 0;
  return count;
}

OpSpec shrink() {
  DTypes dtypes = dtypes::numbers();
  std::erase(dtypes, DType::bfloat16);
  OpSpec spec = activation(
      onnx_op("shrink", "Shrink", "x + bias below -lambd, x - bias above lambd, else 0", dtypes),
      {.coefficients = {{"lambd", 0.5, {2, 0, 5}}, {"bias", 0, {1, 2, -3}}}, .branches = true},
      [](const auto& math, auto x) {
        const auto& [lambd, bias] = math.coefficients;
        return math.past(-x.ideal, lambd, math.add(x, bias),
                         math.past(x.ideal, lambd, math.subtract(x, bias), math.number(0)));
      });
  spec.verdict += " Integers are exact, but for a fraction of bias, which may round either way.";
  spec.features.push_back(
      {"at_threshold", "how many elements have the magnitude lambd", count_at_threshold});
  spec.reference = [of_floats = spec.reference](const Call& call, Outputs outputs) {
    is_float(outputs[0].dtype()) ? of_floats(call, outputs)
                                 : expect_shrunk_integers(call, outputs[0]);
  };
  return spec;
}

void expect_prelu(const Call& call, Outputs outputs) {
  if (is_integral(outputs[0].dtype()))
    return expect_integers(call, outputs[0],
                           [](Int128 x, Int128 slope) { return x < 0 ? slope * x : x; });
  expect_floats(call, outputs[0], [&](double x, double slope) {
    return equal_to(x < 0 ? outputs[0].format().nearest(slope * x) : x);
  });
}

OpSpec prelu() {
  OpSpec spec = binary(onnx_op("prelu", "PRelu", "slope * x below 0, else x",
                               dtypes::floats() + dtypes::wide_integers()));
  spec.verdict =
      "Correctly rounded; a zero has either sign. Integers are exact, and unspecified if they "
      "overflow.";
  spec.inputs = {{"x"}, {"slope"}};
  spec.rules[0].text = "x and slope have one dtype";
  spec.rules[1].text = "the shapes of x and slope broadcast";
  spec.rules.push_back({"C3", "they broadcast to the shape of x"});
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.shape();
    draw.data(shape);
    draw.data(draw.broadcastable_to(shape, 1));
  };
  spec.signature = [of_operands = spec.signature](const Call& call) {
    Signature signature = of_operands(call);
    call.require(signature.outputs[0].shape == call.input(0).shape(), "C3");
    return signature;
  };
  spec.reference = expect_prelu;
  return spec;
}

}  // namespace

void add_rectifiers(Catalog& catalog) {
  for (const auto make : {leaky_relu, elu, selu, celu, thresholded_relu, shrink, prelu})
    catalog.add(make());
}

}  // namespace opconform::ops
