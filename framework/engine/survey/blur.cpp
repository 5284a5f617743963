#include "framework/engine/survey/blur.hpp"

#include <set>

#include "framework/engine/region_union.hpp"
#include "framework/engine/symptom.hpp"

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

/// A range with a clean edge is believed until three others turn up in its dtype. They then move
/// with some parameter, as the values that overflow do with a scale.
bool is_patch(const spec::OpSpec& spec, const Finding& finding,
              const std::vector<Specimen>& specimens) {
  if (ordinary_values(spec, finding) == nullptr) return false;
  std::set<std::string> ranges;
  for (const Specimen& each : specimens) {
    const Finding& other = each.finding;
    const Condition* values = ordinary_values(spec, other);
    if (values != nullptr && other.sharp && other.dtype == finding.dtype &&
        are_alike(other, finding))
      ranges.insert(values->text);
  }
  return !finding.sharp || ranges.size() > 3;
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
