#include "framework/engine/run.hpp"

#include "framework/engine/conclude.hpp"
#include "framework/engine/grouping.hpp"
#include "framework/engine/jobs.hpp"
#include "framework/engine/search.hpp"
#include "framework/engine/worker_executor.hpp"

namespace opconform::engine {
namespace {

/// All the failures of one backend, op and kind under one known rule.
struct KnownGroup {
  KnownHits hits;
  DTypes seen_in;
};

class Run {
 public:
  Run(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
      const Policy& policy)
      : catalog_(catalog),
        selection_(selection),
        policy_(policy),
        plan_(make_plan(catalog, backends, selection, policy)),
        report_(blank_report(backends, policy)) {
    report_.seed = selection.seed;
    for (const Condition& condition : selection.where)
      report_.where.push_back(condition.feature + "=" + condition.text);
    for (const Cell& cell : plan_.cells) {
      Coverage& coverage = report_.coverage.emplace_back(cell.blank_coverage());
      if (cell.support == nullptr)
        coverage.count_unsupported(cell.why_unsupported(), selection.cases);
    }
    for (const Block& block : plan_.blocks) progress_.planned += block.count;
  }

  void search_blocks(const ProgressListener& listener) {
    share_tasks(plan_.blocks.size(), selection_.jobs, [&](const NextTask& next) {
      std::optional<WorkerExecutor> executor;
      while (const auto task = next()) {
        const Block& block = plan_.blocks[*task];
        const Cell& cell = plan_.cells[block.cell];
        // Unseeded draws come from the process's own generator, whose state must not depend on
        // which blocks this job ran before.
        const bool needs_fresh = cell.spec.statistics && cell.backend.starts_quickly();
        if (!executor || &executor->backend() != &cell.backend || needs_fresh)
          executor.emplace(cell.backend);
        executor->select(*cell.support);
        BlockResult result;
        blaming_spec(cell.spec, [&] { result = search(plan_, block, selection_.seed, *executor); });

        const std::scoped_lock lock(mutex_);
        progress_.done += block.count;
        progress_.failed += result.coverage.counts.failed;
        progress_.doing = cell.backend.summary().name + " " + cell.spec.name;
        listener(progress_);
        finished_.emplace(*task, std::move(result));
        absorb_in_order();
      }
    });
  }

  Report conclude() {
    report_.findings = group_findings(catalog_, std::move(report_.findings));
    const size_t first_known = report_.findings.size();
    report_.findings.resize(first_known + known_.size());
    share_tasks(report_.findings.size(), selection_.jobs, [&](const NextTask& next) {
      while (const auto task = next()) {
        Finding& finding = report_.findings[*task];
        if (*task < first_known) {
          confirm(finding);
        } else {
          finding = shrink_known(known_[*task - first_known]);
        }
      }
    });
    name_findings(report_.findings);
    return std::move(report_);
  }

 private:
  /// In the order of the plan, so that ties fall the same way with any number of jobs.
  void absorb_in_order() {
    for (auto next = finished_.begin(); next != finished_.end() && next->first == absorbed_;
         next = finished_.erase(next)) {
      BlockResult& result = next->second;
      report_.coverage[plan_.blocks[absorbed_++].cell] += result.coverage;
      std::ranges::move(result.findings, std::back_inserter(report_.findings));
      for (KnownHits& hits : result.known) absorb(std::move(hits));
    }
  }

  void absorb(KnownHits hits) {
    const auto identity = [&](const KnownHits& each) {
      const Cell& cell = plan_.cells[each.cell];
      return std::tuple(&cell.backend, &cell.spec, each.region, each.kind);
    };
    const DType dtype = plan_.cells[hits.cell].dtype;
    const auto group = std::ranges::find(
        known_, identity(hits), [&](const KnownGroup& each) { return identity(each.hits); });
    if (group == known_.end()) return known_.push_back({std::move(hits), {dtype}});
    group->hits.count += hits.count;
    if (group->seen_in.back() != dtype) group->seen_in.push_back(dtype);
  }

  const Cell& cell_of(const Finding& finding) const {
    return *std::ranges::find_if(plan_.cells, [&](const Cell& cell) {
      return cell.backend.summary().name == finding.backend &&
             cell.spec.name == finding.smallest.op && cell.dtype == finding.dtype;
    });
  }

  /// Alone, in a fresh worker and with the whole timeout: as `replay` will run it.
  void confirm(Finding& finding) const {
    const Cell& cell = cell_of(finding);
    WorkerExecutor executor(cell.backend);
    executor.select(*cell.support);

    const Verdict verdict = Examiner(executor, cell.spec, cell.allowances)
                                .examine(finding.smallest, assess(cell.spec, finding.smallest));
    finding.shrink.confirmed = verdict.failed_as(finding.failure.kind);
    if (finding.shrink.confirmed) finding.failure = *verdict.failure;
    run_controls(finding, cell, executor);
  }

  Finding shrink_known(const KnownGroup& group) const {
    const Cell& cell = plan_.cells[group.hits.cell];
    WorkerExecutor executor(cell.backend);
    executor.select(*cell.support);
    Examiner examiner(executor, cell.spec, cell.allowances, true);
    const Witness& witness = group.hits.smallest;
    const bool repeats =
        examiner.examine(witness.candidate.drawn.call, witness.candidate.assessment)
            .failed_as(witness.verdict.failure->kind);
    Finding finding = minimize_known(cell, examiner, witness, cell.known[group.hits.region]);
    finding.shrink.confirmed = repeats;
    finding.failures = group.hits.count;
    finding.seen_in = group.seen_in;
    finding.reason = policy_.known[*finding.rule].reason;
    run_controls(finding, cell, executor);
    return finding;
  }

  const spec::Catalog& catalog_;
  const Selection& selection_;
  const Policy& policy_;
  Plan plan_;
  Report report_;
  std::mutex mutex_;
  Progress progress_;
  std::map<size_t, BlockResult> finished_;
  size_t absorbed_ = 0;
  std::vector<KnownGroup> known_;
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
