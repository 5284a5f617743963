#include "framework/engine/likeness.hpp"

#include "framework/engine/regions.hpp"
#include "framework/engine/symptom.hpp"

namespace opconform::engine {
namespace {

struct Subject {
  Subject(const spec::Catalog& catalog, Finding& of)
      : finding(of),
        call(catalog.named(of.smallest.op), of.smallest),
        assessment(assess(call.spec(), of.smallest)) {}

  /// Each op numbers its own rules, so only the words tell which is broken.
  std::string broken_rule() const { return assessment.broken ? assessment.broken->text : ""; }

  /// Wide ranges hold each other's cases by chance, so these must be the very same.
  std::string values() const {
    const Condition* condition = find_condition(finding.region, "values");
    return condition != nullptr ? condition->text : "";
  }

  /// A dtype that the other op lacks is no difference between them.
  bool holds_the_case_of(const Subject& other) const {
    const bool has_the_dtype = std::ranges::count(call.spec().dtypes, other.finding.dtype) > 0;
    return std::ranges::any_of(regions_of(finding), [&](Region& region) {
      std::erase_if(region.conditions, [&](const Condition& each) {
        return each.feature == "broken_rule" || (each.feature == "dtype" && !has_the_dtype);
      });
      // An op that is wrong everywhere is like no other.
      return (!region.conditions.empty() || assessment.broken || !finding.wording.empty()) &&
             contains(region.conditions, other.call, other.assessment);
    });
  }

  Finding& finding;
  spec::Call call;
  spec::Assessment assessment;
};

bool fail_alike(const Subject& left, const Subject& right) {
  const Finding& one = left.finding;
  const Finding& other = right.finding;
  return one.backend == other.backend && one.smallest.op != other.smallest.op &&
         one.failure.kind == other.failure.kind && one.wording == other.wording &&
         flags_in(one.needs) == flags_in(other.needs) &&
         left.broken_rule() == right.broken_rule() && left.values() == right.values() &&
         left.holds_the_case_of(right) && right.holds_the_case_of(left);
}

}  // namespace

void link_alike(const spec::Catalog& catalog, std::vector<Finding>& findings) {
  std::vector<Subject> earlier;
  for (Finding& finding : findings) {
    finding.like.clear();
    if (finding.known() || !finding.has_region()) continue;
    Subject subject(catalog, finding);
    const auto alike = std::ranges::find_if(
        earlier, [&](const Subject& each) { return fail_alike(each, subject); });
    if (alike != earlier.end())
      finding.like = alike->finding.like.empty() ? alike->finding.id : alike->finding.like;
    earlier.push_back(std::move(subject));
  }
}

}  // namespace opconform::engine
