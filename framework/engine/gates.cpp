#include "framework/engine/gates.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {
namespace {

auto pairs_of(const spec::Catalog& catalog, const Requirement& requirement) {
  return Selection{{requirement.op}, requirement.dtypes}.pairs(catalog);
}

bool speaks_of(const Requirement& requirement, const BackendSummary& backend) {
  return matches_glob(requirement.backend, backend.name) ||
         matches_glob(requirement.backend + "#*", backend.name);
}

/// Empty if it was judged.
std::string why_not_judged(const Report& report, const std::string& backend, const std::string& op,
                           DType dtype) {
  const auto cell = std::ranges::find_if(report.coverage, [&](const Coverage& each) {
    return each.dtype == dtype && each.op == op && each.backend == backend;
  });
  if (cell == report.coverage.end()) return "not selected";
  return cell->counts.cases() > 0 ? "" : cell->why_idle();
}

void check_required(const spec::Catalog& catalog, const Report& report,
                    const BackendSummary& backend, std::vector<UnmetGate>& unmet) {
  std::map<std::pair<std::string, std::string>, std::set<std::string_view>> missing;
  for (const Requirement& requirement : report.gates.required) {
    if (!speaks_of(requirement, backend)) continue;
    for (const auto& [spec, dtype] : pairs_of(catalog, requirement)) {
      const std::string why = why_not_judged(report, backend.name, spec->name, dtype);
      if (!why.empty()) missing[{spec->name, why}].insert(name(dtype));
    }
  }
  for (const auto& [key, dtypes] : missing) {
    unmet.push_back({"require", backend.name,
                     fmt::format("{} is required in {}, and was not judged ({})", key.first,
                                 fmt::join(dtypes, ", "), key.second)});
  }
}

}  // namespace

void check_requirements(const spec::Catalog& catalog, const Gates& gates) {
  for (const Requirement& requirement : gates.required) {
    try {
      for (const std::string& dtype : requirement.dtypes) {
        if (pairs_of(catalog, {"", requirement.op, {dtype}}).empty())
          throw InputError(fmt::format("{} has no dtype {}", requirement.op, dtype));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("--require: {}", error.what()));
    }
  }
}

std::vector<UnmetGate> unmet_gates(const spec::Catalog& catalog, const Report& report) {
  const Gates& gates = report.gates;
  std::vector<UnmetGate> unmet;
  for (const BackendSummary& backend : report.backends) {
    int64_t cases = 0;
    for (const Coverage& cell : report.coverage)
      cases += cell.backend == backend.name ? cell.counts.cases() : 0;
    if (cases < gates.min_cases) {
      unmet.push_back({"min_cases", backend.name,
                       fmt::format("{} cases were judged, and --min-cases asks for {}", cases,
                                   gates.min_cases)});
    }
    check_required(catalog, report, backend, unmet);
  }
  // A mistyped backend must not open the gate.
  const auto applies = [&](const Requirement& requirement) {
    return std::ranges::any_of(
        report.backends, [&](const BackendSummary& each) { return speaks_of(requirement, each); });
  };
  if (!gates.required.empty() && !report.backends.empty() &&
      std::ranges::none_of(gates.required, applies))
    unmet.push_back(
        {"require", report.backends[0].name, "no line of the table names this backend"});
  for (const RuleOutcome* rule : report.stale_rules()) {
    if (gates.fail_on_stale)
      unmet.push_back({"stale", rule->backend, rule->origin + " no longer fails"});
  }
  return unmet;
}

}  // namespace opconform::engine
