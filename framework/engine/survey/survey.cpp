#include "framework/engine/survey/survey.hpp"

#include <unordered_set>

#include "framework/engine/case_size.hpp"
#include "framework/engine/ledger.hpp"
#include "framework/engine/overruns.hpp"
#include "framework/engine/steering.hpp"
#include "framework/engine/survey/consolidate.hpp"
#include "framework/engine/survey/sampler.hpp"
#include "framework/engine/survey/trawl_length.hpp"
#include "framework/engine/worker_executor.hpp"

namespace opconform::engine {
namespace {

constexpr int64_t longest_round = 2000;
constexpr int dry_rounds = 4;
constexpr int most_rounds = 16;
constexpr size_t most_specimens = 80;
/// Up to this size, a call costs little more than an empty one.
constexpr Sampling small_calls{.mixed_share = 0.5, .walked_share = 0, .most_elements = 512};
constexpr Sampling ordinary_calls{.mixed_share = 0.2, .walked_share = 0.2, .most_elements = 8192};
/// The further calls of a random op's statistics count as one call for this many elements.
constexpr int64_t work_of_a_call = 8000;
/// Calls about the edge of a hang can take any time. If each raised the limit for the next, that
/// would climb to the whole timeout.
constexpr std::chrono::milliseconds most_counted{25};

class Survey {
 public:
  Survey(const Cell& cell, int64_t cases, const Cutoff& cutoff)
      : cell_(cell),
        round_(std::min(cases, longest_round)),
        cutoff_(cutoff),
        executor_(cell.backend, most_counted),
        examiner_(executor_, cell.spec, cell.allowances, true),
        evidence_(cell.spec),
        sampler_(cell, round_ / 2),
        steering_(cell.backend.starts_quickly()),
        deadly_left_(cell.backend.starts_quickly() ? 16 : 3) {
    executor_.select(*cell.support, known_overruns(cell));
  }

  std::vector<Finding> run() {
    try {
      examine_until_dry();
      trawl();
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): what it has found stands.
    }
    if (specimens_.size() > grouped_) regroup();
    std::erase_if(findings_, [&](const Finding& each) { return may_be_only_slow(each); });
    Ledger ledger(cell_, examiner_);
    ledger.adopt(findings_);
    for (const size_t row : failures_) ledger.measure(evidence_[row]);
    return ledger.finish();
  }

 private:
  enum class Stage : uint8_t { fitting, trawling };

  void examine_until_dry() {
    while (rounds_ < most_rounds && quiet_rounds() < dry_rounds && !cutoff_.reached()) {
      const size_t before = specimens_.size();
      examine_round(Stage::fitting);
      if (specimens_.size() > before || quiet_rounds() == dry_rounds) refit();
      if (specimens_.size() > before) last_news_ = rounds_;
    }
  }

  /// Another seed is a fresh sample as large as the run, which has about one round for each dtype.
  /// It is unlikely to meet what several such samples have not.
  void trawl() {
    const int64_t one_run = sampler_.dtypes_left();
    const int64_t first_round = rounds_;
    const auto goes_on = [&] {
      const TrawlLength length =
          trawl_length(one_run, last_news_, wrong_results(), cell_.backend.starts_quickly());
      return quiet_rounds() < length.quiet && rounds_ - first_round < length.most;
    };
    while (goes_on() && specimens_.size() < most_specimens && !cutoff_.reached()) {
      const size_t before = specimens_.size();
      if (examine_round(Stage::trawling) == 0) return;
      if (specimens_.size() > grouped_) refit();
      if (specimens_.size() > before) last_news_ = rounds_;
    }
  }

  int64_t wrong_results() const {
    return std::ranges::count_if(specimens_, [](const Specimen& each) {
      const Kind kind = each.finding.failure.kind;
      return is_of_values(kind) || kind == Kind::wrong_shape;
    });
  }

  int64_t quiet_rounds() const { return rounds_ - last_news_; }

  void refit() {
    regroup();
    // A region that has become narrower may have held a second cause.
    for (const size_t row : std::vector(failures_)) {
      if (!place_of(row)) follow(row);
    }
  }

