#include "framework/engine/conclude.hpp"

#include "framework/engine/examiner.hpp"
#include "framework/engine/gates.hpp"
#include "framework/engine/grouping.hpp"
#include "framework/engine/likeness.hpp"

namespace opconform::engine {

Report blank_report(const Backends& backends, const Policy& policy) {
  Report report{.strict = policy.strict, .allow = policy.allow, .gates = policy.gates};
  for (const auto& backend : backends) report.backends.push_back(backend->summary());
  return report;
}

void finish_report(const spec::Catalog& catalog, Report& report) {
  name_findings(report.findings);
  link_alike(catalog, report.findings);
  if (report.shard.is_partial()) return;
  for (Coverage& cell : report.coverage) {
    if (cell.counts.cases() == 0) cell.reach.clear();
  }
  report.unmet_gates = unmet_gates(catalog, report);
}

void run_controls(Finding& finding, const Cell& cell, Executor& executor) {
  const auto& variants = cell.support->domain.variants;
  const auto control =
      std::ranges::find(variants, spec::control_variant, &generators::Variant::name);
  if (control == variants.end()) return;
  Examiner examiner(executor, cell.spec, cell.allowances);
  for (const std::string& route : std::span(control->values).subspan(1)) {
    Case call = finding.smallest;
    set_value(call.variant, spec::control_variant, spec::variant_value(route));
    const Verdict verdict = examiner.examine(call, assess(cell.spec, call));
    finding.controls.push_back({route, verdict.failure ? std::string(name(verdict.failure->kind))
                                       : verdict.unsupported ? "unsupported"
                                                             : "passed"});
  }
}

}  // namespace opconform::engine
