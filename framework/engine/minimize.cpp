#include "framework/engine/minimize.hpp"

#include <fmt/format.h>

#include "framework/core/names.hpp"
#include "framework/core/text.hpp"
#include "framework/engine/case_size.hpp"
#include "framework/engine/explain/explain.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/features.hpp"
#include "generators/shrink/simplicity.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform::engine {
namespace {

/// What a random op's statistics may spend on further calls in one shrink, in elements.
constexpr int64_t most_further_work = 100'000'000;
/// Variations that cost a worker, and are not the failure that is being shrunk.
constexpr int most_stray_deaths = 120;
constexpr int cost_of_a_stray_hang = 4;
constexpr int cost_of_a_slow_call = 20;

/// Runs variations of a witness and says whether they fail as it did.
class Retrial {
 public:
  using Wanted = std::function<bool(const spec::Call&, const spec::Assessment&, const Verdict&)>;

  Retrial(const Cell& cell, Examiner& examiner, const Witness& witness, const Regions& taken,
          int64_t most_restarts = 80)
      : cell_(cell),
        examiner_(examiner),
        witness_(witness),
        most_restarts_(most_restarts),
        deadly_(deadly_regions_beside(taken, spec::Call(cell.spec, witness.candidate.drawn.call),
                                      witness.candidate.assessment)) {
    failures_[fingerprint(witness.candidate.drawn.call)] = *witness.verdict.failure;
  }

  /// Nothing if the backend does not support the call.
  std::optional<bool> fails(const Case& call, const Wanted& wanted) {
    const spec::Assessment assessment = assess(cell_.spec, call);
    if (assessment.broken != witness_.candidate.assessment.broken) return std::nullopt;
    const Kind kind = witness_.verdict.failure->kind;
    const spec::Call view(cell_.spec, call);
    if (any_contains(deadly_, view, assessment)) return std::nullopt;
    // A shrunk case must replay, so one that fails by chance may not take the place of one that
    // always does, and otherwise has to fail many times running.
    const int trials = fails_by_chance(view, kind) ? 16 : 1;
    if (trials > 1 && has_certain_) return false;
    Verdict verdict;
    for (int trial = 0; trial < trials; ++trial) {
      verdict = examiner_.examine(call, assessment, shows_in_a_repeat(kind));
      if (kind == Kind::hang && is_slow(call, assessment)) stray_deaths_ += cost_of_a_slow_call;
      if (verdict.unsupported) return std::nullopt;
      if (verdict.failed_as(kind) && wanted(view, assessment, verdict)) continue;
      if (verdict.ended_worker)
        stray_deaths_ += verdict.failed_as(Kind::hang) ? cost_of_a_stray_hang : 1;
      return false;
    }
    has_certain_ = trials == 1;
    failures_[fingerprint(call)] = *verdict.failure;
    return true;
  }

  generators::Shrunk shrink(generators::Drawn drawn, const Wanted& wanted,
                            generators::ShrinkBudget budget = {}) {
    const int64_t work_limit = examiner_.further_work() + most_further_work;
    const auto problem = cell_.source->shrink_problem([&](const Case& call) {
      return examiner_.further_work() < work_limit && stray_deaths_ < most_stray_deaths &&
             fails(call, wanted).value_or(false);
    });
    if (witness_.verdict.ended_worker) budget.failures = most_restarts_;
    // Statistics cost several times what a comparison does.
    if (cell_.spec.statistics) budget.elements /= 4;
    // The largest tensors get enough runs to lose their values and spare axes.
    budget.elements =
        std::max(budget.elements,
                 4 * size_of(drawn, witness_.candidate.assessment.signature.outputs).elements);
    generators::Shrunk shrunk = generators::shrink(std::move(drawn), problem, budget);
    evaluations_ += shrunk.evaluations;
    return shrunk;
  }

  Finding finding_for(Case smallest) const {
    const Failure& failure = failures_.at(fingerprint(smallest));
    Finding finding = make_finding(cell_, std::move(smallest), failure);
    const spec::Candidate& drawn = witness_.candidate;
    std::vector<std::string> types;
    for (const Shape* shape : data_shapes(drawn.drawn.call, drawn.assessment)) {
      types.push_back(to_text(TensorType{cell_.dtype, *shape}));
    }
    finding.shrink = {evaluations_, fmt::to_string(fmt::join(types, ", "))};
    return finding;
  }

