#include "ops/random/sampling.hpp"
#include "oracles/statistics/discrete_laws.hpp"

namespace opconform::ops {
namespace {

void draw_probabilities(Draw& draw) {
  static constexpr std::array usual{0.5, 0.3, 0.001, 0.9, 0.1, 0.999, 0.75, 0.01};
  Tensor& input = draw.data(draw.shape());
  Random& random = draw.random();
  const FloatFormat& format = info(draw.dtype()).format;
  const double constant = usual[static_cast<size_t>(draw.turn().ordinal) % usual.size()];
  const int style =
      is_large(draw) ? (draw.turn().ordinal % 5 == 4 ? 1 : 0) : random.weighted({35, 35, 15, 15});
  refill_data(draw, [&] {
    if (style == 0) return constant;
    if (style == 1) return random.unit();
    if (style == 2) return random.among({0.0, 1.0});
    return random.among({0.0, -0.0, 1.0, 0.5, format.min_subnormal(), format.min_normal,
                         format.epsilon, 1 - format.unit_roundoff()});
  });
  if (draw.where("values") == nullptr) return;
  for (int64_t i = 0; i < input.size(); ++i) {
    const double magnitude = std::abs(input.real(i));
    input.set_real(i, magnitude <= 1 ? magnitude : 1 / magnitude);
  }
}

DType output_dtype(const Call& call) {
  return call.has("dtype") ? call.dtype("dtype") : call.input(0).dtype();
}

DTypes output_dtypes() { return dtypes::numbers() + DTypes{DType::boolean}; }

Signature bernoulli_signature(const Call& call) {
  const Tensor& input = call.input(0);
  for (int64_t i = 0; i < input.size(); ++i) {
    const double probability = input.real(i);
    call.require(probability >= 0 && probability <= 1, "C1");
  }
  static const DTypes allowed = output_dtypes();
  call.require(std::ranges::count(allowed, output_dtype(call)) > 0, "C2");
  return {{{output_dtype(call), input.shape()}}};
}

void expect_bernoulli(const Call& call, Outputs outputs) {
  const Tensor& input = call.input(0);
  Output& output = outputs[0];
  const bool integral = is_integral(output.dtype());
  for (int64_t i = 0; i < input.size(); ++i) {
    const double probability = input.real(i);
    const int least = probability == 1 ? 1 : 0;
    const int most = probability == 0 ? 0 : 1;
    if (integral) {
      output.expect_integer_between(i, least, most);
    } else {
      // The nearer of the outcomes that can happen.
      const double outcome = std::clamp(static_cast<int>(output.got().real(i) > 0.5), least, most);
      output.expect(i, {.ideal = outcome, .low = outcome, .high = outcome});
    }
  }
}

std::vector<Tensor> simulate_bernoulli(const Call& call) {
  const Tensor& input = call.input(0);
  Tensor output(output_dtype(call), input.shape());
  Random random = stream_for(call);
  for (int64_t i = 0; i < input.size(); ++i) output.set(i, random.chance(input.real(i)) ? 1 : 0);
  return {std::move(output)};
}

}  // namespace

void add_bernoulli(Catalog& catalog) {
  OpSpec spec = onnx_op("bernoulli", "Bernoulli", "1 with each element's probability, else 0",
                        dtypes::floats());
  spec.verdict =
      "Every value is 0 or 1, and certain where the probability is 0 or 1. A probability may be "
      "off by 2^-22.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"dtype", "float32", {}, optional}};
  spec.rules = {{"C1", "every probability lies in [0, 1]"},
                {"C2", "dtype is bool, an integer, or a float of 16 bits or more"}};
  spec.draw = [](Draw& draw) {
    draw_probabilities(draw);
    // Not named "dtype", which to `--where` is the input's.
    if (!draw.chance("converts", 0.4)) return;
    static const DTypes options = output_dtypes();
    draw.set("dtype", std::string(name(draw.dtype_among("output_dtype", options))));
  };
  spec.signature = bernoulli_signature;
  spec.reference = expect_bernoulli;
  spec.propagate = [](const Call&, const std::vector<Marks>& inputs) { return inputs[0]; };
  spec.statistics = [](Sample& sample) {
    const Tensor& input = sample.call.input(0);
    std::vector<double> probabilities(static_cast<size_t>(input.size()));
    for (int64_t i = 0; double& each : probabilities) each = input.real(i++);
    return test_law(sample, statistics::CoinLaw(std::move(probabilities), "elements are 1"));
  };
  spec.simulate = simulate_bernoulli;
  make_random(spec);
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
