#include "framework/engine/survey/edge_walk.hpp"

#include "framework/engine/case_size.hpp"
#include "framework/engine/explain/variations.hpp"
#include "framework/engine/regions.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

constexpr int most_steps = 24;

/// Where a call stands to one condition.
struct Bearing {
  bool inside;
  /// To the nearest bound, in steps of half that bound, or of 1 if that is more.
  Number distance;
};

Bearing bearing_of(const Condition& edge, const spec::Call& call,
                   const spec::Assessment& assessment) {
  Bearing bearing{holds(edge, spec::Quantifier::some, call, assessment), infinity};
  const std::optional<Range> values = extremes(edge.feature, call, assessment);
  if (!values) return bearing;
  const auto measure = [&](Number value, Number bound) {
    if (!std::isfinite(bound)) return;
    const Number step = std::max<Number>(1, std::abs(bound) / 2);
    bearing.distance = std::min(bearing.distance, std::abs(value - bound) / step);
  };
  for (const Range& range : edge.ranges) {
    measure(values->high, range.low);
    measure(values->low, range.high);
  }
  return bearing;
}

}  // namespace

std::optional<generators::Drawn> walk_to_an_edge(const spec::CaseSource& source,
                                                 const Conditions& region,
                                                 generators::Choices choices, int64_t most_elements,
                                                 Random& random) {
  Conditions others = region;
  std::erase_if(others, [&](const Condition& each) { return is_on_data(source.spec(), each); });
  Conditions bounds = others;
  std::erase_if(bounds, [](const Condition& each) { return each.ranges.empty(); });
  if (bounds.empty()) return std::nullopt;
  const Condition edge = random.among(bounds);
  std::erase(others, edge);

  const generators::ShrinkProblem problem = source.shrink_problem(nullptr);
  const uint64_t seed = random.bits();
  std::optional<generators::Drawn> last;
  Number distance = infinity;
  for (int step = 0; step < most_steps; ++step) {
    const generators::Choices changed = nudged(choices, random);
    std::optional<generators::Drawn> drawn =
        problem.draw({.seed = seed, .replayed = &changed, .most_elements = most_elements});
    if (!drawn) continue;
    const spec::Call call(source.spec(), drawn->call);
    const spec::Assessment assessment = assess(source.spec(), drawn->call);
    if (case_work(drawn->call, assessment) > most_work_for(most_elements) ||
        !contains(others, call, assessment))
      continue;
    const Bearing bearing = bearing_of(edge, call, assessment);
    if (!bearing.inside && bearing.distance <= 1) return drawn;
    if (bearing.distance > distance) continue;
    distance = bearing.distance;
    choices = drawn->choices;
    last = std::move(drawn);
  }
  return last;
}

}  // namespace opconform::engine
