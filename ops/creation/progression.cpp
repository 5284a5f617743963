#include "ops/creation/progression.hpp"

#include "framework/core/vectorised.hpp"
#include "generators/special_values.hpp"
#include "oracles/block_judge.hpp"
#include "oracles/summation.hpp"

namespace opconform::ops {
namespace {

int64_t length_of(Number quotient) {
  return static_cast<int64_t>(std::clamp<Number>(std::ceil(quotient), 0, 0x1p62));
}

Number finite_special(Random& random, DType dtype) {
  const Number value = nearest_value(dtype, generators::special_value(random, dtype));
  return std::isfinite(value) ? value : 0;
}

Number sample_step(Random& random, DType dtype, bool mild) {
  const double sign = random.chance(0.3) ? -1 : 1;
  const bool integral = is_integral(dtype);
  switch (random.weighted({40, integral ? 0 : 25, 15, mild ? 0 : 10, mild ? 0 : 10})) {
    case 0:
      return sign * static_cast<double>(random.chance(0.4) ? 1 : random.between(2, 8));
    case 1:
      return sign * random.among({0.1, 0.2, 0.25, 0.5, 0.3, 0.005, 0.001, 1.5});
    case 2:
      return sign * random.uniform(integral ? 1 : 0.01, 100);
    case 3:
      return sign * std::ldexp(info(dtype).highest, -static_cast<int>(random.between(1, 12)));
    default:
      return finite_special(random, dtype);
  }
}

Number sample_start(Random& random, DType dtype, bool mild) {
  switch (random.weighted({25, 25, 25, mild ? 0 : 25})) {
    case 0:
      return 0;
    case 1:
      return random.between(-10, 10);
    case 2:
      return random.uniform(-100, 100);
    default:
      return finite_special(random, dtype);
  }
}

/// Ends on the last step, between two, the least amount to either side of one, or behind the start.
Number place_end(Draw& draw, DType dtype, const Progression& progression, int64_t length) {
  const int64_t placement = draw.integer(
      "end_placement", 0, 4, [&] { return draw.random().weighted({40, 25, 17, 13, 5}); });
  const Number steps = placement == 4 ? -length : placement == 1 ? length - 0.5L : length;
  const auto within_range = [&](Number x) {
    return nearest_value(dtype, std::clamp(x, info(dtype).lowest, info(dtype).highest));
  };
  const Number end = within_range(progression.start + steps * progression.step);
  if (placement != 2 && placement != 3) return end;
  const Number least =
      std::copysign(is_integral(dtype) ? 1 : info(dtype).format.ulp(end), progression.step);
  return within_range(placement == 2 ? end + least : end - least);
}

template <class Real>
void expect_floats(const Call& call, Output& output, const Progression& given) {
  const FloatFormat& working = oracles::working_format(output.dtype(), call.allowances());
  const auto start = static_cast<Real>(given.start);
  const auto step = static_cast<Real>(given.step);
  // Arguments of another dtype may be rounded to the output's first.
  const Progression rounded = given.rounded_to(output.dtype());
  const auto start_error = static_cast<Real>(std::abs(rounded.start - given.start));
  const auto step_error = static_cast<Real>(std::abs(rounded.step - given.step));
  const bool flushes = call.allowances().flush_subnormals;

  const auto exact_below = static_cast<Real>(given.exact_below(working));
  const double unit_roundoff = working.unit_roundoff();
  const double twice_rounded = oracles::accumulated_error(2, unit_roundoff);
  const double flushed = flushes ? working.min_normal : 0;
  const auto error_at = [=](Real count) {
    const Real distance = std::abs(count * step);
    const Real rounding = twice_rounded * distance + unit_roundoff * std::abs(start + count * step);
    const Real reach = count > 0 ? std::abs(start) + distance : 0;
    return start_error + count * step_error + (count + 2) * flushed +
           (reach > exact_below ? rounding : 0);
  };
  const auto expect_one = [&](int64_t i) {
    const auto count = static_cast<Real>(i);
    if (std::abs(count * step) > working.max && !call.allowances().strict)
      return output.unspecified();
    const Real ideal = start + count * step;
    const Real error = error_at(count);
    output.expect(i, Acceptable::between(output.format(), ideal, ideal - error, ideal + error));
  };
  if (!std::is_same_v<Real, double> || std::abs(output.size() * step) > working.max) {
    for (int64_t i = 0; i < output.size(); ++i) expect_one(i);
    return;
  }
  oracles::BlockJudge judge(output);
  oracles::Block ideal;
  oracles::Block errors;
  for (int64_t done = 0; done < output.size(); done += oracles::block_length) {
    const auto some = static_cast<int>(std::min(output.size() - done, oracles::block_length));
    vectorised([=, ideals = ideal.data(), bounds = errors.data()] {
      for (int i = 0; i < some; ++i) {
        const Real count = static_cast<Real>(done) + i;
        ideals[i] = static_cast<double>(start + count * step);
        bounds[i] = static_cast<double>(error_at(count));
      }
    });
    for (const int i :
         judge.pass_within(done, std::span(ideal).first(static_cast<size_t>(some)), errors))
      expect_one(done + i);
  }
}

/// A fraction of few bits, so that `--where rounds=0` is met by construction.
Number in_quarters(Number x) { return std::round(4 * x) / 4; }

}  // namespace

Progression Progression::rounded_to(DType dtype) const {
  return {nearest_value(dtype, start), nearest_value(dtype, end), nearest_value(dtype, step)};
}

Number Progression::exact_below(const FloatFormat& working) const {
  Tensor pair(DType::float64, {2});
  pair.set(0, start);
  pair.set(1, step);
  return oracles::Granularity(pair).quantum / working.unit_roundoff();
}

int64_t Progression::exact_length() const {
  const Number span = end - start;
  const Number quotient = span / step;
  if (quotient != std::ceil(quotient) || quotient < 0) return length_of(quotient);
  // A quotient that came out whole may have been rounded there; the remainder tells.
  const Number part_of_end = span + start;
  const Number lost = (end - part_of_end) + (-start - (span - part_of_end));
  const Number remainder = std::fma(-quotient, step, span) + lost;
  return length_of(remainder != 0 && (remainder > 0) == (step > 0) ? quotient + 1 : quotient);
}

std::optional<int64_t> Progression::length_in(const FloatFormat* difference,
                                              const FloatFormat* quotient) const {
  const auto rounded = [](const FloatFormat* format, Number x) -> Number {
    return format ? format->nearest(x) : x;
  };
  // In double itself, since rounding twice to 53 bits could land elsewhere.
  const bool native = difference == &float64_format && quotient == &float64_format;
  const Number span = native ? static_cast<double>(end) - static_cast<double>(start)
                             : rounded(difference, end - start);
  if (!std::isfinite(span)) return std::nullopt;
  return length_of(native ? static_cast<double>(span) / static_cast<double>(step)
                          : rounded(quotient, span / step));
}

Progression draw_progression(Draw& draw, DType dtype, ProgressionNames names) {
  const int64_t length = draw.shape({.least_rank = 1, .most_rank = 1})[0];
  const bool mild =
      draw.turn().scale != generators::Scale::ordinary || draw.where("elements") != nullptr;
  Random& random = draw.random();
  Progression progression;
  if (names.start)
    progression.start =
        draw.value(names.start, dtype, 0, [&] { return sample_start(random, dtype, mild); });
  if (names.step)
    progression.step =
        draw.value(names.step, dtype, 1, [&] { return sample_step(random, dtype, mild); });
  if (const Condition* rounds = draw.where("rounds"); rounds != nullptr && !rounds->admits(1)) {
    progression.start = in_quarters(progression.start);
    if (const Number step = in_quarters(progression.step); step != 0) progression.step = step;
  }
  if (progression.step == 0 || !progression.finite()) throw generators::Rejected();
  progression.end = place_end(draw, dtype, progression, length);
  const bool end_is_asked = draw.where(names.end) != nullptr;
  if (end_is_asked)
    progression.end = draw.value(names.end, dtype, 0, [&] { return progression.end; });
  // Next to a large start, one spacing of the dtype can hold any number of steps.
  if (!progression.finite() ||
      progression.exact_length() > (end_is_asked ? 1 << 24 : 2 * length + 64))
    throw generators::Rejected();
  return progression;
}

void allow_length(Signature& signature, DType dtype, std::optional<int64_t> length) {
  if (!length) {
    signature.standing = Standing::trapping;
  } else if (signature.outputs.empty()) {
    signature.outputs = {{dtype, {*length}}};
  } else if (signature.outputs[0].shape[0] != *length &&
             std::ranges::count(signature.alternatives, Shape{*length}) == 0) {
    signature.alternatives.push_back({*length});
  }
}

void expect_progression(const Call& call, Output& output, const Progression& progression) {
  if (is_float(output.dtype())) {
    return oracles::with_wider_type(
        output.dtype(), [&]<class Real>() { expect_floats<Real>(call, output, progression); });
  }
  const auto start = static_cast<Int128>(progression.start);
  const auto step = static_cast<Int128>(progression.step);
  for (int64_t i = 0; i < output.size(); ++i) output.expect_integer(i, start + i * step);
}

spec::DerivedFeature magnitude_feature(Progression (*read)(const Call&)) {
  return {"magnitude", "the greatest magnitude among the three arguments",
          [read](const Call& call) {
            const auto [start, end, step] = read(call);
            return std::max({std::abs(start), std::abs(end), std::abs(step)});
          }};
}

}  // namespace opconform::ops
