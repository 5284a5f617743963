#include "framework/engine/run.hpp"

#include <algorithm>
#include <set>

#include "framework/engine/causes.hpp"
#include "framework/engine/conclude.hpp"
#include "framework/engine/grouping.hpp"
#include "framework/engine/history.hpp"
#include "framework/engine/jobs.hpp"
#include "framework/engine/merge.hpp"
#include "framework/engine/overruns.hpp"
#include "framework/engine/region_union.hpp"
#include "framework/engine/search.hpp"
#include "framework/engine/stopwatch.hpp"
#include "framework/engine/worker_executor.hpp"
#include "framework/spec/blame.hpp"

namespace opconform::engine {
namespace {

/// All the failures of one backend and op under one known rule.
struct KnownGroup {
  int64_t failures = 0;
  DTypes seen_in;
  std::optional<Finding> example;
  size_t block = SIZE_MAX;  ///< The first that met it, which gave the witness.
  Witness witness;
};

/// Whether a backend has shown any sign of life.
struct Vitality {
  bool has_passed = false;
  std::set<const spec::OpSpec*> doomed_ops;
};

/// The places in the plan of this shard's blocks. Under a time budget every op gets its first block
/// before any gets its second.
std::vector<size_t> blocks_to_run(const Plan& plan, const Selection& selection) {
  std::vector<size_t> places;
  const auto [index, count] = selection.shard;
  for (auto place = static_cast<size_t>(index - 1); place < plan.blocks.size();
       place += static_cast<size_t>(count))
    places.push_back(place);
  if (!selection.time_budget) return places;
  std::ranges::stable_sort(places, {}, [&](size_t place) {
    const Block& block = plan.blocks[place];
    const Cell& cell = plan.cells[block.cell];
    return std::tuple(block.sweeps, block.first,
                      std::ranges::find(*cell.kin, &cell) - cell.kin->begin());
  });
  return places;
}

/// A worker that a job keeps for as long as it can.
class KeptExecutor {
 public:
  WorkerExecutor& for_cell(const Cell& cell) {
    // Unseeded draws come from the process's own generator, whose state must not depend on what
    // this job ran before.
    const bool needs_fresh = cell.spec.statistics && cell.backend.starts_quickly();
    if (!executor_ || &executor_->backend() != &cell.backend || needs_fresh) {
      executor_.emplace(cell.backend);
      trail_ = {};
    }
    executor_->select(*cell.support, known_overruns(cell));
    return *executor_;
  }

  Trail& trail() { return trail_; }

  /// Where some calls crash, others may have damaged the worker and lived; and a new failure may
  /// come of damage that lasts. The next op must not be blamed for that.
  void drop_if_suspect(const BlockResult& result) {
    const auto is_suspect = [&](const Finding& each) {
      return each.failure.kind == Kind::crash ||
             (!each.known() && executor_->backend().restarts_cheaply());
    };
    const auto known_crash = [](const KnownHits& each) {
      return each.smallest.verdict.failed_as(Kind::crash);
    };
    if (std::ranges::any_of(result.findings, is_suspect) ||
        std::ranges::any_of(result.known, known_crash))
      executor_.reset();
  }

 private:
  std::optional<WorkerExecutor> executor_;
  Trail trail_;
};

class Run {
 public:
  Run(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
      const Policy& policy)
      : catalog_(catalog),
        selection_(selection),
        policy_(policy),
        plan_(make_plan(catalog, backends, selection, policy)),
        places_(blocks_to_run(plan_, selection)),
        cutoff_(selection.time_budget, selection.fail_fast),
        report_(blank_report(backends, policy)) {
    report_.seed = selection.seed;
    report_.cases_per_cell = selection.cases;
    report_.shard = selection.shard;
    report_.plan = plan_digest(plan_, report_, policy);
    for (const Condition& condition : selection.where)
      report_.where.push_back(condition.feature + "=" + condition.text);
    for (const Cell& cell : plan_.cells) {
      Coverage& coverage = report_.coverage.emplace_back(cell.blank_coverage());
      if (cell.support == nullptr && selection.shard.index == 1)
        coverage.count_unsupported(cell.why_unsupported(), selection.cases);
      for (const Region& region : cell.known) outcome_of(cell, *region.rule);
    }
    for (const size_t place : places_) progress_.planned += plan_.blocks[place].count;
  }

