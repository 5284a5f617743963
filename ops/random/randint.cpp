#include "ops/creation/shaped.hpp"
#include "ops/random/sampling.hpp"
#include "oracles/statistics/discrete_laws.hpp"

namespace opconform::ops {
namespace {

/// What `low` and `high` can be: `high` is one past the last value, and both are int64.
Range limits_of(DType dtype) {
  return {info(dtype).lowest, std::min(info(dtype).highest + 1, info(DType::int64).highest)};
}

Range sample_range(Draw& draw) {
  Random& random = draw.random();
  const Range limits = limits_of(draw.dtype());
  const auto bits = static_cast<int>(std::ilogb(limits.high - limits.low));
  // Three quarters of a word is where a modulo is most biased.
  const auto awkward = [&](int width) { return std::ldexp(Number{0.75}, std::min(width, bits)); };
  const std::array<Number, 8> usual{10, awkward(32), 1000, awkward(16),
                                    2,  awkward(24), 100,  awkward(64)};
  Number count = usual[static_cast<size_t>(draw.turn().ordinal) % usual.size()];
  if (!is_large(draw)) {
    const auto width = static_cast<int>(random.between(2, bits));
    count = random.among<Number>({count, count, Number(random.between(1, 20)), awkward(width),
                                  std::ldexp(Number{1}, width) + random.between(-1, 1),
                                  Number(random.between(1, 300))});
  }
  count = std::min(count, limits.high - limits.low);
  const auto low = random.among<Number>({0, 0, 0, Number(random.between(-100, 100)),
                                         -std::floor(count / 2), limits.low, limits.high});
  const Number start = std::clamp(low, limits.low, limits.high - count);
  return {start, start + count};
}

void draw_randint(Draw& draw) {
  draw.set("shape", draw.shape());
  const Range limits = limits_of(draw.dtype());
  const auto most = static_cast<int64_t>(limits.high);
  const Range wanted = sample_range(draw);
  int64_t low = 0;
  if (draw.present("low", wanted.low == 0 ? 0.5 : 1)) {
    low =
        draw.integer("low", static_cast<int64_t>(limits.low), most - 1, [&] { return wanted.low; });
    draw.set("low", low);
  }
  draw.set("high", draw.integer("high", low + 1, most, [&] { return wanted.high; }));
  draw.output_dtype("dtype", DType::int64);
}

Signature randint_signature(const Call& call) {
  Signature signature{{shaped_output(call)}};
  const DType dtype = call.dtype("dtype");
  call.require(info(dtype).category == Category::integer, "C2");
  const int64_t low = call.integer("low");
  const int64_t high = call.integer("high");
  // NumPy looks at the bounds only if it has something to draw.
  if (low >= high && element_count(signature.outputs[0].shape) == 0) {
    signature.standing = Standing::unsettled;
    return signature;
  }
  call.require(low < high, "C3");
  call.require(limits_of(dtype).contains(low) && limits_of(dtype).contains(high), "C4");
  return signature;
}

std::vector<Tensor> simulate_randint(const Call& call) {
  Tensor output(call.dtype("dtype"), call.integers("shape"));
  Random random = stream_for(call);
  const auto low = static_cast<uint64_t>(call.integer("low"));
  const uint64_t last = static_cast<uint64_t>(call.integer("high")) - low - 1;
  // Rejection, since scaling one word is visibly biased over the widest ranges.
  const int spare_bits = std::countl_zero(last | 1);
  for (int64_t i = 0; i < output.size();) {
    const uint64_t offset = random.bits() >> spare_bits;
    if (offset <= last) output.set_integer(i++, low + offset);
  }
  return {std::move(output)};
}

}  // namespace

void add_randint(Catalog& catalog) {
  OpSpec spec{
      .name = "randint",
      .summary = "random integers from low up to high, which is excluded",
      .standard = "NumPy's Generator.integers",
      .verdict = "Every value lies in [low, high), and both ends and every bit are reached.",
      .dtypes = dtypes::integers()};
  spec.attributes = {shape_attribute(),
                     {"low", int64_t{0}},
                     {"high", int64_t{0}, {}, required},
                     {"dtype", "int64"}};
  spec.rules = {shape_rule(),
                {"C2", "dtype is an integer"},
                {"C3", "low is less than high",
                 [](Draw& draw) {
                   draw.set("low", int64_t{5});
                   draw.set("high", 5 - draw.integer("shortfall", 0, 3));
                   return true;
                 }},
                {"C4", "the dtype holds low and high - 1"}};
  spec.draw = draw_randint;
  spec.signature = randint_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const Int128 low = call.integer("low");
    const Int128 high = call.integer("high");
    for (int64_t i = 0; i < outputs[0].size(); ++i)
      outputs[0].expect_integer_between(i, low, high - 1);
  };
  spec.statistics = [](Sample& sample) {
    const int64_t low = sample.call.integer("low");
    const auto count = static_cast<uint64_t>(Int128{sample.call.integer("high")} - low);
    return test_law(sample, statistics::IntegerLaw(low, count));
  };
  spec.simulate = simulate_randint;
  make_random(spec);
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
