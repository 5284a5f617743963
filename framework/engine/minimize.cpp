#include "framework/engine/minimize.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"
#include "framework/engine/outline.hpp"
#include "framework/spec/features.hpp"
#include "generators/shrink/simplicity.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform::engine {
namespace {

/// What a random op's statistics may spend on further calls in one shrink, in elements.
constexpr int64_t most_further_work = 100'000'000;

bool fails_by_chance(const spec::Call& call, Kind kind) {
  if (call.spec().statistics && kind == Kind::nondeterministic) return true;
  const bool of_values =
      kind == Kind::distribution || kind == Kind::wrong_value || kind == Kind::inaccurate;
  return of_values && call.spec().repeatable && !call.spec().repeatable(call);
}

/// Runs variations of a witness and says whether they fail as it did.
class Retrial {
 public:
  using Wanted = std::function<bool(const spec::Call&, const spec::Assessment&, const Verdict&)>;

  Retrial(const Cell& cell, Examiner& examiner, const Witness& witness, int64_t most_restarts = 80)
      : cell_(cell), examiner_(examiner), witness_(witness), most_restarts_(most_restarts) {
    failures_[fingerprint(witness.candidate.drawn.call)] = *witness.verdict.failure;
  }

  /// Nothing if the backend does not support the call.
  std::optional<bool> fails(const Case& call, const Wanted& wanted) {
    const spec::Assessment assessment = assess(cell_.spec, call);
    if (assessment.broken != witness_.candidate.assessment.broken) return std::nullopt;
    const Kind kind = witness_.verdict.failure->kind;
    const spec::Call view(cell_.spec, call);
    // A shrunk case must replay, so one that fails by chance may not take the place of one that
    // always does, and otherwise has to fail many times running.
    const int trials = fails_by_chance(view, kind) ? 16 : 1;
    if (trials > 1 && has_certain_) return false;
    Verdict verdict;
    for (int trial = 0; trial < trials; ++trial) {
      verdict = examiner_.examine(call, assessment,
                                  kind == Kind::nondeterministic || kind == Kind::unwritten_output);
      if (verdict.unsupported) return std::nullopt;
      if (!verdict.failed_as(kind) || !wanted(view, assessment, verdict)) return false;
    }
    has_certain_ = trials == 1;
    failures_[fingerprint(call)] = *verdict.failure;
    return true;
  }

  generators::Shrunk shrink(generators::Drawn drawn, const Wanted& wanted,
                            bool values_only = false) {
    const int64_t work_limit = examiner_.further_work() + most_further_work;
    auto problem = cell_.source->shrink_problem([&](const Case& call) {
      return examiner_.further_work() < work_limit && fails(call, wanted).value_or(false);
    });
    if (values_only) problem.draw = [](const generators::Recipe&) { return std::nullopt; };
    generators::ShrinkBudget budget;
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
  const Cell& cell_;
  Examiner& examiner_;
  const Witness& witness_;
  int64_t most_restarts_;
  std::map<uint64_t, Failure> failures_;
  int64_t evaluations_ = 0;
  bool has_certain_ = false;  ///< Whether a repeatable variation has failed.
};

Retrial::Wanted outside(const Regions& regions, Examiner& examiner) {
  return [&](const spec::Call& call, const spec::Assessment& assessment, const Verdict& verdict) {
    return !attribute(regions, call, assessment, verdict, examiner);
  };
}

}  // namespace

std::optional<size_t> attribute(Regions regions, const spec::Call& call,
                                const spec::Assessment& assessment, const Verdict& verdict,
                                Examiner& examiner) {
  const std::optional<size_t> place = cover(regions, call, assessment, verdict);
  if (!place || !regions[*place].any_values || verdict.wrong.empty()) return place;
  // Only special values make a finding of their own, so no others are worth the extra call.
  static const Condition special = Condition::parse("values", "nan,inf,-inf,subnormal,-0.0");
  if (!holds(special, spec::Quantifier::some, call, assessment)) return place;
  Case plain = call.as_case();
  generators::transplant(plain, call.as_case(), generators::Transplant::plain);
  if (call.spec().repair) call.spec().repair(plain);
  const spec::Assessment of_plain = assess(call.spec(), plain);
  if (of_plain.needs_validation() || !examiner.examine(plain, of_plain, false).passed())
    return place;
  for (Region& region : regions) {
    if (region.any_values) region.kinds.clear();
  }
  return cover(regions, call, assessment, verdict);
}

Finding make_finding(const Cell& cell, Case call, Failure failure) {
  std::string text = describe_call(cell.spec, call);
  return {.backend = cell.backend.summary().name,
          .failure = std::move(failure),
          .smallest = std::move(call),
          .call = std::move(text),
          .dtype = cell.dtype,
          .seen_in = {cell.dtype}};
}

bool fails_reliably(const Cell& cell, Examiner& examiner, const Witness& witness) {
  const Case& call = witness.candidate.drawn.call;
  return !fails_by_chance(spec::Call(cell.spec, call), witness.verdict.failure->kind) ||
         Retrial(cell, examiner, witness)
             .fails(call, outside(cell.known, examiner))
             .value_or(false);
}

Finding minimize_new(const Cell& cell, Examiner& examiner, const Witness& witness,
                     const Regions& found) {
  Regions taken = cell.known;
  taken.insert(taken.end(), found.begin(), found.end());
  Retrial retrial(cell, examiner, witness);
  generators::Shrunk shrunk = retrial.shrink(witness.candidate.drawn, outside(taken, examiner));
  if (!found.empty() && shrunk.needs_its_values) {
    // A special value may have stayed only because it kept the case out of an earlier region.
    shrunk = retrial.shrink(std::move(shrunk.drawn), outside(cell.known, examiner), true);
  }
  Finding finding = retrial.finding_for(std::move(shrunk.drawn.call));
  const auto admit = cell.source->shrink_problem(nullptr).admit;
  outline(finding, cell, shrunk.needs_its_values, [&](const Case& call) {
    return admit(call) ? retrial.fails(call, outside(cell.known, examiner)) : std::nullopt;
  });
  return finding;
}

Finding minimize_known(const Cell& cell, Examiner& examiner, const Witness& witness,
                       const Region& region) {
  // A known crash is shrunk in every run, which is not worth many slow restarts.
  Retrial retrial(cell, examiner, witness, cell.backend.starts_quickly() ? 80 : 3);
  const auto within = [&](const spec::Call& call, const spec::Assessment& assessment,
                          const Verdict& verdict) {
    const auto place = cover(cell.known, call, assessment, verdict);
    return place && cell.known[*place].rule == region.rule;
  };
  Finding finding = retrial.finding_for(retrial.shrink(witness.candidate.drawn, within).drawn.call);
  finding.region = region.conditions;
  finding.rule = region.rule;
  return finding;
}

}  // namespace opconform::engine
