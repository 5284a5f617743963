#include <numbers>

#include "ops/random/filled.hpp"
#include "ops/random/sampling.hpp"
#include "oracles/statistics/continuous_laws.hpp"

namespace opconform::ops {
namespace {

/// Past what the least positive double gives in the Box-Muller transform, which is 38.6.
constexpr double most_sigmas = 40;

struct Moments {
  double mean;
  double scale;

  bool valid_for(DType dtype) const {
    return scale >= 0 && std::abs(mean) + most_sigmas * scale <= info(dtype).format.max;
  }
};

Moments moments_of(const Call& call) { return {call.real("mean"), call.real("scale")}; }

Moments sample_moments(Draw& draw) {
  static constexpr std::array<Moments, 5> usual{{{0, 1}, {2, 3}, {-1, 0.5}, {0, 10}, {5, 1}}};
  if (is_large(draw)) return usual[static_cast<size_t>(draw.turn().ordinal) % usual.size()];
  Random& random = draw.random();
  const int64_t reach = draw.dtype() == DType::float16 ? 8 : 100;
  switch (random.weighted({45, 30, 10, 13, 2})) {
    case 0:
      return random.among(usual);
    case 1:
      return {random.uniform(-20, 20), random.uniform(0.1, 10)};
    case 2:  // A few steps of the grid, in 16 bits.
      return {random.sign() * 1000, random.among({0.125, 1.0, 8.0})};
    case 3:
      return {0, std::ldexp(1.0, static_cast<int>(random.between(-reach, reach)))};
    default:
      return {random.uniform(-20, 20), 0};
  }
}

Signature normal_signature(const Call& call) {
  Signature signature{{filled_output(call)}};
  call.require(moments_of(call).valid_for(filled_output(call).dtype), "C3");
  if (call.real("scale") == 0) signature.standing = Standing::unsettled;
  return signature;
}

std::vector<Tensor> simulate_normal(const Call& call) {
  const auto [dtype, shape] = filled_output(call);
  Tensor output(dtype, shape);
  Random random = stream_for(call);
  const auto [mean, scale] = moments_of(call);
  for (int64_t i = 0; i < output.size(); ++i) {
    const double radius = std::sqrt(-2 * std::log(1 - random.unit()));
    output.set_real(i, mean + scale * radius * std::cos(2 * std::numbers::pi * random.unit()));
  }
  return {std::move(output)};
}

}  // namespace

void add_normal(Catalog& catalog) {
  OpSpec spec = onnx_op("normal", "RandomNormal",
                        "normal random numbers, with standard deviation scale", dtypes::floats());
  spec.verdict =
      "Every value is finite and within 40 standard deviations. Values may be rounded or truncated "
      "to the dtype, and the tails cut past 5 standard deviations.";
  spec.attributes = {{"mean", 0.0}, {"scale", 1.0}};
  spec.rules = {{"C3", "scale is not negative, and |mean| + 40 * scale fits the dtype"}};
  spec.draw = [](Draw& draw) {
    const Moments wanted = sample_moments(draw);
    const Moments drawn{draw_real_attribute(draw, "mean", 0, wanted.mean),
                        draw_real_attribute(draw, "scale", 1, wanted.scale)};
    if (!drawn.valid_for(draw.dtype())) throw generators::Rejected();
  };
  spec.signature = normal_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const FloatFormat& format = outputs[0].format();
    const auto [mean, scale] = moments_of(call);
    outputs[0].expect_all_between(format.down(Number{mean} - most_sigmas * scale),
                                  format.up(Number{mean} + most_sigmas * scale));
  };
  spec.statistics = [](Sample& sample) -> std::optional<Failure> {
    const auto [mean, scale] = moments_of(sample.call);
    if (scale == 0) return std::nullopt;
    return test_law(sample, statistics::NormalLaw(mean, scale, filled_output(sample.call).dtype,
                                                  sample.call.allowances()));
  };
  spec.simulate = simulate_normal;
  add_filling_ops(catalog, spec);
}

}  // namespace opconform::ops
