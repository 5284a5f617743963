#include "framework/engine/sequence.hpp"

#include "framework/engine/case_size.hpp"
#include "framework/engine/examiner.hpp"
#include "framework/engine/worker_executor.hpp"

namespace opconform::engine {
namespace {

using Calls = std::span<const ReadyCall* const>;

/// As many from the start as can go to the worker together.
Calls first_batch(Calls calls) {
  size_t size = 0;
  for (int64_t elements = 0;
       size < std::min(calls.size(), most_in_batch) && elements < batch_elements; ++size) {
    const ReadyCall& next = *calls[size];
    if (&next.cell != &calls[0]->cell || next.watched != calls[0]->watched) break;
    elements += case_elements(next.call, next.assessment);
  }
  return calls.first(size);
}

std::vector<Verdict> judge_batch(Executor& executor, Calls batch) {
  const Cell& cell = batch[0]->cell;
  std::vector<Exam> exams;
  for (const ReadyCall* each : batch) exams.push_back({each->call, each->assessment, false});
  std::vector<Verdict> verdicts = Examiner(executor, cell.spec, cell.allowances).examine(exams);
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i].failure && !verdicts[i].ended_worker &&
        cover(cell.known, spec::Call(cell.spec, batch[i]->call), batch[i]->assessment, verdicts[i]))
      verdicts[i] = {};
  }
  return verdicts;
}

std::vector<Verdict> run_batch(Executor& executor, Calls batch) {
  constexpr uint8_t any_poison = 0xF7;
  std::vector<Request> requests;
  for (const ReadyCall* each : batch)
    requests.push_back({each->call, each->assessment.signature, any_poison});
  const std::vector<Reply> replies = executor.run(requests);
  std::vector<Verdict> verdicts(replies.size());
  if (replies.back().ended_worker) {
    verdicts.back().failure = replies.back().failure;
    verdicts.back().ended_worker = true;
  }
  return verdicts;
}

std::optional<PlacedFailure> work_through(WorkerExecutor& executor, Calls calls, bool judging) {
  for (size_t done = 0; done < calls.size();) {
    const Calls batch = first_batch(calls.subspan(done));
    executor.select(*batch[0]->cell.support);
    for (Verdict& verdict :
         judging&& batch[0]->watched ? judge_batch(executor, batch) : run_batch(executor, batch)) {
      if (verdict.failure) return PlacedFailure{done, std::move(verdict)};
      ++done;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<PlacedFailure> first_failure(const Sequence& calls) {
  WorkerExecutor executor(calls.at(0)->cell.backend);
  return work_through(executor, calls, true);
}

Verdict examine_after(const Sequence& earlier, const ReadyCall& last, bool hasty) {
  const Cell& cell = last.cell;
  WorkerExecutor executor(cell.backend);
  if (auto death = work_through(executor, earlier, false)) return std::move(death->verdict);
  executor.select(*cell.support);
  return Examiner(executor, cell.spec, cell.allowances, hasty).examine(last.call, last.assessment);
}

}  // namespace opconform::engine