  /// Says how many calls it made.
  int64_t examine_round(Stage stage) {
    ++rounds_;
    const bool fits = stage == Stage::fitting;
    // Each block of a run has deaths to spend, and so sees what else goes on where calls can die.
    const bool relents = cell_.backend.starts_quickly() && deadly_left_ > 0;
    if (relents) steering_.relent();
    const std::vector<Brood> parents = broods();
    const int64_t work_before = examiner_.further_work();
    int64_t attempts = 6 * round_;
    std::deque<spec::Candidate> pending;
    int64_t judged = 0;
    while (judged + (examiner_.further_work() - work_before) / work_of_a_call < round_ &&
           !cutoff_.reached()) {
      std::erase_if(pending, [&](const spec::Candidate& each) { return avoids(each); });
      while (pending.size() < most_in_batch && judged + std::ssize(pending) < round_ &&
             attempts-- > 0) {
        auto candidate = sampler_.draw(parents, fits ? small_calls : ordinary_calls);
        if (candidate && !avoids(*candidate) &&
            tried_.insert(fingerprint(candidate->drawn.call)).second)
          pending.push_back(std::move(*candidate));
      }
      if (pending.empty()) break;
      std::vector<Exam> exams;
      exams.reserve(pending.size());
      for (const spec::Candidate& each : pending)
        exams.push_back({each.drawn.call, each.assessment, false});
      for (Verdict& verdict : examiner_.examine(exams)) {
        judged += fits && verdict.unsupported ? 0 : 1;
        Witness witness{std::move(pending.front()), std::move(verdict)};
        pending.pop_front();
        sampler_.note(witness);
        // Every fit reads all the evidence, so a trawl leaves out the calls that only bear it out.
        // Only the deaths in the evidence still steer after a fit.
        if (fits || (witness.verdict.failure && !place_of(witness)) ||
            (witness.verdict.ended_worker && !relents)) {
          record(std::move(witness));
        } else if (relents && !witness.verdict.unsupported) {
          steer_by(witness);
        }
      }
    }
    return judged;
  }

  bool avoids(const spec::Candidate& candidate) const {
    const spec::Call call(cell_.spec, candidate.drawn.call);
    return steering_.avoids(call, candidate.assessment) ||
           std::ranges::any_of(cell_.known, [&](const Region& region) {
             return std::ranges::any_of(region.kinds, is_deadly) &&
                    contains(region.conditions, call, candidate.assessment);
           });
  }

  /// Its row; nothing if it is no evidence for a new finding, or against one.
  std::optional<size_t> keep(Witness witness) {
    const auto& [candidate, verdict] = witness;
    if (verdict.unsupported ||
        (verdict.failure && cover(cell_.known, spec::Call(cell_.spec, candidate.drawn.call),
                                  candidate.assessment, verdict)))
      return std::nullopt;
    if (!verdict.failure) witness.candidate.drawn.choices = generators::Choices();
    return evidence_.add(std::move(witness));
  }

  void record(Witness witness) {
    const std::optional<size_t> row = keep(std::move(witness));
    if (!row) return;
    drawn_.push_back(*row);
    const auto& [candidate, verdict] = evidence_[*row];
    if (verdict.failure) {
      failures_.push_back(*row);
      if (!place_of(*row)) {
        follow(*row);
      } else if (doubts_left_ > 0 && !attribute(regions_, evidence_.call(*row),
                                                candidate.assessment, verdict, examiner_)) {
        --doubts_left_;
        follow(*row);
      }
    }
    steer_by(evidence_[*row]);
  }

  std::optional<size_t> place_of(const Witness& witness) const {
    const auto& [drawn, assessment] = witness.candidate;
    return cover(regions_, spec::Call(cell_.spec, drawn.call), assessment, witness.verdict);
  }
  std::optional<size_t> place_of(size_t row) const { return place_of(evidence_[row]); }

  void steer_by(const Witness& witness) {
    const auto& [candidate, verdict] = witness;
    if (!verdict.ended_worker)
      return steering_.note_pass(spec::Call(cell_.spec, candidate.drawn.call),
                                 candidate.assessment);
    const std::optional<size_t> place = place_of(witness);
    steering_.note_death(place ? &regions_[*place] : nullptr, verdict.failure->kind);
  }

