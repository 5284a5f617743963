#include "framework/engine/audit/audit.hpp"

#include "framework/core/errors.hpp"
#include "framework/engine/audit/faults.hpp"
#include "framework/engine/examiner.hpp"
#include "framework/engine/jobs.hpp"
#include "framework/spec/blame.hpp"

namespace opconform::engine {
namespace {

/// Answers calls with a spec's ideal results, spoilt by one fault.
class FaultyReference final : public Executor {
 public:
  FaultyReference(const spec::OpSpec& spec, const Fault& fault) : spec_(spec), fault_(fault) {}

  std::vector<Reply> run(std::span<const Request> requests) override {
    std::vector<Reply> replies;
    for (const Request& request : requests) {
      const spec::Call call(spec_, request.call);
      Results ideal = ideal_outputs(call, request.signature);
      replies.push_back({.outputs = fault_.apply(call, ideal).value_or(std::move(ideal))});
    }
    return replies;
  }

 private:
  const spec::OpSpec& spec_;
  const Fault& fault_;
};

AuditedCell audit_cell(const spec::OpSpec& spec, DType dtype, const Selection& selection) {
  const spec::CaseSource source(spec, {.dtype = dtype, .layouts = {.strided = true}});
  const std::vector<Fault> faults = faults_for(spec);
  AuditedCell cell{spec.name, dtype};
  for (const Fault& fault : faults) {
    const auto excuse =
        std::ranges::find(spec.tolerates, fault.name, &std::pair<std::string, std::string>::first);
    cell.faults.push_back(
        {.name = fault.name, .tolerated = excuse == spec.tolerates.end() ? "" : excuse->second});
  }
  for (int64_t number = 0; number < selection.cases; ++number) {
    // None of the faults needs size; only statistics do.
    if (!spec.statistics &&
        generators::turn_of(number, spec.sweeps).scale != generators::Scale::ordinary)
      continue;
    const auto [drawn, assessment] = source.numbered(selection.seed, number).value();
    const spec::Call call(spec, drawn.call);
    const Results ideal = ideal_outputs(call, assessment.signature);
    const Verdict own = judge(call, assessment, {.outputs = ideal});
    if (own.failure)
      throw SpecError("it rejects its own reference in " + describe_call(spec, drawn.call));
    cell.accuracy += own.accuracy;
    // With no seed the results change anyway, so a change says nothing of a fault.
    if (spec.repeatable && !spec.repeatable(call)) continue;

    for (size_t i = 0; i < faults.size(); ++i) {
      AuditedFault& outcome = cell.faults[i];
      if (outcome.caught || faults[i].apply(call, ideal).value_or(ideal) == ideal) continue;
      FaultyReference faulty(spec, faults[i]);
      outcome.caught =
          Examiner(faulty, spec, {}).examine(drawn.call, assessment).failure.has_value();
      if (!outcome.caught) ++outcome.unnoticed;
    }
  }
  return cell;
}

}  // namespace

std::vector<AuditedCell> audit(const spec::Catalog& catalog, const Selection& selection) {
  const auto pairs = selection.pairs(catalog);
  std::vector<AuditedCell> cells(pairs.size());
  share_tasks(pairs.size(), selection.jobs, [&](const NextTask& next) {
    while (const auto task = next()) {
      const spec::OpSpec& spec = *pairs[*task].first;
      blaming_spec(spec, [&] { cells[*task] = audit_cell(spec, pairs[*task].second, selection); });
    }
  });
  return cells;
}

}  // namespace opconform::engine
