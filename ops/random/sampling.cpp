#include "ops/random/sampling.hpp"

#include <atomic>

#include "framework/core/hash.hpp"
#include "oracles/statistics/study.hpp"

namespace opconform::ops {
namespace {

statistics::Seed seed_of(const Call& call) {
  return call.has("seed") ? statistics::Seed(call.integer("seed")) : std::nullopt;
}

void draw_seed(Draw& draw) {
  // Unlike other optional attributes a seed is simplest when given, since then a case replays.
  static constexpr std::array<std::string_view, 2> forms{"given", "omitted"};
  const bool omits = draw.where("seed") == nullptr && draw.random().chance(0.1);
  if (draw.pick("seed", forms, omits ? 1 : 0) == 1) return;
  draw.set("seed", draw.integer("seed", 1, statistics::largest_seed));
}

}  // namespace

void make_random(OpSpec& spec) {
  spec.attributes.push_back({"seed", int64_t{1}, {}, optional});
  spec.verdict +=
      " Equal seeds give equal bits, and different seeds, or calls with none, unrelated ones. The "
      "values pass tests of their histogram, distribution function, tails and independence; a "
      "failure is confirmed on fresh seeds, and comes by chance in under 1e-15 of cases.";
  spec.draw = [draw_rest = std::move(spec.draw)](Draw& draw) {
    draw_rest(draw);
    draw_seed(draw);
  };
  // To several libraries a seed of 0 means none.
  spec.repeatable = [](const Call& call) { return seed_of(call).value_or(0) != 0; };
}

std::optional<Failure> test_law(Sample& sample, const statistics::Law& law, size_t output) {
  std::optional<Case> again;
  const auto run = [&](statistics::Seed seed) {
    if (!again) {
      again = sample.call.as_case();
      again->expected.clear();
    }
    if (seed) set_value(again->attributes, "seed", *seed);
    return std::move(sample.run(*again)[output]);
  };
  statistics::Study study =
      statistics::study(law, sample.outputs[output], seed_of(sample.call), run);
  sample.histogram = study.histogram;
  if (!study.fault) return std::nullopt;
  return Failure{.kind = Kind::distribution,
                 .message = std::move(*study.fault),
                 .histogram = std::move(study.histogram)};
}

Random stream_for(const Call& call) {
  static std::atomic<int64_t> unseeded_calls = 0;
  const int64_t seed = call.has("seed") ? call.integer("seed") : -++unseeded_calls;
  return Random(Hash().add(static_cast<uint64_t>(seed)).value());
}

double draw_real_attribute(Draw& draw, const char* name, double by_default, double wanted) {
  if (!draw.present(name, wanted == by_default ? 0.5 : 1)) return by_default;
  const DType grid = draw.dtype() == DType::float64 ? DType::float32 : draw.dtype();
  const auto value =
      static_cast<double>(draw.value(name, grid, by_default, [&] { return wanted; }));
  draw.set(name, value);
  return value;
}

void refill_data(Draw& draw, const std::function<double()>& value) {
  if (draw.where("values") != nullptr) return;
  Input& input = *draw.call().inputs.back();
  for (int64_t i = 0; i < input.tensor.size(); ++i) input.tensor.set_real(i, value());
  repeat_along_broadcast_axes(input.tensor, input.layout);
}

}  // namespace opconform::ops