 private:
  /// A kernel that hangs only by being slow on large tensors is nearly as slow where it passes, so
  /// that finding the exact size would take hours.
  bool is_slow(const Case& call, const spec::Assessment& assessment) const {
    constexpr int64_t always_quick = 1024;
    const int64_t elements = case_elements(call, assessment);
    const std::chrono::duration<double, std::nano> slowest(
        cell_.support->slowest_nanoseconds[elements > batch_elements ? 1 : 0]);
    return elements > always_quick && 5 * slowest >= cell_.backend.timeout();
  }

  const Cell& cell_;
  Examiner& examiner_;
  const Witness& witness_;
  int64_t most_restarts_;
  Regions deadly_;
  std::map<uint64_t, Failure> failures_;
  int64_t evaluations_ = 0;
  int stray_deaths_ = 0;
  bool has_certain_ = false;  ///< Whether a repeatable variation has failed.
};

Retrial::Wanted outside(const Regions& regions, Examiner& examiner) {
  return [&](const spec::Call& call, const spec::Assessment& assessment, const Verdict& verdict) {
    return !attribute(regions, call, assessment, verdict, examiner);
  };
}

/// Such a region would hide any fault of shapes.
bool is_of_all_ordinary_values(const Region& region) {
  const Condition* values = find_condition(region.conditions, "values");
  return values != nullptr && values->admits("normal") &&
         std::ranges::all_of(region.conditions, [](const Condition& condition) {
           return condition.feature == "values" || condition.feature == "dtype";
         });
}

/// Nothing if that is not worth a call, or if it fails in another way.
std::optional<bool> fails_on_plain_data(const spec::Call& call, const spec::Assessment& assessment,
                                        Examiner& examiner) {
  constexpr int64_t most_work = 1 << 15;
  if (case_work(call.as_case(), assessment) > most_work) return std::nullopt;
  Case plain = call.as_case();
  generators::transplant(plain, call.as_case(), generators::Transplant::plain);
  if (call.spec().repair) call.spec().repair(plain);
  const spec::Assessment of_plain = assess(call.spec(), plain);
  if (of_plain.needs_validation()) return std::nullopt;
  const Verdict verdict = examiner.examine(plain, of_plain, false);
  if (verdict.passed()) return false;
  return verdict.failed_as(Kind::wrong_value) ? std::optional(true) : std::nullopt;
}

/// A near miss beside a plainly wrong element makes a `wrong_value`. Shrinking keeps the kind, and
/// so keeps that element, though it belongs to a fault that is already found.
bool leans_on_another_fault(const Cell& cell, const Finding& finding, const Regions& taken) {
  if (finding.failure.kind != Kind::wrong_value || finding.failure.wrong_elements < 2) return false;
  const spec::Call call(cell.spec, finding.smallest);
  const spec::Assessment assessment = assess(cell.spec, finding.smallest);
  return std::ranges::any_of(taken, [&](const Region& region) {
    return region.has(Kind::wrong_value) && contains(region.conditions, call, assessment);
  });
}

/// For a large call that is refused for want of memory. Where that ends depends on the machine,
/// and each call on the way there would fill it. So it stays as drawn, and is known by its words.
std::optional<Finding> as_lack_of_memory(const Cell& cell, const Witness& witness) {
  const auto& [drawn, assessment] = witness.candidate;
  const Failure& failure = *witness.verdict.failure;
  const Conditions large{Condition::parse("elements", fmt::format("{}..", batch_elements))};
  if (failure.kind != Kind::rejects_valid ||
      !contains(large, spec::Call(cell.spec, drawn.call), assessment))
    return std::nullopt;
  for (const char* words : {"*bad_alloc*", "*out of memory*", "*MemoryError*"}) {
    if (!matches_glob(words, failure.message)) continue;
    Finding finding = make_finding(cell, drawn.call, failure);
    finding.region = large;
    finding.inside = {1, 1};
    finding.wording = words;
    return finding;
  }
  return std::nullopt;
}

}  // namespace

