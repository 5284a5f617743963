#include "framework/engine/explain/prober.hpp"

#include "framework/engine/case_size.hpp"

namespace opconform::engine {

namespace {

std::vector<Value> modes_of(const spec::Call& call) {
  std::vector<Value> modes;
  for (const spec::AttributeSpec& attribute : call.spec().attributes) {
    if (!attribute.choices.empty()) modes.push_back(call.attribute(attribute.name));
  }
  return modes;
}

}  // namespace

Prober::Prober(const Cell& cell, Examiner& examiner, const Finding& finding, const Regions& taken,
               const ProbeListener& listener)
    : cell_(cell),
      examiner_(examiner),
      kind_(finding.failure.kind),
      taken_(taken),
      listener_(listener) {
  const spec::Call call(cell.spec, finding.smallest);
  const spec::Assessment assessment = assess(cell.spec, finding.smallest);
  broken_ = assessment.broken;
  modes_ = modes_of(call);
  deadly_ = deadly_regions_beside(taken, call, assessment);
  by_chance_ = fails_by_chance(call, kind_);
  outcomes_[fingerprint(finding.smallest)] = true;
}

void Prober::begin(ProbeBudget budget) {
  restarts_left_ = cell_.backend.starts_quickly() ? budget.restarts : budget.slow_restarts;
  elements_left_ = budget.elements;
  calls_ = 0;
}

bool Prober::spent() const {
  constexpr int calls_at_any_size = 3;
  return restarts_left_ <= 0 || (elements_left_ <= 0 && calls_ >= calls_at_any_size);
}

std::optional<bool> Prober::fails(const Case& call, const Cell& cell) {
  const uint64_t key = fingerprint(call);
  if (const auto seen = outcomes_.find(key); seen != outcomes_.end()) return seen->second;
  if (spent() || !cell.source->shrink_problem(nullptr).admit(call)) return std::nullopt;
  const spec::Call view(cell.spec, call);
  const spec::Assessment assessment = assess(cell.spec, call);
  if (assessment.broken != broken_ || (!by_chance_ && fails_by_chance(view, kind_)) ||
      any_contains(deadly_, view, assessment))
    return std::nullopt;
  return outcomes_[key] = run(view, assessment);
}

std::optional<bool> Prober::run(const spec::Call& call, const spec::Assessment& assessment) {
  const int64_t work_before = examiner_.further_work();
  const Verdict verdict = cell_.deaths->recall_or(call.as_case(), [&] {
    return examiner_.examine(call.as_case(), assessment, shows_in_a_repeat(kind_));
  });
  if (listener_) listener_(call.as_case(), assessment, verdict);
  ++calls_;
  elements_left_ -= case_work(call.as_case(), assessment) + examiner_.further_work() - work_before;
  if (verdict.ended_worker) restarts_left_ -= verdict.failed_as(Kind::hang) ? 2 : 1;
  // In another mode, any pass shows that wrong values are not there, which keeps modes apart.
  const bool telling = speaks_against(kind_, call, assessment, verdict) ||
                       (is_of_values(kind_) && modes_of(call) != modes_);
  if (verdict.passed()) return telling ? std::optional(false) : std::nullopt;
  if (!verdict.failure) return std::nullopt;
  const Kind kind = verdict.failure->kind;
  const bool same = kind == kind_ || (kind_ == Kind::wrong_value && kind == Kind::inaccurate);
  const bool akin = !same && may_show_as(kind_, kind);
  const std::optional<size_t> place = cover(taken_, call, assessment, verdict);
  if (!place && akin) akin_.emplace_back(kind, call.as_case());
  if (!place && (same || akin)) return true;
  if (same && find_condition(taken_[*place].conditions, "values") != nullptr)
    on_taken_values_.insert(fingerprint(call.as_case()));
  if ((same || akin || may_show_as(kind, kind_)) && !(place && taken_[*place].rule))
    elsewhere_.insert(fingerprint(call.as_case()));
  return std::nullopt;
}

std::vector<Kind> Prober::kinds_inside(const Conditions& region) const {
  std::vector<Kind> kinds;
  for (const auto& [kind, call] : akin_) {
    if (std::ranges::count(kinds, kind) == 0 &&
        contains(region, spec::Call(cell_.spec, call), assess(cell_.spec, call)))
      kinds.push_back(kind);
  }
  return kinds;
}

}  // namespace opconform::engine
