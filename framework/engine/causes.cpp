#include "framework/engine/causes.hpp"

#include <set>

#include "framework/engine/case_size.hpp"
#include "framework/engine/region_union.hpp"
#include "framework/engine/regions.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

enum class Needs : uint8_t { any_values, special_values, ordinary_values };

/// Zeros are what the shrinker leaves where it can, so needing them may be an accident.
bool is_special(const Condition& condition) {
  return names_special_values(condition) && condition.text != "zero" &&
         condition.text != "zero,-0.0";
}

/// A finding, read for comparison.
struct Profile {
  Profile(const spec::OpSpec& spec, const Finding& of)
      : finding(of),
        call(spec, of.smallest),
        assessment(assess(spec, of.smallest)),
        regions(regions_of(of)) {
    for (const Condition& condition : of.region) {
      if (is_on_data(spec, condition))
        values.push_back(condition);
      else if (condition.feature != "dtype")
        structure.push_back(condition);
    }
    if (!regions[0].any_values && !of.smallest.data_inputs().empty())
      needs = !values.empty() && std::ranges::all_of(values, is_special) ? Needs::special_values
                                                                         : Needs::ordinary_values;
  }

  Kind kind() const { return finding.failure.kind; }
  bool meets(const Condition& condition) const {
    return holds(condition, spec::Quantifier::some, call, assessment);
  }
  bool was_seen_to_fail_in(DType dtype) const {
    return std::ranges::any_of(regions, [&](const Region& region) {
      const Condition* dtypes = find_condition(region.conditions, "dtype");
      return dtypes == nullptr || dtypes->admits(name(dtype));
    });
  }
  /// Whether the other's case lies in a region of this one, whatever its dtype and data.
  bool has_the_shape_of(const Profile& other) const {
    return std::ranges::any_of(regions, [&](const Region& region) {
      return std::ranges::all_of(region.conditions, [&](const Condition& condition) {
        return condition.feature == "dtype" || is_on_data(call.spec(), condition) ||
               other.meets(condition);
      });
    });
  }
  /// Whether it needs a parameter that is far larger than any shape, and so is data in all but
  /// name.
  bool needs_a_large_parameter() const {
    return std::ranges::any_of(structure, [&](const Condition& condition) {
      return std::ranges::count(call.spec().inputs, condition.feature, &spec::InputSpec::name) >
                 0 &&
             !condition.ranges.empty() &&
             (condition.ranges[0].low >= 0x1p24L || condition.ranges[0].high <= -0x1p24L);
    });
  }
  bool has_the_values_of(const Profile& other) const {
    return std::ranges::all_of(values, [&](const Condition& each) { return other.meets(each); });
  }

  const Finding& finding;
  spec::Call call;
  spec::Assessment assessment;
  Regions regions;
  Conditions values;
  Conditions structure;
  Needs needs = Needs::any_values;
};

std::set<std::string> features_of(const Conditions& conditions) {
  std::set<std::string> features;
  for (const Condition& condition : conditions) features.insert(spec::base_feature(condition));
  return features;
}

/// Whether each passes in the other's dtype. A threshold or a vector's width may still explain
/// that.
bool are_apart_in_dtype(const Profile& left, const Profile& right) {
  return !left.was_seen_to_fail_in(right.finding.dtype) &&
         !right.was_seen_to_fail_in(left.finding.dtype);
}

bool values_agree(const Profile& outer, const Profile& inner) {
  const bool apart = are_apart_in_dtype(outer, inner);
  if (outer.needs == Needs::special_values || inner.needs == Needs::special_values)
    return outer.needs == inner.needs && outer.has_the_values_of(inner);
  if (outer.needs == Needs::any_values && inner.needs == Needs::any_values) {
    return !apart || is_deadly(outer.kind()) ||
           features_of(outer.structure) == features_of(inner.structure);
  }
  // Ordinary floats and ordinary integers seldom go wrong for one reason.
  if (apart && info(outer.finding.dtype).category != info(inner.finding.dtype).category)
    return false;
  if (outer.needs == Needs::any_values) return !apart;
  if (inner.needs == Needs::any_values)
    return !apart &&
           (outer.kind() != Kind::wrong_value || !outer.structure.empty() || !inner.finding.sharp);
  return outer.has_the_values_of(inner) || (apart && outer.kind() != Kind::inaccurate);
}

/// Whether nearly every call around `inner` passed, on features that do not bound `outer`, whose
/// case is elsewhere. Then `outer` spans several faults, as where all empty tensors of one dtype
/// fail. A crash gets too few trials to be sure of that.
bool stands_apart(const Profile& inner, const Profile& outer) {
  const Finding& finding = inner.finding;
  return !is_deadly(inner.kind()) && finding.sharp && finding.outside.tried > 0 &&
         finding.outside.rate() < 0.05 && inner.needs == Needs::any_values &&
         inner.kind() == outer.kind() && !inner.has_the_shape_of(outer) &&
         features_of(inner.structure) != features_of(outer.structure);
}

