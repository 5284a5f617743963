#include "reports/report_file.hpp"

#include "reports/case_file.hpp"
#include "reports/case_json.hpp"
#include "reports/files.hpp"
#include "reports/tensor_json.hpp"

namespace opconform::reports {
namespace {

Json counts_json(const Counts& counts) {
  return {{"cases", counts.cases()},           {"passed", counts.passed},
          {"failed", counts.failed},           {"known", counts.known},
          {"unsupported", counts.unsupported}, {"skipped", counts.skipped},
          {"undrawable", counts.undrawable},   {"elements", counts.elements}};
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
  }
  if (!cell.unsupported_reasons.empty()) json["unsupported_reasons"] = cell.unsupported_reasons;
  if (cell.histogram) json["histogram"] = histogram_json(*cell.histogram);
  return json;
}

void add_failure(Json& json, const Failure& failure) {
  if (!failure.message.empty()) json["message"] = failure.message;
  if (!failure.allowance.empty()) json["allowance"] = failure.allowance;
  if (failure.wrong_elements > 0) json["wrong_elements"] = failure.wrong_elements;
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

Json finding_json(const Finding& finding, const BackendSummary& backend) {
  Json json{{"id", finding.id},
            {"backend", finding.backend},
            {"op", finding.smallest.op},
            {"dtype", name(finding.dtype)},
            {"kind", name(finding.failure.kind)},
            {"status", finding.known() ? "known" : "new"}};
  if (finding.known()) json["reason"] = finding.reason;
  add_failure(json, finding.failure);
  json["when"] = Json::object();
  for (const Condition& condition : finding.region)
    json["when"][condition.feature] = condition.text;
  json["any"] = finding.indifferent;
  for (const DType dtype : finding.seen_in) json["seen_in"].push_back(name(dtype));
  json["failures"] = finding.failures;
  for (const Control& control : finding.controls) json["controls"][control.name] = control.outcome;
  json["backend_argument"] = backend.argument;
  json["instruction_set"] = backend.instruction_set;
  json["case"] = to_json(finding.smallest);
  json["case_file"] = finding.case_file();
  json["shrink"] = {{"evaluations", finding.shrink.evaluations},
                    {"from", finding.shrink.from},
                    {"confirmed", finding.shrink.confirmed}};
  return json;
}

}  // namespace

void write_report(const Report& report, const std::filesystem::path& folder) {
  Json json{{"format", format_version},
            {"seed", report.seed},
            {"strict", report.strict},
            {"allow", report.allow},
            {"where", report.where},
            {"backends", Json::array()},
            {"summary", counts_json(report.summary())},
            {"coverage", Json::array()},
            {"findings", Json::array()}};
  for (const BackendSummary& backend : report.backends)
    json["backends"].push_back(backend_json(backend));
  for (const Coverage& cell : report.coverage) json["coverage"].push_back(coverage_json(cell));
  prepare_folder(report.findings.empty() ? folder : folder / "cases");
  for (const Finding& finding : report.findings) {
    json["findings"].push_back(finding_json(finding, report.backend_of(finding)));
    write_case_file(folder / finding.case_file(), finding.smallest);
  }
  write_file(folder / "report.json", to_pretty_text(json));
}

}  // namespace opconform::reports
