#include "framework/engine/plan.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/names.hpp"
#include "framework/engine/examples.hpp"
#include "framework/engine/gates.hpp"
#include "framework/spec/features.hpp"
#include "framework/spec/normalize.hpp"

namespace opconform::engine {
namespace {

constexpr int64_t block_size = 1000;

DTypes select_dtypes(const std::vector<std::string>& globs) {
  if (globs.empty()) return dtypes::all();
  DTypes selected;
  for (const std::string& glob : globs) {
    const size_t before = selected.size();
    for (const DType dtype : dtypes::all()) {
      if (matches_glob(glob, name(dtype))) selected.push_back(dtype);
    }
    if (selected.size() == before) selected.push_back(dtype_named(glob));
  }
  return selected;
}

/// A condition is in order if any of the ops, or any variant of them, could meet it.
void check_condition(const Condition& condition, const std::vector<const spec::OpSpec*>& specs,
                     const std::vector<const Backend*>& backends) {
  std::vector<std::string> features;
  std::exception_ptr complaint;
  const std::string feature = spec::base_feature(condition);
  for (const spec::OpSpec* spec : specs) {
    for (const Backend* backend : backends) {
      const OpSupport* support = backend->support(*spec);
      if (support == nullptr) continue;
      for (const generators::Variant& variant : support->domain.variants) {
        if (variant.name == feature) return;
        features.push_back(variant.name);
      }
    }
    const std::vector<std::string> own = feature_names(*spec);
    features.insert(features.end(), own.begin(), own.end());
    if (std::ranges::count(own, feature) == 0) continue;
    try {
      return check_words(*spec, condition);
    } catch (const InputError&) {
      complaint = std::current_exception();
    }
  }
  if (complaint) std::rethrow_exception(complaint);
  std::ranges::sort(features);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  reject_name("feature", feature, features);
}

void check_example(const spec::Catalog& catalog, const KnownRule& rule) try {
  if (std::optional<Case> example = rule.example) spec::normalize(catalog, *example);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}.example: {}", rule.origin, error.what()));
}

void add_blocks(Plan& plan, int64_t count, bool sweeps) {
  for (int64_t first = 0; first < count; first += block_size) {
    plan.blocks.push_back(
        {plan.cells.size() - 1, first, std::min(block_size, count - first), sweeps});
  }
}

}  // namespace

std::vector<Grant> Policy::grants() const {
  std::vector<Grant> parsed;
  parsed.reserve(allow.size());
  for (const std::string& text : allow) parsed.push_back(Grant::parse(text));
  return parsed;
}

std::vector<std::pair<const spec::OpSpec*, DType>> Selection::pairs(
    const spec::Catalog& catalog) const {
  const DTypes wanted = select_dtypes(dtypes);
  const Condition* narrowed = find_condition(where, "dtype");
  std::vector<std::pair<const spec::OpSpec*, DType>> found;
  for (const spec::OpSpec* spec : catalog.select(ops)) {
    for (const DType dtype : spec->dtypes) {
      if (std::ranges::count(wanted, dtype) == 0 || (narrowed && !narrowed->admits(name(dtype))))
        continue;
      found.emplace_back(spec, dtype);
    }
  }
  return found;
}

std::string Cell::why_unsupported() const {
  return backend.support(spec) == nullptr ? "the backend has no such op"
                                          : "the backend does not declare this dtype";
}

bool Cell::has_all_its_kin() const {
  return std::ranges::count_if(spec.dtypes, [&](DType each) { return support->takes(each); }) ==
         std::ssize(*kin);
}

const Cell& Cell::kin_of(const spec::Candidate& candidate) const {
  const auto found = std::ranges::find(
      *kin, cell_dtype(spec, candidate.drawn.call, candidate.assessment), &Cell::dtype);
  return found == kin->end() ? *this : **found;
}

Cell make_cell(const Backend& backend, const spec::OpSpec& spec, DType dtype,
               const Policy& policy) {
  const OpSupport* support = backend.support(spec);
  return {backend,
          spec,
          dtype,
          support != nullptr && support->takes(dtype) ? support : nullptr,
          backend.allowances(spec, policy.grants(), policy.strict),
          known_regions(policy.known, backend.own_name(), spec)};
}

Plan make_plan(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
               const Policy& policy) {
  std::vector<const Backend*> loaded;
  for (const auto& backend : backends) loaded.push_back(backend.get());
  for (const Condition& condition : selection.where)
    check_condition(condition, catalog.select(selection.ops), loaded);

  const auto pairs = selection.pairs(catalog);
  const int64_t busy_jobs = std::clamp<int64_t>(
      std::ssize(pairs) * std::ssize(backends) * ((selection.cases - 1) / block_size + 1), 1,
      selection.jobs);
  Plan plan{.cases = selection.cases};
  for (const Backend* backend : loaded) {
    std::map<const spec::OpSpec*, const Cell*> first_cells;
    for (const auto& [spec, dtype] : pairs) {
      Cell& cell = plan.cells.emplace_back(make_cell(*backend, *spec, dtype, policy));
      if (cell.support == nullptr) continue;
      generators::Domain domain = cell.support->domain;
      domain.dtype = dtype;
      domain.where = selection.where;
      domain.most_elements = most_elements_to_draw(dtype, busy_jobs);
      cell.source.emplace(*spec, std::move(domain));
      cell.examples = examples_for(catalog, cell, policy.known);
      const Cell* first = first_cells.try_emplace(spec, &cell).first->second;
      cell.deaths = first == &cell ? std::make_shared<DeathRecord>() : first->deaths;
      cell.survey = first == &cell ? std::make_shared<SharedSurvey>() : first->survey;
      cell.kin = first == &cell ? std::make_shared<std::vector<const Cell*>>() : first->kin;
      cell.kin->push_back(&cell);
      add_blocks(plan, selection.cases, false);
      if (selection.exhaustive && dtype == DType::float32)
        add_blocks(plan, cell.source->sweep_cases(), true);
    }
  }
  if (selection.exhaustive && std::ranges::none_of(plan.blocks, &Block::sweeps)) {
    throw InputError(
        "--exhaustive needs a unary op in float32, and no --where on shapes, values or strides");
  }
  return plan;
}

void check_policy(const spec::Catalog& catalog, const Backends& backends, const Policy& policy) {
  check_requirements(catalog, policy.gates);
  for (const Grant& grant : policy.grants()) catalog.select({grant.ops});
  for (const KnownRule& rule : policy.known) {
    check_example(catalog, rule);
    try {
      const auto specs = catalog.select({rule.op});
      std::vector<const Backend*> meant;
      for (const auto& backend : backends) {
        const bool has_op =
            std::ranges::any_of(specs, [&](const auto* spec) { return backend->support(*spec); });
        if (has_op && matches_glob(rule.backend, backend->own_name()))
          meant.push_back(backend.get());
      }
      // A backend that is not loaded cannot say which variants it has.
      if (meant.empty()) continue;
      for (const Condition& condition : rule.conditions) check_condition(condition, specs, meant);
      for (const Conditions& region : rule.other_regions) {
        for (const Condition& condition : region) check_condition(condition, specs, meant);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", rule.origin, error.what()));
    }
  }
}

}  // namespace opconform::engine