  void search_blocks(const ProgressListener& listener) {
    share_tasks(places_.size(), selection_.jobs, [&](const NextTask& next) {
      KeptExecutor executor;
      while (const auto task = postponed_or(next)) {
        const Block& block = plan_.blocks[places_[*task]];
        const Cell& cell = plan_.cells[block.cell];
        std::optional<BlockResult> result = BlockResult{{.counts = {.not_run = block.count}}};
        Timing timing{cell.backend.summary().name, cell.spec.name, cell.dtype};
        const Stopwatch stopwatch;
        blaming_spec(cell.spec, [&] {
          if (cutoff_.reached() || is_hopeless(cell.backend)) return;
          WorkerExecutor& worker = executor.for_cell(cell);
          result = search(plan_, block, selection_.seed, worker, executor.trail(), cutoff_);
          timing.backend_seconds = worker.backend_time().count();
        });
        timing.seconds = stopwatch.seconds();
        timing.judge_seconds = stopwatch.cpu_seconds();
        if (result) executor.drop_if_suspect(*result);

        const std::scoped_lock lock(mutex_);
        if (!result) {
          postponed_.push_back(*task);
          continue;
        }
        note_progress(block, result->coverage.counts, std::move(timing));
        if (interruption() == 0) listener(progress_);
        finished_.emplace(*task, std::move(*result));
        absorb_in_order();
      }
    });
    if (report_.summary().not_run > 0 && report_.cut_short.empty() && interruption() == 0)
      report_.cut_short = cutoff_.reason();
  }

  Report conclude() {
    // A shard cannot tell which of its findings the merge will keep, and so confirms them all.
    std::vector<Finding> findings = std::move(report_.findings);
    if (!report_.shard.is_partial()) findings = group_findings(catalog_, std::move(findings));
    const size_t first_known = findings.size();
    findings.resize(first_known + known_.size());
    share_tasks(findings.size(), selection_.jobs, [&](const NextTask& next) {
      KeptExecutor executor;
      while (const auto task = next()) {
        if (*task < first_known) {
          confirm(findings[*task]);
        } else {
          auto& [key, group] =
              *std::next(known_.begin(), static_cast<ptrdiff_t>(*task - first_known));
          findings[*task] = known_finding(std::get<size_t>(key), group, executor);
        }
      }
    });
    if (report_.shard.is_partial()) report_.ungrouped = findings;
    // New findings that are grouped already stay as they are, and the known ones get their order.
    report_.findings = group_findings(catalog_, std::move(findings));
    note_interruption(report_);
    finish_report(catalog_, report_);
    return std::move(report_);
  }

 private:
  void note_progress(const Block& block, const Counts& counts, Timing timing) {
    progress_.done += block.count;
    progress_.failed += counts.failed;
    progress_.last = std::move(timing);
    progress_.last.cases = counts.cases();
    progress_.last.elements = counts.elements;
  }

  /// A broken installation or a lost device would otherwise cost hours of slow restarts.
  bool is_hopeless(const Backend& backend) {
    constexpr size_t most_doomed_ops = 12;
    const std::scoped_lock lock(mutex_);
    const Vitality& seen = vitality_[&backend];
    if (backend.restarts_cheaply() || seen.has_passed || seen.doomed_ops.size() <= most_doomed_ops)
      return false;
    report_.cut_short =
        fmt::format("every call of {} so far has ended its worker", backend.summary().name);
    return true;
  }

  /// A job goes on to other ops rather than wait for a survey. The job that makes the survey comes
  /// here afterwards, so no block is left behind.
  std::optional<size_t> postponed_or(const NextTask& next) {
    const std::scoped_lock lock(mutex_);
    const auto ready = std::ranges::find_if(postponed_, [&](size_t task) {
      return !plan_.cells[plan_.blocks[places_[task]].cell].survey->is_under_way();
    });
    if (ready == postponed_.end()) return next();
    const size_t task = *ready;
    postponed_.erase(ready);
    return task;
  }

  RuleOutcome& outcome_of(const Cell& cell, size_t place) {
    const std::string& backend = cell.backend.summary().name;
    const auto found = std::ranges::find_if(report_.rules, [&](const RuleOutcome& each) {
      return each.rule == place && each.backend == backend;
    });
    if (found != report_.rules.end()) return *found;
    const KnownRule& rule = policy_.known[place];
    using enum RuleOutcome::Example;
    return report_.rules.emplace_back(place, rule.origin, backend, rule.op, rule.reason,
                                      rule.example ? not_run : absent);
  }

  /// In the order of the tasks, so that ties fall the same way with any number of jobs.
  void absorb_in_order() {
    for (auto next = finished_.begin(); next != finished_.end() && next->first == absorbed_;
         next = finished_.erase(next))
      absorb(places_[absorbed_++], next->second);
  }

