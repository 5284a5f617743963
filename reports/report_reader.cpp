#include "reports/report_reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "framework/core/text.hpp"
#include "reports/case_json.hpp"
#include "reports/json_reading.hpp"

// Not in an unnamed namespace, where the templates of json_reading.hpp would not find them.
namespace opconform::reports {

static void read(const Field& field, Kind& kind) { read_named(field, kind_names, kind); }

static void read(const Field& field, Histogram& histogram) {
  read(field["edges"], histogram.edges);
  read(field["counts"], histogram.counts);
  read(field["expected"], histogram.expected);
  const size_t bins = histogram.counts.size();
  if (histogram.expected.size() != bins || histogram.edges.size() != bins + 1)
    field.fail("must have an expected count for each bin, and one more edge than bins");
}

static void read(const Field& field, BackendSummary& backend) {
  read(field["name"], backend.name);
  read(field["version"], backend.version);
  read(field["device"], backend.device);
  read_if_given(field, "instruction_set", backend.instruction_set);
  read_if_given(field, "argument", backend.argument);
  read_if_given(field, "allowances", backend.allowances);
  read_if_given(field, "checks_not_applied", backend.checks_not_applied);
  read_if_given(field, "unknown_ops", backend.unknown_ops);
}

static void read(const Field& field, Counts& counts) {
  read(field["passed"], counts.passed);
  read(field["failed"], counts.failed);
  read(field["known"], counts.known);
  read(field["unsupported"], counts.unsupported);
  read_if_given(field, "skipped", counts.skipped);
  read_if_given(field, "undrawable", counts.undrawable);
  read_if_given(field, "not_run", counts.not_run);
  read_if_given(field, "elements", counts.elements);
}

static void read(const Field& field, Accuracy& accuracy) {
  read_if_given(field, "worst_ulps", accuracy.worst_ulps);
  read_if_given(field, "worst_share", accuracy.worst_share);
  // The first reports gave the share alone.
  if (const auto share = field.find("unjudged_share")) {
    constexpr int64_t whole = 1'000'000'000'000;
    if (!(share->number() >= 0 && share->number() <= 1)) share->fail("must be from 0 to 1");
    accuracy.unjudged_elements = std::llround(share->number() * whole);
    accuracy.judged_elements = whole - accuracy.unjudged_elements;
  }
  read_if_given(field, "judged_elements", accuracy.judged_elements);
  read_if_given(field, "unjudged_elements", accuracy.unjudged_elements);
}

static void read(const Field& field, ErrorProfile& errors) {
  read_if_given(field, "cases_by_ulps", errors.cases_by_ulps);
  read_if_given(field, "worst_ulps_by_size", errors.worst_ulps_by_size);
  read_if_given(field, "worst_share_by_size", errors.worst_share_by_size);
}

static void read(const Field& field, Coverage& cell) {
  read(field["backend"], cell.backend);
  read(field["op"], cell.op);
  read(field["dtype"], cell.dtype);
  read(field, cell.counts);
  read(field, cell.accuracy);
  read_if_given(field, "errors", cell.errors);
  read_if_given(field, "reach", cell.reach);
  read_if_given(field, "unsupported_reasons", cell.unsupported_reasons);
  read_if_given(field, "histogram", cell.histogram);
}

static void read(const Field& field, Mismatch& mismatch) {
  read(field["output"], mismatch.output);
  for (const Field& place : field["index"].items()) read(place, mismatch.index.emplace_back());
  read(field["expected"], mismatch.expected);
  read(field["got"], mismatch.got);
  read(field["allowed"], mismatch.allowed);
}

static void read(const Field& field, Failure& failure) {
  read(field["kind"], failure.kind);
  read_if_given(field, "message", failure.message);
  read_if_given(field, "allowance", failure.allowance);
  read_if_given(field, "mismatches", failure.mismatches);
  read_if_given(field, "wrong_elements", failure.wrong_elements);
  read_if_given(field, "output_elements", failure.output_elements);
  read_if_given(field, "histogram", failure.histogram);
  read_if_given(field, "log", failure.log);
}

static void read(const Field& field, Conditions& region) {
  for (const auto& member : field.members()) {
    const std::string text = member.second.text();
    region.push_back(
        member.second.with_place([&] { return Condition::parse(member.first, text); }));
  }
}

static void read(const Field& field, Trials& trials) {
  read(field["tried"], trials.tried);
  read(field["failed"], trials.failed);
}

static void read(const Field& field, ShrinkRecord& shrink) {
  read(field["evaluations"], shrink.evaluations);
  read_if_given(field, "from", shrink.from);
  read_if_given(field, "confirmed", shrink.confirmed);
  read_if_given(field, "finished", shrink.finished);
}

/// For the first reports, which lack the spec's own wording of a call.
static std::string case_text(const Case& call) {
  std::vector<std::string> parts;
  parts.reserve(call.inputs.size() + call.attributes.size());
  for (const auto& input : call.inputs) {
    parts.push_back(input ? to_text(input->tensor.type()) + " " + values_text(input->tensor)
                          : "omitted");
  }
  for (const NamedValue& entry : call.attributes)
    parts.push_back(entry.name + " = " + to_text(entry.value));
  return fmt::format("{}({})", call.op, fmt::join(parts, ", "));
}

static void read_status(const Field& field, Finding& finding) {
  bool known = false;
  read_named(field["status"], std::array<std::string_view, 2>{"new", "known"}, known);
  // The first reports did not say which rule it was.
  if (known) read_if_given(field, "rule", finding.rule.emplace());
  read_if_given(field, "reason", finding.reason);
}

static void read(const Field& field, Finding& finding) {
  read(field["id"], finding.id);
  // A file is named after it.
  if (finding.id.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    field["id"].fail("must be a plain name");
  read(field["backend"], finding.backend);
  read(field, finding.failure);
  read_status(field, finding);
  CaseFile saved = read_case(field["case"]);
  finding.smallest = std::move(saved.call);
  finding.history = std::move(saved.history);
  finding.call = case_text(finding.smallest);
  read_if_given(field, "call", finding.call);
  read_if_given(field, "dtype", finding.dtype);
  read_if_given(field, "seen_in", finding.seen_in);
  read_if_given(field, "when", finding.region);
  read_if_given(field, "or_when", finding.other_regions);
  read_if_given(field, "inside", finding.inside);
  read_if_given(field, "outside", finding.outside);
  read_if_given(field, "sharp", finding.sharp);
  read_if_given(field, "block", finding.block);
  read_if_given(field, "other_kinds", finding.other_kinds);
  read_if_given(field, "worst_ulps", finding.worst_ulps);
  read_if_given(field, "wording", finding.wording);
  read_if_given(field, "needs", finding.needs);
  read_if_given(field, "like", finding.like);
  read_if_given(field, "any", finding.indifferent);
  read_if_given(field, "failures", finding.failures);
  read_if_given(field, "replayed_from", finding.replayed_from);
  read(field["shrink"], finding.shrink);
  if (const auto controls = field.find("controls")) {
    for (const auto& [route, outcome] : controls->members())
      finding.controls.push_back({route, outcome.text()});
  }
}

static void read(const Field& field, RuleOutcome& rule) {
  read(field["rule"], rule.rule);
  read(field["origin"], rule.origin);
  read(field["backend"], rule.backend);
  read(field["op"], rule.op);
  read(field["reason"], rule.reason);
  read_named(field["example"], RuleOutcome::example_names, rule.example);
  read(field["failures"], rule.failures);
  read(field["passes"], rule.passes);
}

static void read(const Field& field, Requirement& requirement) {
  read(field["backend"], requirement.backend);
  read(field["op"], requirement.op);
  read(field["dtypes"], requirement.dtypes);
}

static void read(const Field& field, UnmetGate& unmet) {
  read(field["gate"], unmet.gate);
  read(field["backend"], unmet.backend);
  read(field["message"], unmet.message);
}

static void read(const Field& field, Gates& gates) {
  read_if_given(field, "min_cases", gates.min_cases);
  read_if_given(field, "require", gates.required);
  read_if_given(field, "fail_on_stale", gates.fail_on_stale);
}

static void read(const Field& field, Shard& shard) {
  shard.count = static_cast<int>(field["count"].integer(1, INT32_MAX));
  shard.index = static_cast<int>(field["index"].integer(1, shard.count));
}

/// Every writer takes it for granted that the backend of a cell or a finding is listed.
static void check_backends(const Field& root, const Report& report) {
  std::set<std::string> names;
  for (const BackendSummary& backend : report.backends) {
    if (!names.insert(backend.name).second)
      root["backends"].fail(fmt::format("'{}' is there twice", backend.name));
  }
  const auto check = [&](const char* key, const auto& list) {
    for (const auto& entry : list) {
      if (!names.contains(entry.backend))
        root[key].fail(fmt::format("'{}' is not one of the report's backends", entry.backend));
    }
  };
  check("coverage", report.coverage);
  check("findings", report.findings);
  check("ungrouped", report.ungrouped);
}

Report read_report(const std::filesystem::path& path) {
  const auto file = std::filesystem::is_directory(path) ? path / "report.json" : path;
  const Json json = parse_json_file(file);
  const Field root(json, file.string());
  root.check_format();
  if (!root.find("coverage")) root.fail("it is not a report of opconform");
  Report report;
  read(root["seed"], report.seed);
  read_if_given(root, "strict", report.strict);
  read_if_given(root, "allow", report.allow);
  read_if_given(root, "where", report.where);
  read_if_given(root, "cases_per_cell", report.cases_per_cell);
  read_if_given(root, "plan", report.plan);
  read_if_given(root, "shard", report.shard);
  read_if_given(root, "cut_short", report.cut_short);
  read_if_given(root, "interrupted", report.interrupted);
  read(root["backends"], report.backends);
  read(root["coverage"], report.coverage);
  read(root["findings"], report.findings);
  read_if_given(root, "ungrouped", report.ungrouped);
  read_if_given(root, "rules", report.rules);
  if (const auto gates = root.find("gates")) {
    read(*gates, report.gates);
    read_if_given(*gates, "unmet", report.unmet_gates);
  }
  check_backends(root, report);
  return report;
}

}  // namespace opconform::reports
