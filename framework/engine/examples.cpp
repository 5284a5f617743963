#include "framework/engine/examples.hpp"

#include <set>

#include "framework/core/errors.hpp"
#include "framework/engine/conclude.hpp"
#include "framework/engine/minimize.hpp"
#include "framework/engine/replay.hpp"
#include "framework/spec/normalize.hpp"

namespace opconform::engine {

std::vector<Example> examples_for(const spec::Catalog& catalog, const Cell& cell,
                                  const std::vector<KnownRule>& rules) {
  std::set<size_t> places;
  for (const Region& region : cell.known) places.insert(*region.rule);
  std::vector<Example> examples;
  for (const size_t place : places) {
    const KnownRule& rule = rules[place];
    if (!rule.example) continue;
    Example example{place, *rule.example, rule.origin + ".example",
                    catalog.find(rule.example->op) != &cell.spec};
    example.call.op = cell.spec.name;
    example.call.expected.clear();
    try {
      spec::normalize(catalog, example.call);
    } catch (const InputError&) {
      // It is lent by another of the rule's ops, and does not suit this one.
      continue;
    }
    const spec::Assessment assessment = assess(cell.spec, example.call);
    if (cell_dtype(cell.spec, example.call, assessment) == cell.dtype &&
        !adapt(example.call, assessment, cell) &&
        cell.source->shrink_problem(nullptr).admit(example.call))
      examples.push_back(std::move(example));
  }
  return examples;
}

ExampleResult run_example(const Example& example, const Cell& cell, Executor& executor) {
  using enum RuleOutcome::Example;
  const spec::Call call(cell.spec, example.call);
  const spec::Assessment assessment = assess(cell.spec, example.call);
  const Verdict verdict =
      Examiner(executor, cell.spec, cell.allowances, true).examine(example.call, assessment);
  if (!verdict.failure) return {verdict.unsupported || example.lent ? not_run : passes};

  Regions regions = cell.known;
  std::ranges::stable_partition(regions,
                                [&](const Region& each) { return each.rule == example.rule; });
  const auto place = cover(regions, call, assessment, verdict);
  if (example.lent && !place) return {};
  Finding finding = make_finding(cell, example.call, *verdict.failure);
  finding.failures = 0;
  if (place)
    finding.rule = regions[*place].rule;
  else
    finding.replayed_from = example.origin;
  if (!verdict.failed_as(Kind::hang))
    run_controls(finding, cell, executor);
  else if (place)
    cell.deaths->add_hang(regions[*place]);
  return {fails, std::move(finding)};
}

}  // namespace opconform::engine
