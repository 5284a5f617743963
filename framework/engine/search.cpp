#include "framework/engine/search.hpp"

#include <deque>

#include "framework/engine/case_size.hpp"
#include "framework/engine/doomed_op.hpp"
#include "framework/engine/examples.hpp"
#include "framework/engine/ledger.hpp"
#include "framework/engine/reach.hpp"
#include "framework/engine/steering.hpp"
#include "framework/engine/survey/survey.hpp"

namespace opconform::engine {
namespace {

/// Some libraries say that they lack a dtype only when called. After this many, they are believed.
constexpr int64_t most_unsupported = 160;

struct Pending {
  spec::Candidate candidate;  ///< Without its choices.
  int64_t elements;
  bool repeat;
  int64_t number;
};

/// Thrown to give a block up.
struct SurveyUnderWay {};

class BlockSearch {
 public:
  BlockSearch(const Plan& plan, const Block& block, uint64_t seed, Executor& executor, Trail& trail,
              Cutoff& cutoff)
      : cell_(plan.cells[block.cell]),
        block_(block),
        cases_(plan.cases),
        seed_(seed),
        executor_(executor),
        trail_(trail),
        cutoff_(cutoff),
        examiner_(executor, cell_.spec, cell_.allowances, true),
        patient_examiner_(executor, cell_.spec, cell_.allowances),
        result_{cell_.blank_coverage()},
        ledger_(cell_, examiner_),
        steering_(cell_.backend.starts_quickly()),
        reach_(cell_.spec, cell_.source->domain()),
        next_(block.first) {}

  BlockResult run() {
    try {
      if (block_.first == 0 && !block_.sweeps) run_examples();
      while (!cutoff_.reached() && !result_.doomed && refill()) examine_pending();
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): what is left counts as not run.
    }
    (result_.doomed ? counts().skipped : counts().not_run) +=
        std::ssize(pending_) + block_.first + block_.count - next_;
    std::ranges::move(ledger_.finish(), std::back_inserter(result_.findings));
    result_.coverage.reach = reach_.finish();
    return std::move(result_);
  }

 private:
  Counts& counts() { return result_.coverage.counts; }

  void run_examples() {
    for (const Example& example : cell_.examples) {
      auto [outcome, finding] = run_example(example, cell_, executor_);
      result_.rules[example.rule].example = outcome;
      if (!finding) continue;
      if (!finding->known()) cutoff_.note_new_finding();
      result_.findings.push_back(std::move(*finding));
    }
  }

  void examine_pending() {
    std::vector<Exam> exams;
    exams.reserve(pending_.size());
    for (const Pending& each : pending_)
      exams.push_back({each.candidate.drawn.call, each.candidate.assessment, each.repeat});
    for (Verdict& verdict : examiner_.examine(exams)) {
      if (verdict.failure && cutoff_.reached()) return;
      Pending& pending = pending_.front();
      if (verdict.cut_short) settle_hang(pending, verdict);
      count_verdict(result_.coverage, verdict, pending.elements);
      reach_.count(pending.candidate.drawn.call, pending.candidate.assessment,
                   !verdict.unsupported);
      if (verdict.passed()) note_pass(pending.candidate);
      trail_.add(block_, pending.number, verdict.passed());
      if (verdict.failure) record(pending, std::move(verdict));
      pending_.pop_front();
      if (result_.doomed) return;
    }
  }

  /// Counts the case as skipped, if it is.
  bool skips(const spec::Candidate& candidate) {
    if (!steering_.avoids(spec::Call(cell_.spec, candidate.drawn.call), candidate.assessment))
      return false;
    ++counts().skipped;
    reach_.count(candidate.drawn.call, candidate.assessment, false);
    return true;
  }

  /// A call that was cut short may only be slow, unless it is small and where hangs are known to
  /// be.
  void settle_hang(const Pending& pending, Verdict& verdict) {
    const auto& [drawn, assessment] = pending.candidate;
    if (pending.elements <= batch_elements &&
        cell_.deaths->explains_hang(spec::Call(cell_.spec, drawn.call), assessment))
      return;
    verdict = patient_examiner_.examine(drawn.call, assessment, pending.repeat);
  }

  /// Draws the case again, for the choices that shrink it.
  Witness redrawn(const Pending& pending, Verdict verdict) const {
    return {*draw_case(cell_, block_, seed_, pending.number, true), std::move(verdict)};
  }

  /// Whether there is anything to run.
  bool refill() {
    std::erase_if(pending_, [&](const Pending& each) { return skips(each.candidate); });
    const int64_t end = block_.first + block_.count;
    const auto enough_tried = [&] {
      return counts().cases() == 0 &&
             counts().unsupported + std::ssize(pending_) >= most_unsupported;
    };
    if (next_ < end && pending_.empty() && enough_tried()) {
      result_.coverage.count_unsupported("not tried, since all earlier cases were unsupported",
                                         end - next_);
      next_ = end;
    }
    for (int64_t elements = 0; next_ < end && !enough_tried() && pending_.size() < most_in_batch &&
                               elements < batch_elements;
         ++next_) {
      std::optional<spec::Candidate> candidate = draw_case(cell_, block_, seed_, next_);
      if (!candidate) {
        // Each of these took hundreds of tries: when they are all there is, stop trying.
        constexpr int64_t hopeless = 8;
        ++counts().undrawable;
        if (counts().undrawable < hopeless || counts().undrawable <= next_ - block_.first) continue;
        counts().undrawable = block_.count;
        next_ = end - 1;
      } else if (!skips(*candidate)) {
        const int64_t size = case_elements(candidate->drawn.call, candidate->assessment);
        // Races show mostly where there is enough work to share among threads.
        const bool repeat = next_ % 16 == 0 || (size > generators::sweep_length && !block_.sweeps);
        pending_.push_back({std::move(*candidate), size, repeat, next_});
        elements += size;
      }
    }
    return !pending_.empty();
  }

