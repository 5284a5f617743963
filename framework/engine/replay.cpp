#include "framework/engine/replay.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"
#include "framework/engine/case_size.hpp"
#include "framework/engine/conclude.hpp"
#include "framework/engine/interruption.hpp"
#include "framework/engine/overruns.hpp"
#include "framework/engine/search.hpp"
#include "framework/engine/sequence.hpp"
#include "framework/engine/worker_executor.hpp"
#include "framework/spec/blame.hpp"

namespace opconform::engine {
namespace {

void check_expected(const spec::OpSpec& spec, const SavedCase& saved,
                    const spec::Assessment& assessment) {
  if (saved.call.expected.empty()) return;
  const Verdict verdict =
      judge(spec::Call(spec, saved.call), assessment, {.outputs = saved.call.expected});
  if (!verdict.failure) return;
  std::string detail = verdict.failure->message;
  if (!verdict.failure->mismatches.empty()) {
    const Mismatch& first = verdict.failure->mismatches[0];
    detail = fmt::format("at {} it has {}, and the file {}", to_text(first.index), first.expected,
                         first.got);
  }
  throw InputError(
      fmt::format("{}: expected: the oracle does not accept it: {}", saved.path, detail));
}

Coverage& coverage_of(Report& report, const Cell& cell) {
  const Coverage blank = cell.blank_coverage();
  const auto found = std::ranges::find_if(report.coverage, [&](const Coverage& each) {
    return each.backend == blank.backend && each.op == blank.op && each.dtype == blank.dtype;
  });
  return found != report.coverage.end() ? *found : report.coverage.emplace_back(blank);
}

/// In a worker of its own.
Verdict examine_with_history(const spec::Catalog& catalog, const History& history,
                             const ReadyCall& last, const Policy& policy) {
  std::map<std::pair<const spec::OpSpec*, DType>, Cell> cells;
  std::deque<ReadyCall> calls;
  Sequence earlier;
  for (auto [call, times] : history) {
    const spec::OpSpec& spec = catalog.named(call.op);
    const spec::Assessment assessment = assess(spec, call);
    const DType dtype = cell_dtype(spec, call, assessment);
    const Cell& cell =
        cells.try_emplace({&spec, dtype}, make_cell(last.cell.backend, spec, dtype, policy))
            .first->second;
    if (const auto obstacle = adapt(call, assessment, cell))
      return {.unsupported = fmt::format("for an earlier call of {}, {}", spec.name, *obstacle)};
    earlier.insert(earlier.end(), static_cast<size_t>(times),
                   &calls.emplace_back(cell, std::move(call)));
  }
  return examine_after(earlier, last);
}

void replay_one(Report& report, const spec::Catalog& catalog, const SavedCase& saved,
                WorkerExecutor& executor, const Policy& policy) {
  const spec::OpSpec& spec = catalog.named(saved.call.op);
  Case call = saved.call;
  const spec::Assessment assessment = assess(spec, call);
  const Cell cell = make_cell(executor.backend(), spec, cell_dtype(spec, call, assessment), policy);
  if (assessment.broken != nullptr && cell.support != nullptr && !cell.support->domain.validates) {
    throw InputError(fmt::format(
        "{}: it breaks rule {} of {} ({}), and {} does not declare that it validates", saved.path,
        assessment.broken->id, spec.name, assessment.broken->text, cell.backend.summary().name));
  }
  Verdict verdict{.unsupported = adapt(call, assessment, cell)};
  if (!verdict.unsupported) {
    executor.select(*cell.support, known_overruns(cell));
    verdict = saved.history.empty()
                  ? Examiner(executor, spec, cell.allowances).examine(call, assessment)
                  : examine_with_history(catalog, saved.history, {cell, call}, policy);
  }
  Coverage& coverage = coverage_of(report, cell);
  count_verdict(coverage, verdict, case_elements(call, assessment));
  if (!verdict.failure) return;

  const auto known = cover(cell.known, spec::Call(spec, call), assessment, verdict);
  ++(known ? coverage.counts.known : coverage.counts.failed);
  Finding& finding =
      report.findings.emplace_back(make_finding(cell, std::move(call), *verdict.failure));
  finding.replayed_from = saved.path;
  finding.history = saved.history;
  finding.worst_ulps = worst_ulps({{verdict.failure->kind}}, cell.known,
                                  spec::Call(spec, finding.smallest), assessment, verdict);
  if (known) {
    finding.rule = cell.known[*known].rule;
    finding.reason = policy.known[*finding.rule].reason;
  }
  if (saved.history.empty()) run_controls(finding, cell, executor);
}

}  // namespace

std::optional<std::string> adapt(Case& call, const spec::Assessment& assessment, const Cell& cell) {
  if (cell.support == nullptr) return cell.why_unsupported();
  const generators::Domain& domain = cell.support->domain;
  NamedValues variants;
  for (const generators::Variant& variant : domain.variants) {
    const auto given = std::ranges::find_if(
        call.variant, [&](const NamedValue& each) { return same_name(each.name, variant.name); });
    const std::string text =
        given != call.variant.end() ? to_text(given->value) : variant.values[0];
    if (std::ranges::count(variant.values, text) == 0)
      return fmt::format("the backend has no {} {}", variant.name, text);
    variants.push_back({variant.name, spec::variant_value(text)});
  }
  call.variant = std::move(variants);
  for (const auto& input : call.inputs) {
    if (input && !input->layout.strides.empty() && !domain.layouts.strided)
      return "the backend does not take strides";
  }
  if (call.in_place && !domain.in_place) return "the backend does not run in place";
  if (assessment.needs_validation() && !domain.validates)
    return "the call may trap, and the backend does not validate";
  return std::nullopt;
}

Report replay(const spec::Catalog& catalog, const Backends& backends,
              const std::vector<SavedCase>& cases, const Policy& policy) {
  check_policy(catalog, backends, policy);
  for (const SavedCase& saved : cases) {
    const spec::OpSpec& spec = catalog.named(saved.call.op);
    blaming_spec(spec, [&] { check_expected(spec, saved, assess(spec, saved.call)); });
  }
  Report report = blank_report(backends, policy);
  try {
    for (const auto& backend : backends) {
      WorkerExecutor executor(*backend);
      for (const SavedCase& saved : cases) {
        blaming_spec(catalog.named(saved.call.op),
                     [&] { replay_one(report, catalog, saved, executor, policy); });
      }
    }
  } catch (const Interrupted&) {
    note_interruption(report);
  }
  finish_report(catalog, report);
  return report;
}

}  // namespace opconform::engine