std::optional<size_t> attribute(const Regions& regions, const spec::Call& call,
                                const spec::Assessment& assessment, const Verdict& verdict,
                                Examiner& examiner) {
  const std::optional<size_t> place = cover(regions, call, assessment, verdict);
  if (!place || regions[*place].rule || verdict.wrong.empty()) return place;
  // Only special values make a finding of their own, so no others are worth the extra call.
  static const Condition special = Condition::parse("values", "nan,inf,-inf,subnormal,-0.0");
  const bool any_values = regions[*place].any_values;
  if (any_values
          ? !holds(special, spec::Quantifier::some, call, assessment)
          : !verdict.failed_as(Kind::wrong_value) || !is_of_all_ordinary_values(regions[*place]))
    return place;
  const std::optional<bool> failed = fails_on_plain_data(call, assessment, examiner);
  if (!failed || *failed == any_values) return place;
  Regions others = regions;
  for (Region& region : others) {
    if (any_values ? region.any_values : !region.rule && is_of_all_ordinary_values(region))
      region.kinds.clear();
  }
  return cover(others, call, assessment, verdict);
}

Finding make_finding(const Cell& cell, Case call, Failure failure) {
  std::string text = describe_call(cell.spec, call);
  std::string wording = wording_of(failure);
  std::string needs = flags_in(failure.allowance).empty() ? "" : failure.allowance;
  return {.backend = cell.backend.summary().name,
          .failure = std::move(failure),
          .smallest = std::move(call),
          .call = std::move(text),
          .dtype = cell.dtype,
          .seen_in = {cell.dtype},
          .wording = std::move(wording),
          .needs = std::move(needs)};
}

Finding unshrunk_finding(const Cell& cell, const Witness& witness) {
  Finding finding = make_finding(cell, witness.candidate.drawn.call, *witness.verdict.failure);
  finding.shrink = {.confirmed = false, .finished = false};
  return finding;
}

bool fails_reliably(const Cell& cell, Examiner& examiner, const Witness& witness) {
  const Case& call = witness.candidate.drawn.call;
  return !fails_by_chance(spec::Call(cell.spec, call), witness.verdict.failure->kind) ||
         Retrial(cell, examiner, witness, {})
             .fails(call, outside(cell.known, examiner))
             .value_or(false);
}

Finding minimize_new(const Cell& cell, Examiner& examiner, const Witness& witness,
                     const Regions& found, const ProbeListener& listener) {
  if (auto finding = as_lack_of_memory(cell, witness)) return std::move(*finding);
  Regions taken = cell.known;
  taken.insert(taken.end(), found.begin(), found.end());
  Retrial retrial(cell, examiner, witness, taken);
  generators::Shrunk shrunk = retrial.shrink(witness.candidate.drawn, outside(taken, examiner));
  Finding finding = retrial.finding_for(shrunk.drawn.call);
  if (leans_on_another_fault(cell, finding, taken)) {
    Witness near_miss = witness;
    near_miss.verdict.failure->kind = Kind::inaccurate;
    Retrial again(cell, examiner, near_miss, taken);
    generators::Shrunk alone = again.shrink(shrunk.drawn, outside(taken, examiner));
    if (fingerprint(alone.drawn.call) != fingerprint(shrunk.drawn.call)) {
      shrunk = std::move(alone);
      finding = again.finding_for(shrunk.drawn.call);
    }
  }
  finding.worst_ulps = 0;
  explain(finding, shrunk, cell, examiner, taken, listener);
  if (!finding.failure.mismatches.empty() && !cell.spec.statistics) {
    const spec::Assessment assessment = assess(cell.spec, finding.smallest);
    const Verdict verdict = examiner.examine(finding.smallest, assessment, false);
    if (verdict.failure) {
      finding.worst_ulps = worst_ulps(regions_of(finding)[0], cell.known,
                                      spec::Call(cell.spec, finding.smallest), assessment, verdict);
    }
  }
  return finding;
}

Finding minimize_known(const Cell& cell, Examiner& examiner, const Witness& witness, size_t rule) {
  if (auto finding = as_lack_of_memory(cell, witness)) return std::move(*finding);
  // A known crash is shrunk in every run, which is not worth many slow restarts.
  Retrial retrial(cell, examiner, witness, {}, cell.backend.starts_quickly() ? 80 : 3);
  const auto within = [&](const spec::Call& call, const spec::Assessment& assessment,
                          const Verdict& verdict) {
    const auto place = cover(cell.known, call, assessment, verdict);
    return place && cell.known[*place].rule == rule;
  };
  // Nor is one that `--where` keeps large worth many runs.
  return retrial.finding_for(
      retrial.shrink(witness.candidate.drawn, within, {.elements = 2'000'000}).drawn.call);
}

}  // namespace opconform::engine
