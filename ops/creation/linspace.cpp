#include "generators/special_values.hpp"
#include "ops/vocabulary.hpp"
#include "oracles/summation.hpp"

namespace opconform::ops {
namespace {

Signature linspace_signature(const Call& call) {
  call.require(call.integer("num") >= 0, "C1");
  const DType dtype = call.dtype("dtype");
  call.require(std::ranges::count(call.spec().dtypes, dtype) > 0, "C2");
  for (const char* end : {"start", "stop"})
    call.require(std::abs(call.real(end)) <= info(dtype).highest, "C3");
  return {{{dtype, {call.integer("num")}}}};
}

void draw_linspace(Draw& draw) {
  draw.set("num", draw.shape({.least_rank = 1, .most_rank = 1})[0]);
  Random& random = draw.random();
  for (const bool is_start : {true, false}) {
    const char* name = is_start ? "start" : "stop";
    const Number value = draw.value(name, draw.dtype(), is_start ? 0 : 1, [&]() -> Number {
      return random.chance(0.5) ? random.uniform(-100, 100)
                                : generators::any_value(random, draw.dtype());
    });
    if (!std::isfinite(value)) throw generators::Rejected();
    draw.set(name, static_cast<double>(value));
  }
  draw.flag("endpoint", true);
  draw.output_dtype("dtype", DType::float32);
}

template <class Real>
void expect_spaced(const Call& call, Output& output) {
  const FloatFormat& format = output.format();
  const FloatFormat& working = oracles::working_format(output.dtype(), call.allowances());
  const Real start = call.real("start");
  const Real stop = call.real("stop");
  const Real span = stop - start;
  if (std::abs(span) > working.max && !call.allowances().strict)
    return output.unspecified(output.size());
  const int64_t steps = output.size() - (call.integer("endpoint") != 0 ? 1 : 0);
  // Ends that the dtype lacks may be rounded to it first.
  const Real moved =
      std::max(std::abs(format.nearest(start) - start), std::abs(format.nearest(stop) - stop));
  // The span, the count, the step and the distance each round once, from whichever end; so does the
  // sum.
  const Real underflow =
      call.allowances().flush_subnormals ? working.min_normal : working.min_subnormal();
  const Real error = moved +
                     oracles::accumulated_error(4, working.unit_roundoff()) * std::abs(span) +
                     oracles::accumulated_error(3, working.unit_roundoff()) *
                         std::max(std::abs(start), std::abs(stop)) +
                     static_cast<Real>(output.size()) * underflow;
  for (int64_t i = 0; i < output.size(); ++i) {
    const bool at_end = i == 0 || i == steps;
    const Real ideal = i == 0 ? start
                       : i == steps
                           ? stop
                           : start + span * (static_cast<Real>(i) / static_cast<Real>(steps));
    const Real radius = at_end ? 0 : error;
    Acceptable acceptable = Acceptable::between(format, ideal, ideal - radius, ideal + radius);
    acceptable.by_policy = !at_end;
    output.expect(i, acceptable);
  }
}

bool steps_miss_stop(const Call& call) {
  const int64_t steps = call.integer("num") - 1;
  if (steps < 1 || call.integer("endpoint") == 0) return false;
  const auto misses = [&]<class Real>(Real start, Real stop) {
    const auto count = static_cast<Real>(steps);
    const Real distance = (stop - start) / count * count;
    return start + distance != stop;
  };
  const double start = call.real("start");
  const double stop = call.real("stop");
  return call.dtype("dtype") == DType::float64
             ? misses(start, stop)
             : misses(static_cast<float>(start), static_cast<float>(stop));
}

}  // namespace

void add_linspace(Catalog& catalog) {
  OpSpec spec = other_op("linspace", "the Array API standard's linspace",
                         "num evenly spaced numbers from start to stop", dtypes::floats());
  spec.verdict =
      "The first element is start and, with endpoint, the last is stop. The others are within the "
      "roundings of stepping from either end, or of weighting the two, in float32 for 16-bit "
      "floats. Unspecified where stop - start overflows.";
  spec.attributes = {{"start", 0.0, {}, required},
                     {"stop", 0.0, {}, required},
                     {"num", int64_t{0}, {}, required},
                     AttributeSpec::flag("endpoint", true),
                     {"dtype", "float32"}};
  spec.rules = {{"C1", "num is not negative",
                 [](Draw& draw) {
                   draw.set("num", int64_t{-1});
                   return true;
                 }},
                {"C2", "dtype is a float of 16 bits or more"},
                {"C3", "start and stop are within the dtype's range"}};
  spec.features = {{"steps_miss_stop", "1 if start + (num - 1) * step, as it rounds, is not stop",
                    steps_miss_stop}};
  spec.draw = draw_linspace;
  spec.signature = linspace_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_spaced<Real>(call, outputs[0]); });
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