  void absorb(size_t place, BlockResult& result) {
    const size_t cell_place = plan_.blocks[place].cell;
    const Cell& cell = plan_.cells[cell_place];
    const auto group_of = [&](size_t rule) -> KnownGroup& {
      return known_[{cell.backend.summary().name, cell.spec.name, rule}];
    };
    report_.coverage[cell_place] += result.coverage;
    vitality_[&cell.backend].has_passed |= result.coverage.counts.passed > 0;
    if (result.doomed) vitality_[&cell.backend].doomed_ops.insert(&cell.spec);
    if (!result.leads.empty()) leads_[static_cast<int64_t>(place) + 1] = std::move(result.leads);
    for (const auto& [rule, outcome] : result.rules) outcome_of(cell, rule) += outcome;
    for (Finding& finding : result.findings) {
      if (!finding.known()) {
        finding.block = static_cast<int64_t>(place) + 1;
        report_.findings.push_back(std::move(finding));
        continue;
      }
      KnownGroup& group = group_of(*finding.rule);
      group.seen_in = in_order_of(cell.spec.dtypes, group.seen_in + DTypes{cell.dtype});
      if (!group.example || reads_better(cell.spec, finding, *group.example))
        group.example = std::move(finding);
    }
    for (KnownHits& hits : result.known) {
      KnownGroup& group = group_of(hits.rule);
      group.failures += hits.count;
      group.seen_in = in_order_of(cell.spec.dtypes, group.seen_in + DTypes{cell.dtype});
      if (place > group.block) continue;
      group.block = place;
      group.witness = std::move(hits.smallest);
    }
  }

  const Cell& cell_of(const Finding& finding) const {
    return *std::ranges::find_if(plan_.cells, [&](const Cell& cell) {
      return cell.backend.summary().name == finding.backend &&
             cell.spec.name == finding.smallest.op && cell.dtype == finding.dtype;
    });
  }

  /// Alone, in a fresh worker and with the whole timeout: as `replay` will run it.
  void confirm(Finding& finding) const try {
    finding.shrink.confirmed = false;
    const Cell& cell = cell_of(finding);
    WorkerExecutor executor(cell.backend);
    executor.select(*cell.support);

    const auto examine = [&] {
      return Examiner(executor, cell.spec, cell.allowances)
          .examine(finding.smallest, assess(cell.spec, finding.smallest));
    };
    const Verdict verdict = finding.failure.kind == Kind::hang
                                ? cell.deaths->recall_whole_or(finding.smallest, examine)
                                : examine();
    finding.shrink.confirmed = verdict.failed_as(finding.failure.kind);
    if (finding.shrink.confirmed) finding.failure = *verdict.failure;
    finding.controls.clear();
    if (!verdict.passed()) return run_controls(finding, cell, executor);
    const auto leads = leads_.find(finding.block);
    find_history(finding, cell, leads == leads_.end() ? std::span<const Lead>() : leads->second,
                 plan_, selection_.seed);
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): it is reported as it stands.
  }

  /// A rule's example is small already, so only a rule whose example did not fail costs a shrink.
  Finding known_finding(size_t place, const KnownGroup& group, KeptExecutor& kept) const {
    Finding finding = group.example ? *group.example : shrink_known(place, group, kept);
    const KnownRule& rule = policy_.known[place];
    finding.rule = place;
    finding.reason = rule.reason;
    finding.region = rule.conditions;
    finding.other_regions = rule.other_regions;
    finding.failures = group.failures;
    finding.seen_in = group.seen_in;
    return finding;
  }

  Finding shrink_known(size_t rule, const KnownGroup& group, KeptExecutor& kept) const try {
    const Cell& cell = plan_.cells[plan_.blocks[group.block].cell];
    Executor& executor = kept.for_cell(cell);
    Examiner examiner(executor, cell.spec, cell.allowances, true);
    Finding finding = minimize_known(cell, examiner, group.witness, rule);
    finding.shrink.confirmed =
        examiner.examine(finding.smallest, assess(cell.spec, finding.smallest))
            .failed_as(finding.failure.kind);
    finding.block = static_cast<int64_t>(group.block) + 1;
    run_controls(finding, cell, executor);
    return finding;
  } catch (const Interrupted&) {
    return unshrunk_finding(plan_.cells[plan_.blocks[group.block].cell], group.witness);
  }

  const spec::Catalog& catalog_;
  const Selection& selection_;
  const Policy& policy_;
  Plan plan_;
  std::vector<size_t> places_;
  Cutoff cutoff_;
  Report report_;
  std::mutex mutex_;
  Progress progress_;
  std::vector<size_t> postponed_;
  std::map<size_t, BlockResult> finished_;
  size_t absorbed_ = 0;
  std::map<const Backend*, Vitality> vitality_;
  std::map<int64_t, std::vector<Lead>> leads_;  ///< By Finding::block.
  std::map<std::tuple<std::string, std::string, size_t>, KnownGroup>
      known_;  ///< By backend, op and rule.
};

}  // namespace

Report run(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
           const Policy& policy, const ProgressListener& listener) {
  check_policy(catalog, backends, policy);
  Run work(catalog, backends, selection, policy);
  work.search_blocks(listener);
  return work.conclude();
}

}  // namespace opconform::engine
