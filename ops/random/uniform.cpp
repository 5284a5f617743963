#include "ops/random/filled.hpp"
#include "ops/random/sampling.hpp"
#include "oracles/statistics/continuous_laws.hpp"

namespace opconform::ops {
namespace {

using Bounds = std::pair<double, double>;

Bounds sample_bounds(Draw& draw) {
  static constexpr std::array<Bounds, 6> usual{
      {{0, 1}, {-5, 10}, {-1, 1}, {0, 10}, {-3, -1}, {0, 256}}};
  if (is_large(draw)) return usual[static_cast<size_t>(draw.turn().ordinal) % usual.size()];
  Random& random = draw.random();
  const FloatFormat& format =
      draw.dtype() == DType::float64 ? float32_format : info(draw.dtype()).format;
  const double start = format.nearest(random.uniform(-100, 100));
  const double scale = std::ldexp(
      1.0, static_cast<int>(random.between(std::ilogb(format.min_normal) + format.precision,
                                           std::ilogb(format.max) - 2)));
  switch (random.weighted({40, 25, 15, 12, 6, 2})) {
    case 0:
      return random.among(usual);
    case 1:
      return {start, start + random.uniform(1, 100)};
    case 2:  // A few steps of the grid.
      return {start, start + format.ulp(start) * random.among({1, 2, 3, 5, 16, 100})};
    case 3:
      return {scale * random.among({-1, 0, 1}), 2 * scale};
    case 4:
      return {-scale, 0};
    default:
      return {start, start};
  }
}

bool valid_bounds(double low, double high, DType dtype) {
  const double largest = info(dtype).format.max;
  return -largest <= low && low <= high && high <= largest && high - low <= largest;
}

Signature uniform_signature(const Call& call) {
  Signature signature{{filled_output(call)}};
  call.require(valid_bounds(call.real("low"), call.real("high"), filled_output(call).dtype), "C3");
  if (call.real("low") == call.real("high")) signature.standing = Standing::unsettled;
  return signature;
}

/// Bounds that the dtype lacks may round outward. A range with no value in it gives `low`.
Bounds support(const Call& call) {
  const FloatFormat& format = info(filled_output(call).dtype).format;
  const double low = call.real("low");
  const double high = call.real("high");
  const double top = call.allowances().closed_upper_bound
                         ? format.up(Number{high})
                         : std::max(statistics::last_below(format, high), format.up(Number{low}));
  return {format.down(Number{low}), top};
}

std::vector<Tensor> simulate_uniform(const Call& call) {
  const auto [dtype, shape] = filled_output(call);
  Tensor output(dtype, shape);
  Random random = stream_for(call);
  const double top = support(call).second;
  const Bounds bounds{call.real("low"), call.real("high")};
  for (int64_t i = 0; i < output.size(); ++i) {
    output.set_real(i, std::min(random.uniform(bounds.first, bounds.second), top));
  }
  return {std::move(output)};
}

}  // namespace

void add_uniform(Catalog& catalog) {
  OpSpec spec = onnx_op("uniform", "RandomUniform", "random numbers spread evenly from low to high",
                        dtypes::floats());
  spec.verdict =
      "Every value lies in [low, high); closed_upper_bound admits high. Values may be rounded or "
      "truncated to the dtype, and as coarse as its epsilon times the range (2^-32 in float64).";
  spec.attributes = {{"low", 0.0}, {"high", 1.0}};
  spec.rules = {{"C3", "low is at most high, and they and their difference fit the dtype"}};
  spec.draw = [](Draw& draw) {
    const Bounds wanted = sample_bounds(draw);
    const double low = draw_real_attribute(draw, "low", 0, wanted.first);
    const double high = draw_real_attribute(draw, "high", 1, wanted.second);
    if (!valid_bounds(low, high, draw.dtype())) throw generators::Rejected();
  };
  spec.signature = uniform_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const auto [least, most] = support(call);
    outputs[0].expect_all_between(least, most);
  };
  spec.statistics = [](Sample& sample) -> std::optional<Failure> {
    const Call& call = sample.call;
    if (call.real("low") == call.real("high")) return std::nullopt;
    return test_law(sample, statistics::UniformLaw(call.real("low"), call.real("high"),
                                                   filled_output(call).dtype, call.allowances()));
  };
  spec.simulate = simulate_uniform;
  add_filling_ops(catalog, spec);
}

}  // namespace opconform::ops