  void note_pass(const spec::Candidate& candidate) {
    const spec::Call call(cell_.spec, candidate.drawn.call);
    steering_.note_pass(call, candidate.assessment);
    std::optional<size_t> counted;
    for (const Region& region : cell_.known) {
      if (region.has_example || region.rule == counted ||
          !contains(region.conditions, call, candidate.assessment))
        continue;
      counted = region.rule;
      ++result_.rules[*counted].passes;
    }
  }

  void record(const Pending& pending, Verdict verdict) {
    const Kind kind = verdict.failure->kind;
    const bool died = verdict.ended_worker;
    std::optional<Region> found;
    const Region* region = nullptr;
    if (const auto known = cover(cell_.known, spec::Call(cell_.spec, pending.candidate.drawn.call),
                                 pending.candidate.assessment, verdict)) {
      region = &cell_.known[*known];
      record_known(*region->rule, pending, std::move(verdict));
    } else {
      cutoff_.note_new_finding();
      ++counts().failed;
      found = enter(redrawn(pending, std::move(verdict)));
      if (found) region = &*found;
      if (found) note_lead(kind, found->conditions);
    }
    if (died) trail_ = {};
    if (died) steering_.note_death(region, kind);
    if (kind == Kind::hang && region != nullptr) cell_.deaths->add_hang(*region);
  }

  /// A signal must not lose a failure that is still being shrunk.
  std::optional<Region> enter(const Witness& witness) {
    try {
      const bool died_at_once = witness.verdict.ended_worker && counts().cases() == 1;
      auto finding = died_at_once ? finding_if_doomed(cell_, examiner_, witness) : std::nullopt;
      if (!finding && counts().failed == 1 && !cutoff_.reached()) adopt_survey();
      if (!finding) return ledger_.enter(witness);
      result_.doomed = true;
      return regions_of(result_.findings.emplace_back(std::move(*finding)))[0];
    } catch (const Interrupted&) {
      result_.findings.push_back(unshrunk_finding(cell_, witness));
      return std::nullopt;
    }
  }

  void note_lead(Kind kind, const Conditions& region) {
    constexpr int most_of_a_kind = 3;
    const auto is_same = [&](const Lead& each) {
      return each.kind == kind && each.region == region;
    };
    if (std::ranges::count(result_.leads, kind, &Lead::kind) < most_of_a_kind &&
        std::ranges::none_of(result_.leads, is_same))
      result_.leads.push_back({kind, region, trail_});
  }

  void adopt_survey() {
    const std::vector<Finding>* findings =
        cell_.survey->findings([&] { return survey(cell_, cases_, cutoff_); });
    if (findings == nullptr) throw SurveyUnderWay();
    ledger_.adopt(*findings);
  }

  void record_known(size_t rule, const Pending& pending, Verdict verdict) {
    ++counts().known;
    ++result_.rules[rule].failures;
    const auto hits = std::ranges::find(result_.known, rule, &KnownHits::rule);
    if (hits == result_.known.end())
      return result_.known.push_back({rule, 1, redrawn(pending, std::move(verdict))});
    ++hits->count;
    const auto& [drawn, assessment] = hits->smallest.candidate;
    if (pending.elements < case_elements(drawn.call, assessment))
      hits->smallest = redrawn(pending, std::move(verdict));
  }

  const Cell& cell_;
  const Block& block_;
  int64_t cases_;
  uint64_t seed_;
  Executor& executor_;
  Trail& trail_;
  Cutoff& cutoff_;
  Examiner examiner_;
  Examiner patient_examiner_;
  BlockResult result_;
  Ledger ledger_;
  Steering steering_;
  ReachCounter reach_;
  int64_t next_;
  std::deque<Pending> pending_;
};

}  // namespace

std::optional<spec::Candidate> draw_case(const Cell& cell, const Block& block, uint64_t seed,
                                         int64_t number, bool records) {
  if (!block.sweeps) return cell.source->numbered(seed, number, records);
  return cell.source->fresh(static_cast<uint64_t>(number), {generators::Scale::sweep, number},
                            records);
}

std::optional<BlockResult> search(const Plan& plan, const Block& block, uint64_t seed,
                                  Executor& executor, Trail& trail, Cutoff& cutoff) {
  try {
    return BlockSearch(plan, block, seed, executor, trail, cutoff).run();
  } catch (const SurveyUnderWay&) {
    return std::nullopt;
  }
}

void count_verdict(Coverage& coverage, const Verdict& verdict, int64_t elements) {
  if (verdict.unsupported) return coverage.count_unsupported(*verdict.unsupported);
  if (verdict.passed()) ++coverage.counts.passed;
  coverage.counts.elements += elements;
  coverage.accuracy += verdict.accuracy;
  coverage.errors.count(verdict.accuracy, elements);
  if (verdict.histogram) coverage.offer_histogram(verdict.histogram);
}

}  // namespace opconform::engine
