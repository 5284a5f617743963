#include "framework/engine/survey/climb.hpp"

#include "framework/engine/survey/vocabulary.hpp"

namespace opconform::engine {
namespace {

struct Term {
  const Condition* condition;
  const RowSet* rows;
  double bits;
};
using Terms = std::vector<Term>;

Terms terms_that_keep(const RowSet& required, Evidence& evidence, const Conditions& conditions) {
  Terms terms;
  for (const Condition& condition : conditions) {
    const RowSet& rows = evidence.meeting(condition);
    if (required.lies_in(rows)) terms.push_back({&condition, &rows, bits_of(condition)});
  }
  return terms;
}

/// The rows that meet some terms.
struct Inside {
  Inside(const Terms& terms, const Goal& goal) : failing(goal.failing), passing(goal.passing) {
    for (const Term& term : terms) {
      failing = failing & *term.rows;
      passing = passing & *term.rows;
      bits += term.bits;
    }
  }

  Contents contents() const { return {double(failing.count()), double(passing.count()), bits}; }
  Contents with(const Term& term) const {
    return {double(failing.count_in(*term.rows)), double(passing.count_in(*term.rows)),
            bits + term.bits};
  }

  RowSet failing;
  RowSet passing;
  double bits = 0;
};

double with_tolls(const Contents& contents, const Goal& goal) {
  return goal.cost(contents) + goal.toll * contents.passes;
}

/// Nothing if no step is an improvement.
std::optional<Terms> best_step(const Terms& region, const Terms& candidates, const Goal& goal) {
  constexpr double worth_a_step = 1e-6;
  const Contents now = Inside(region, goal).contents();
  const double cost_now = goal.cost(now);
  double best_cost = with_tolls(now, goal) - worth_a_step;
  std::optional<Terms> best;
  const auto is_best = [&](const Contents& contents) {
    const double cost = with_tolls(contents, goal);
    if (cost >= best_cost || goal.cost(contents) > cost_now) return false;
    best_cost = cost;
    return true;
  };
  for (size_t dropped = 0; dropped <= region.size(); ++dropped) {
    Terms rest = region;
    if (dropped < rest.size()) rest.erase(rest.begin() + static_cast<ptrdiff_t>(dropped));
    const Inside inside(rest, goal);
    if (is_best(inside.contents())) best = rest;
    for (const Term& term : candidates) {
      const bool is_taken = std::ranges::any_of(rest, [&](const Term& other) {
        return other.condition->feature == term.condition->feature;
      });
      if (!is_taken && is_best(inside.with(term))) best.emplace(rest).push_back(term);
    }
  }
  return best;
}

}  // namespace

Climbed climb(Evidence& evidence, const Conditions& start, const Conditions& vocabulary,
              const Goal& goal) {
  Terms region = terms_that_keep(goal.required, evidence, start);
  Terms candidates = terms_that_keep(goal.required, evidence, vocabulary);
  std::erase_if(candidates, [&](const Term& term) { return goal.passing.lies_in(*term.rows); });
  while (std::optional<Terms> better = best_step(region, candidates, goal))
    region = std::move(*better);
  Climbed climbed{.contents = Inside(region, goal).contents()};
  climbed.cost = with_tolls(climbed.contents, goal);
  for (const Term& term : region) climbed.conditions.push_back(*term.condition);
  return climbed;
}

}  // namespace opconform::engine