  /// Makes a specimen of a failure that lies in no region, if the budget allows.
  void follow(size_t row) {
    const Witness& witness = evidence_[row];
    const Cell& cell = cell_.kin_of(witness.candidate);
    if (specimens_.size() >= most_specimens || cutoff_.reached() || !followed_.insert(row).second ||
        (witness.verdict.ended_worker && deadly_left_-- <= 0) ||
        !fails_reliably(cell, examiner_, witness))
      return;
    const Regions found(regions_.begin() + std::ssize(cell_.known), regions_.end());
    Finding finding = minimize_new(
        cell, examiner_, witness, found,
        [&](const Case& call, const spec::Assessment& assessment, const Verdict& verdict) {
          if (tried_.insert(fingerprint(call)).second) keep({{{call}, assessment}, verdict});
        });
    finding.failures = 0;
    regions_.push_back(regions_of(finding)[0]);
    const size_t own = evidence_.add(
        {{{finding.smallest}, assess(cell_.spec, finding.smallest)}, {finding.failure}});
    specimens_.push_back(
        {std::move(finding), own, grouped_ > 0 ? std::optional(row) : std::nullopt});
  }

  void regroup() {
    findings_ = consolidate(cell_, specimens_, evidence_);
    grouped_ = specimens_.size();
    regions_ = cell_.known;
    for (const Finding& finding : findings_)
      std::ranges::move(regions_of(finding), std::back_inserter(regions_));
    steering_ = Steering(cell_.backend.starts_quickly());
    for (const size_t row : drawn_) steer_by(evidence_[row]);
  }

  std::vector<Brood> broods() {
    std::vector<Brood> broods;
    for (const Finding& finding : findings_) {
      for (const Region& region : regions_of(finding)) {
        Brood brood{region.conditions, region.any_values ? Case() : finding.smallest};
        const RowSet inside = evidence_.meeting(region.conditions);
        for (const size_t row : failures_) {
          const Failure& failure = *evidence_[row].verdict.failure;
          if (inside.has(row) && region.has(failure.kind) && region.fits(failure))
            brood.members.push_back(&evidence_[row]);
        }
        if (!brood.members.empty()) broods.push_back(std::move(brood));
      }
    }
    return broods;
  }

  /// Its calls were cut short, so a hang counts only once its case has had the whole timeout.
  bool may_be_only_slow(const Finding& finding) try {
    if (finding.failure.kind != Kind::hang) return false;
    const Verdict verdict = cell_.deaths->recall_whole_or(finding.smallest, [&] {
      WorkerExecutor fresh(cell_.backend);
      fresh.select(*cell_.support);
      return Examiner(fresh, cell_.spec, cell_.allowances)
          .examine(finding.smallest, assess(cell_.spec, finding.smallest));
    });
    if (!verdict.failed_as(Kind::hang)) return true;
    for (const Region& region : regions_of(finding)) cell_.deaths->add_hang(region);
    return false;
  } catch (const Interrupted&) {
    return true;
  }

  const Cell& cell_;
  int64_t round_;
  const Cutoff& cutoff_;
  WorkerExecutor executor_;
  Examiner examiner_;
  Evidence evidence_;
  Sampler sampler_;
  Steering steering_;
  int64_t rounds_ = 0;
  int64_t last_news_ = 0;  ///< The last round that gave a specimen, counted from 1.
  int deadly_left_;        ///< How many more crashes and hangs may be shrunk.
  /// How many more failures inside a region may be shrunk because their values seem to matter.
  int doubts_left_ = 4;
  std::unordered_set<uint64_t> tried_;  ///< Fingerprints.
  std::vector<size_t> drawn_;           ///< The rows that are not variations of a specimen.
  std::vector<size_t> failures_;        ///< Those of them that failed.
  std::unordered_set<size_t> followed_;
  std::vector<Specimen> specimens_;
  size_t grouped_ = 0;  ///< How many of them `findings_` stand for.
  std::vector<Finding> findings_;
  Regions regions_ = cell_.known;  ///< Then those of the findings, and of later specimens.
};

}  // namespace

std::vector<Finding> survey(const Cell& cell, int64_t cases, const Cutoff& cutoff) {
  return Survey(*cell.kin->front(), cases, cutoff).run();
}

}  // namespace opconform::engine