bool lies_in(const Profile& inner, const Profile& outer) {
  const bool same_kind = outer.regions[0].has(inner.kind()) ||
                         (may_show_as(outer.kind(), inner.kind()) && inner.has_the_shape_of(outer));
  return same_kind && outer.has_the_shape_of(inner) && values_agree(outer, inner) &&
         !stands_apart(inner, outer);
}

/// Where a failure hangs on a pattern of values, the bounds of its region are those of one case.
bool are_patches_of_one_region(const Profile& left, const Profile& right) {
  if (left.kind() != right.kind() || left.needs != right.needs || are_apart_in_dtype(left, right))
    return false;
  const auto settings_agree = [](const Profile& one, const Profile& other) {
    return std::ranges::all_of(one.structure, [&](const Condition& condition) {
      return condition.words.empty() || other.meets(condition);
    });
  };
  if (!settings_agree(left, right) || !settings_agree(right, left)) return false;
  const bool overlap = left.has_the_values_of(right) || right.has_the_values_of(left);
  const bool blurred = !left.finding.sharp && !right.finding.sharp;
  if (left.needs == Needs::ordinary_values) return overlap || blurred;
  return blurred && overlap &&
         (left.needs == Needs::special_values || left.kind() == Kind::distribution ||
          std::ranges::find_first_of(left.structure, right.structure) != left.structure.end());
}

/// Whether their regions differ only in the numbers that they allow one feature: `pads >= 1` and
/// `pads <= -1`, say. Ranges of values count only if they are mirror images.
bool are_halves_of_one_region(const Profile& left, const Profile& right) {
  if (left.kind() != right.kind() || left.needs != right.needs || are_apart_in_dtype(left, right))
    return false;
  const auto lacking_in = [](Conditions own, const Conditions& other) {
    std::erase_if(own, [&](const Condition& each) { return std::ranges::count(other, each) > 0; });
    return own;
  };
  const Conditions first = lacking_in(left.structure, right.structure);
  const Conditions second = lacking_in(right.structure, left.structure);
  if (first.empty() && second.empty() && left.values.size() == 1 && right.values.size() == 1) {
    const std::vector<Range>& ranges = left.values[0].ranges;
    return ranges.size() == 1 &&
           right.values[0].ranges == std::vector<Range>{{-ranges[0].high, -ranges[0].low}};
  }
  return left.values == right.values && first.size() == 1 && second.size() == 1 &&
         left.structure.size() > 1 && first[0].words.empty() && second[0].words.empty() &&
         features_of(first) == features_of(second);
}

bool is_a_further_region(const Finding& inner, const Finding& outer) {
  return inner.other_regions.empty() &&
         std::ranges::any_of(outer.other_regions, [&](const Conditions& region) {
           return std::ranges::is_permutation(region, inner.region);
         });
}

/// Whether nearly every call in one region fails, in their two ways between them. A stray index
/// does that: what it happens to hit decides which check refuses the call.
bool have_one_trigger(const Profile& left, const Profile& right) {
  const auto is_solid = [](const Profile& each) {
    const Trials& inside = each.finding.inside;
    return each.needs == Needs::any_values && !is_deadly(each.kind()) &&
           each.kind() != Kind::inaccurate && each.finding.other_regions.empty() &&
           inside.tried >= 20 && inside.rate() >= 0.7;
  };
  return is_solid(left) && is_solid(right) && !left.structure.empty() &&
         std::ranges::is_permutation(left.finding.region, right.finding.region);
}

/// One allowance can hide the need for another, so that it is named for only some of the cases.
bool need_nested_allowances(const Profile& left, const Profile& right) {
  const Allowances one = parse_allowances(flags_in(left.finding.needs));
  const Allowances other = parse_allowances(flags_in(right.finding.needs));
  return !left.finding.needs.empty() && !right.finding.needs.empty() &&
         (permits(one, other) || permits(other, one)) && !are_apart_in_dtype(left, right) &&
         (left.has_the_shape_of(right) || right.has_the_shape_of(left));
}

auto precedence(const spec::OpSpec& spec, const Finding& finding) {
  const spec::Assessment assessment = assess(spec, finding.smallest);
  size_t rank = 0;
  for (const Shape* shape : data_shapes(finding.smallest, assessment)) rank += shape->size();
  return std::tuple(finding.known() ? finding.block : 0, finding.failure.kind == Kind::inaccurate,
                    std::ranges::find(spec.dtypes, finding.dtype) - spec.dtypes.begin(),
                    case_elements(finding.smallest, assessment), rank, finding.call.size(),
                    fingerprint(finding.smallest), finding.block, finding.failure.kind);
}

}  // namespace

