// How the kinds of failure are related.
#pragma once

#include "framework/engine/verdict.hpp"

namespace opconform::engine {

/// Whether it usually costs a worker.
inline bool is_deadly(Kind kind) {
  return kind == Kind::crash || kind == Kind::hang || kind == Kind::out_of_bounds;
}

/// Whether it takes a second run, over other poison, to tell it from a wrong value.
inline bool shows_in_a_repeat(Kind kind) {
  return kind == Kind::nondeterministic || kind == Kind::unwritten_output;
}

/// Whether it is a fault of the elements of a result.
inline bool is_of_values(Kind kind) {
  return kind == Kind::wrong_value || kind == Kind::inaccurate || shows_in_a_repeat(kind);
}

/// Whether a fault of one kind can look like another: stale memory can hold anything, and a wild
/// access may or may not land on a guard page.
inline bool may_show_as(Kind kind, Kind other) {
  const auto is_wild = [](Kind each) { return each == Kind::crash || each == Kind::out_of_bounds; };
  return (shows_in_a_repeat(kind) && is_of_values(other)) || (is_wild(kind) && is_wild(other));
}

/// Whether a verdict shows that a call is free of one kind of fault. One whose results are all
/// unspecified shows nothing of values, nor one that may be refused anything of refusals.
inline bool speaks_against(Kind kind, const spec::Call& call, const spec::Assessment& assessment,
                           const Verdict& verdict) {
  if (is_deadly(kind))
    return !verdict.unsupported && !(verdict.failure && is_deadly(verdict.failure->kind));
  if (!verdict.passed()) return false;
  if (kind == Kind::rejects_valid) return assessment.signature.standing == spec::Standing::valid;
  if (is_of_values(kind)) return call.spec().statistics || verdict.accuracy.judged_elements > 0;
  return kind == Kind::accepts_invalid || !verdict.refused;
}

/// Whether such a failure of a random op might not replay.
inline bool fails_by_chance(const spec::Call& call, Kind kind) {
  if (call.spec().statistics && kind == Kind::nondeterministic) return true;
  const bool of_draws =
      kind == Kind::distribution || kind == Kind::wrong_value || kind == Kind::inaccurate;
  return of_draws && call.spec().repeatable && !call.spec().repeatable(call);
}

}  // namespace opconform::engine
