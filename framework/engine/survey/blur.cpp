#include "framework/engine/survey/blur.hpp"

#include "framework/engine/region_union.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// Null unless that is its only condition on the data, and admits ordinary values.
const Condition* ordinary_values(const spec::OpSpec& spec, const Finding& finding) {
  const Condition* values = find_condition(finding.region, "values");
  const auto on_data = std::ranges::count_if(
      finding.region, [&](const Condition& each) { return is_on_data(spec, each); });
  return values != nullptr && on_data == 1 && !names_special_values(*values) ? values : nullptr;
}

bool are_alike(const Finding& left, const Finding& right) {
  return left.failure.kind == right.failure.kind && flags_in(left.needs) == flags_in(right.needs) &&
         info(left.dtype).category == info(right.dtype).category;
}

/// A clean edge is believed until two other ranges of its dtype overlap it.
bool is_patch(const spec::OpSpec& spec, const Finding& finding,
              const std::vector<Specimen>& specimens) {
  const Condition* own = ordinary_values(spec, finding);
  if (own == nullptr) return false;
  const auto has_values_of = [&](const Condition& values, const Finding& other) {
    return holds(values, spec::Quantifier::some, spec::Call(spec, other.smallest), {});
  };
  const auto overlaps = [&](const Specimen& each) {
    const Finding& other = each.finding;
    const Condition* values = ordinary_values(spec, other);
    return values != nullptr && *values != *own && other.sharp && other.dtype == finding.dtype &&
           are_alike(other, finding) &&
           (has_values_of(*own, other) || has_values_of(*values, finding));
  };
  return !finding.sharp || std::ranges::count_if(specimens, overlaps) >= 2;
}

}  // namespace

void blur_values(const spec::OpSpec& spec, std::vector<Specimen>& specimens) {
  std::vector<Finding*> patches;
  for (Specimen& each : specimens) {
    if (is_patch(spec, each.finding, specimens)) patches.push_back(&each.finding);
  }
  std::vector<Condition> loose;
  for (const Finding* patch : patches) {
    Conditions all;
    for (const Finding* other : patches) {
      if (!are_alike(*other, *patch)) continue;
      const Conditions values{*ordinary_values(spec, *other)};
      all = all.empty() ? values : common_ground(all, values);
    }
    loose.push_back(all[0]);
  }
  for (size_t i = 0; i < patches.size(); ++i) {
    *std::ranges::find(patches[i]->region, "values", &Condition::feature) = loose[i];
    patches[i]->sharp = false;
  }
}

}  // namespace opconform::engine
