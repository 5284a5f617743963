// A report with something in every field, and a backend whose words would harm a careless writer.
#pragma once

#include "framework/core/report.hpp"

namespace opconform::testing {

inline const std::string hostile_text =
    "</script><img src=x onerror=\"document.title='harmed'\"> ]]> & <!-- ``` | [a](b) @all **b**\n"
    "# heading \x01 \xFF end";

inline Coverage sample_cell(const std::string& backend, const std::string& op, DType dtype) {
  Coverage cell{.backend = backend,
                .op = op,
                .dtype = dtype,
                .counts = {.passed = 90, .elements = 5000},
                .accuracy = {0.75, 0.25, 4500, 500},
                .reach = {{"layout", {{"contiguous", 90}, {"stepped", 0}}}}};
  cell.errors.count({0.75, 0.25, 10, 0}, 10);
  cell.errors.count({0.5, 0.125, 3000, 0}, 3000);
  return cell;
}

inline Finding sample_finding(const std::string& id, const std::string& backend,
                              const std::string& op) {
  return {.id = id,
          .backend = backend,
          .failure = {.mismatches = {{0, {2}, "inf (0x7f800000)", "nan (0x7fc00000)", "exact"}},
                      .wrong_elements = 1,
                      .output_elements = 4},
          .smallest = {.op = op, .inputs = {Input{Tensor::scalar(DType::float32, infinity)}}},
          .call = op + "(input = float32[] inf)",
          .seen_in = {DType::float32},
          .region = {Condition::parse("values", "inf"), Condition::parse("elements", "4..")},
          .inside = {40, 40},
          .outside = {120, 0},
          .indifferent = {"rank", "layout"},
          .failures = 10,
          .shrink = {41, "float32[5,17,3]"}};
}

/// On `mylib`: sqrt has a new finding, exp a known one, add passes and pad is unsupported.
inline Report sample_report() {
  const Histogram histogram{{0, 0.5, 1}, {60, 40}, {50, 50}};
  Report report{.seed = UINT64_MAX,
                .strict = true,
                .allow = {"tf32"},
                .where = {"rank=0..4"},
                .backends = {{"mylib", "2.1", "cpu", "x86_64", "./libmylib.so"},
                             {hostile_text,
                              hostile_text,
                              hostile_text,
                              "",
                              hostile_text,
                              {"flush_subnormals"},
                              {{"out_of_bounds", hostile_text}},
                              {hostile_text}}},
                .coverage = {sample_cell("mylib", "sqrt", DType::float32),
                             sample_cell("mylib", "exp", DType::float32),
                             sample_cell("mylib", "add", DType::int32),
                             {"mylib", "pad", DType::float16},
                             sample_cell(hostile_text, "uniform", DType::float32)},
                .findings = {sample_finding("sqrt-000001", "mylib", "sqrt"),
                             sample_finding("uniform-000002", hostile_text, "uniform"),
                             sample_finding("exp-000003", "mylib", "exp")},
                .cases_per_cell = 100,
                .rules = {{3, "known.json: rules[3]", "mylib", "exp", "It is old.",
                           RuleOutcome::Example::fails, 10},
                          {4, "known.json: rules[4]", "mylib", "add", hostile_text,
                           RuleOutcome::Example::passes}},
                .gates = {1000, {{"mylib", "pad", {"float16"}}}, true},
                .unmet_gates = {{"require", "mylib", "pad was not judged in float16"}},
                .cut_short = "the time budget ran out",
                .plan = "0123abcd"};
  report.coverage[0].counts.failed = 10;
  report.coverage[1].counts.known = 10;
  report.coverage[2].counts = {.passed = 90, .skipped = 2, .undrawable = 3, .not_run = 5};
  report.coverage[3].count_unsupported(hostile_text, 100);
  report.coverage[4].counts.failed = 10;
  report.coverage[4].histogram = histogram;

  Finding& random = report.findings[1];
  random.failure = {.kind = Kind::distribution,
                    .message = hostile_text,
                    .histogram = histogram,
                    .log = hostile_text};
  random.controls = {{"eager", "passed"}};
  random.shrink.confirmed = false;
  random.history = {{random.smallest, 20}};

  Finding& known = report.findings[2];
  known.rule = 3;
  known.reason = "It is old.";
  known.failure.kind = Kind::inaccurate;
  known.failure.allowance = "ulps:exp=5";
  known.worst_ulps = 4.5;
  report.findings[1].like = hostile_text;
  known.other_kinds = {Kind::wrong_value};
  known.other_regions = {{Condition::parse("k%8", "1..7")}};
  known.replayed_from = "saved/exp.json";
  return report;
}

}  // namespace opconform::testing
