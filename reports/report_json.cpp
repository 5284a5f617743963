#include "reports/report_json.hpp"

#include "reports/case_json.hpp"
#include "reports/tensor_json.hpp"

namespace opconform::reports {
namespace {

Json counts_json(const Counts& counts) {
  return {{"cases", counts.cases()},           {"passed", counts.passed},
          {"failed", counts.failed},           {"known", counts.known},
          {"unsupported", counts.unsupported}, {"skipped", counts.skipped},
          {"undrawable", counts.undrawable},   {"not_run", counts.not_run},
          {"elements", counts.elements}};
}

Json histogram_json(const Histogram& histogram) {
  Json edges = Json::array();
  for (const double edge : histogram.edges) edges.push_back(real_to_json(edge));
  return {{"edges", edges}, {"counts", histogram.counts}, {"expected", histogram.expected}};
}

Json backend_json(const BackendSummary& backend) {
  return {{"name", backend.name},
          {"version", backend.version},
          {"device", backend.device},
          {"instruction_set", backend.instruction_set},
          {"argument", backend.argument},
          {"allowances", backend.allowances},
          {"checks_not_applied", backend.checks_not_applied},
          {"unknown_ops", backend.unknown_ops}};
}

Json coverage_json(const Coverage& cell) {
  Json json{{"backend", cell.backend}, {"op", cell.op}, {"dtype", name(cell.dtype)}};
  json.update(counts_json(cell.counts));
  if (cell.counts.cases() > 0) {
    json["worst_ulps"] = cell.accuracy.worst_ulps;
    json["worst_share"] = cell.accuracy.worst_share;
    json["unjudged_share"] = cell.accuracy.unjudged_share();
    json["judged_elements"] = cell.accuracy.judged_elements;
    json["unjudged_elements"] = cell.accuracy.unjudged_elements;
    json["errors"]["cases_by_ulps"] = cell.errors.cases_by_ulps;
  }
  if (cell.errors.has_errors()) {
    json["errors"]["worst_ulps_by_size"] = cell.errors.worst_ulps_by_size;
    json["errors"]["worst_share_by_size"] = cell.errors.worst_share_by_size;
  }
  if (!cell.reach.empty()) json["reach"] = cell.reach;
  if (!cell.unsupported_reasons.empty()) json["unsupported_reasons"] = cell.unsupported_reasons;
  if (cell.histogram) json["histogram"] = histogram_json(*cell.histogram);
  return json;
}

void add_failure(Json& json, const Failure& failure) {
  if (!failure.message.empty()) json["message"] = failure.message;
  if (!failure.allowance.empty()) json["allowance"] = failure.allowance;
  if (failure.wrong_elements > 0) json["wrong_elements"] = failure.wrong_elements;
  if (failure.output_elements > 0) json["output_elements"] = failure.output_elements;
  for (const Mismatch& mismatch : failure.mismatches) {
    json["mismatches"].push_back({{"output", mismatch.output},
                                  {"index", mismatch.index},
                                  {"expected", mismatch.expected},
                                  {"got", mismatch.got},
                                  {"allowed", mismatch.allowed}});
  }
  if (failure.histogram) json["histogram"] = histogram_json(*failure.histogram);
  if (!failure.log.empty()) json["log"] = failure.log;
}

Json region_json(const Conditions& region) {
  Json json = Json::object();
  for (const Condition& condition : region) json[condition.feature] = condition.text;
  return json;
}

Json trials_json(const Trials& trials) {
  return {{"tried", trials.tried}, {"failed", trials.failed}};
}

Json finding_json(const Finding& finding, const BackendSummary& backend) {
  Json json{{"id", finding.id},
            {"backend", finding.backend},
            {"op", finding.smallest.op},
            {"dtype", name(finding.dtype)},
            {"kind", name(finding.failure.kind)},
            {"status", finding.known() ? "known" : "new"}};
  if (finding.rule) {
    json["rule"] = *finding.rule;
    json["reason"] = finding.reason;
  }
  json["call"] = finding.call;
  if (!finding.replayed_from.empty()) json["replayed_from"] = finding.replayed_from;
  add_failure(json, finding.failure);
  for (const Kind kind : finding.other_kinds) json["other_kinds"].push_back(name(kind));
  if (finding.worst_ulps) json["worst_ulps"] = *finding.worst_ulps;
  if (!finding.wording.empty()) json["wording"] = finding.wording;
  if (!finding.needs.empty()) json["needs"] = finding.needs;
  if (!finding.like.empty()) json["like"] = finding.like;
  json["when"] = region_json(finding.region);
  for (const Conditions& region : finding.other_regions)
    json["or_when"].push_back(region_json(region));
  json["inside"] = trials_json(finding.inside);
  json["outside"] = trials_json(finding.outside);
  json["sharp"] = finding.sharp;
  json["block"] = finding.block;
  json["any"] = finding.indifferent;
  for (const DType dtype : finding.seen_in) json["seen_in"].push_back(name(dtype));
  json["failures"] = finding.failures;
  for (const Control& control : finding.controls) json["controls"][control.name] = control.outcome;
  json["backend_argument"] = backend.argument;
  json["instruction_set"] = backend.instruction_set;
  json["case"] = to_json(finding.smallest, finding.history);
  json["case_file"] = finding.case_file();
  json["shrink"] = {{"evaluations", finding.shrink.evaluations},
                    {"from", finding.shrink.from},
                    {"confirmed", finding.shrink.confirmed}};
  if (!finding.shrink.finished) json["shrink"]["finished"] = false;
  return json;
}

Json rule_json(const RuleOutcome& rule, const Report& report) {
  return {{"rule", rule.rule},
          {"origin", rule.origin},
          {"backend", rule.backend},
          {"op", rule.op},
          {"reason", rule.reason},
          {"example", RuleOutcome::example_names[static_cast<size_t>(rule.example)]},
          {"failures", rule.failures},
          {"passes", rule.passes},
          {"stale", report.is_stale(rule)}};
}

Json gates_json(const Report& report) {
  Json json{{"min_cases", report.gates.min_cases},
            {"require", Json::array()},
            {"fail_on_stale", report.gates.fail_on_stale},
            {"unmet", Json::array()}};
  for (const Requirement& each : report.gates.required)
    json["require"].push_back(
        {{"backend", each.backend}, {"op", each.op}, {"dtypes", each.dtypes}});
  for (const UnmetGate& each : report.unmet_gates)
    json["unmet"].push_back(
        {{"gate", each.gate}, {"backend", each.backend}, {"message", each.message}});
  return json;
}

}  // namespace

Json to_json(const Report& report) {
  Json json{{"format", format_version},
            {"seed", report.seed},
            {"complete", report.cut_short.empty()},
            {"strict", report.strict},
            {"allow", report.allow},
            {"where", report.where},
            {"cases_per_cell", report.cases_per_cell},
            {"plan", report.plan},
            {"shard", {{"index", report.shard.index}, {"count", report.shard.count}}},
            {"backends", Json::array()},
            {"summary", counts_json(report.summary())},
            {"gates", gates_json(report)},
            {"coverage", Json::array()},
            {"findings", Json::array()},
            {"rules", Json::array()}};
  if (!report.cut_short.empty()) json["cut_short"] = report.cut_short;
  if (report.interrupted) json["interrupted"] = true;
  for (const RuleOutcome& rule : report.rules) json["rules"].push_back(rule_json(rule, report));
  for (const Finding& finding : report.ungrouped)
    json["ungrouped"].push_back(finding_json(finding, report.backend_of(finding)));
  for (const BackendSummary& backend : report.backends)
    json["backends"].push_back(backend_json(backend));
  for (const Coverage& cell : report.coverage) json["coverage"].push_back(coverage_json(cell));
  for (const Finding& finding : report.findings)
    json["findings"].push_back(finding_json(finding, report.backend_of(finding)));
  return json;
}

}  // namespace opconform::reports