bool reads_better(const spec::OpSpec& spec, const Finding& left, const Finding& right) {
  return precedence(spec, left) < precedence(spec, right);
}

bool share_a_cause(const spec::OpSpec& spec, const Finding& left, const Finding& right) {
  const bool same_kind = left.failure.kind == right.failure.kind;
  if (same_kind && left.smallest == right.smallest) return true;
  // A refusal's own words, or an allowance that explains it, name a cause outright.
  if (!left.wording.empty() && left.wording == right.wording) return true;
  const Profile one(spec, left);
  const Profile other(spec, right);
  if (same_kind && !(left.needs.empty() && right.needs.empty()))
    return flags_in(left.needs) == flags_in(right.needs) || need_nested_allowances(one, other);
  if (have_one_trigger(one, other)) return true;
  if (same_kind && left.wording != right.wording)
    return left.sharp && right.sharp && lies_in(one, other) && lies_in(other, one);
  if (same_kind && (is_a_further_region(left, right) || is_a_further_region(right, left)))
    return true;
  return lies_in(one, other) || lies_in(other, one) || are_patches_of_one_region(one, other) ||
         are_halves_of_one_region(one, other);
}

void span_patches(const spec::OpSpec& spec, Finding& kept, const Finding& other) {
  const Profile one(spec, kept);
  const Profile second(spec, other);
  // Plain data that fails only now and then is one more patch of ordinary values.
  const auto is_patch = [](const Profile& each) {
    return each.needs == Needs::ordinary_values || each.needs_a_large_parameter() ||
           (each.needs == Needs::any_values && !each.finding.sharp);
  };
  if (!is_patch(one) || !is_patch(second) ||
      (one.needs != Needs::ordinary_values && second.needs != Needs::ordinary_values))
    return;
  const auto with_values = [](const Profile& each) {
    Conditions region = each.finding.region;
    const bool of_plain_data = each.needs == Needs::any_values && !each.needs_a_large_parameter();
    if (of_plain_data && find_condition(region, "values") == nullptr)
      region.push_back(Condition::parse("values", "normal"));
    return region;
  };
  const Conditions spanned = common_ground(with_values(one), with_values(second));
  if (spanned != kept.region) kept.outside = {};
  kept.region = spanned;
  kept.sharp = false;
  if (find_condition(kept.region, "values") != nullptr) std::erase(kept.indifferent, "values");
}

void absorb(const spec::OpSpec& spec, Finding& kept, const Finding& other) {
  const Conditions before = kept.region;
  std::vector<Conditions> regions = places_of(kept);
  std::ranges::move(places_of(other), std::back_inserter(regions));
  simplify_union(regions, spec.dtypes);
  kept.region = regions[0];
  kept.other_regions.assign(regions.begin() + 1, regions.end());
  if (kept.region != before) {
    // Trials belong to the region that they tested.
    const bool adopted = kept.region == other.region;
    if (adopted) std::tie(kept.inside, kept.sharp) = std::tie(other.inside, other.sharp);
    kept.outside = adopted ? other.outside : Trials();
  }
  if (regions_of(other)[0].any_values && !regions_of(kept)[0].any_values &&
      find_condition(kept.region, "values") == nullptr)
    kept.indifferent.emplace_back("values");
  add_failures(spec, kept, other);
}

void add_failures(const spec::OpSpec& spec, Finding& kept, const Finding& other) {
  kept.failures += other.failures;
  kept.worst_ulps = worse(kept.worst_ulps, other.worst_ulps);
  if (kept.wording != other.wording) kept.wording.clear();
  add_needs(kept, other.needs);
  std::set<Kind> kinds(kept.other_kinds.begin(), kept.other_kinds.end());
  kinds.insert(other.other_kinds.begin(), other.other_kinds.end());
  kinds.insert(other.failure.kind);
  kinds.erase(kept.failure.kind);
  kept.other_kinds.assign(kinds.begin(), kinds.end());
  kept.seen_in = in_order_of(spec.dtypes, kept.seen_in + other.seen_in);
}

void add_needs(Finding& finding, const std::string& allowances) {
  if (finding.needs.empty()) return;
  finding.needs =
      allowances_text(parse_allowances(finding.needs + "," + allowances), finding.smallest.op);
}

std::optional<double> worse(std::optional<double> left, std::optional<double> right) {
  return left && right ? std::optional(std::max(*left, *right)) : std::nullopt;
}

}  // namespace opconform::engine
