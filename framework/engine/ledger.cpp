#include "framework/engine/ledger.hpp"

#include "framework/engine/causes.hpp"
#include "framework/engine/interruption.hpp"
#include "framework/engine/region_union.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// Of each kind, so that a crowd of wrong values cannot keep a crash out of the report.
constexpr int most_shrinks = 8;
/// A case can hold several faults, or slip into another as it shrinks.
constexpr int most_shrinks_of_one_case = 3;

}  // namespace

void Ledger::adopt(std::vector<Finding> findings) {
  findings_ = std::move(findings);
  adopted_ = findings_.size();
  list_regions();
}

void Ledger::measure(const Witness& witness) {
  const std::optional<size_t> place =
      cover(regions_, spec::Call(cell_.spec, witness.candidate.drawn.call),
            witness.candidate.assessment, witness.verdict);
  if (place && *place >= cell_.known.size()) count(*place, witness, 0);
}

std::optional<Region> Ledger::enter(Witness witness) {
  const Kind kind = witness.verdict.failure->kind;
  std::optional<size_t> place = place_of(witness);
  if (!place && shrinks_[kind] < most_shrinks && !fails_reliably(cell_, examiner_, witness)) {
    if (Lucky& lucky = lucky_[kind]; lucky.count++ == 0) lucky.first = std::move(witness);
    return std::nullopt;
  }
  std::optional<size_t> nearest = last_of_kind(kind);
  // An allowance names the cause, and cases that only just need it are large and slow to shrink.
  const std::string flags = flags_in(witness.verdict.failure->allowance);
  if (!place && nearest && shrinks_[kind] >= 2 && !flags.empty() &&
      flags_in(findings_[*nearest].needs) == flags)
    place = widen(*nearest, witness);
  for (int turn = 0; !place && turn < most_shrinks_of_one_case && shrinks_[kind] < most_shrinks;
       ++turn) {
    ++shrinks_[kind];
    const Regions found(regions_.begin() + std::ssize(cell_.known), regions_.end());
    nearest = add(minimize_new(cell_, examiner_, witness, found));
    place = place_of(witness);
    // It told nothing new, and would not the next time.
    if (std::ranges::equal(found, std::span(regions_).subspan(cell_.known.size()), {},
                           &Region::conditions, &Region::conditions))
      break;
  }
  if (!place) place = widen(*nearest, witness);
  count(*place, witness, 1);
  return regions_[*place];
}

std::vector<Finding> Ledger::finish() {
  // Failures that might not replay count toward a finding of their kind, if there is one.
  std::vector<Finding> unshrunk;
  for (const auto& [kind, lucky] : lucky_) try {
      std::optional<size_t> alike = last_of_kind(kind);
      if (!alike) alike = add(minimize_new(cell_, examiner_, *lucky.first, {}));
      const std::optional<size_t> place = place_of(*lucky.first);
      count(place ? *place : widen(*alike, *lucky.first), *lucky.first, lucky.count);
    } catch (const Interrupted&) {
      unshrunk.push_back(unshrunk_finding(cell_, *lucky.first));
    }
  std::ranges::move(unshrunk, std::back_inserter(findings_));
  // A case with two faults is counted toward one, but showed both.
  for (Finding& finding : std::span(findings_).subspan(adopted_))
    finding.failures = std::max<int64_t>(finding.failures, 1);
  return std::move(findings_);
}

std::optional<size_t> Ledger::place_of(const Witness& witness) {
  if (findings_.empty()) return std::nullopt;
  const spec::Call call(cell_.spec, witness.candidate.drawn.call);
  const spec::Assessment& assessment = witness.candidate.assessment;
  std::optional<size_t> place = cover(regions_, call, assessment, witness.verdict);
  // A survey has looked for faults of special values inside its own regions.
  const bool surveyed =
      place && *place >= cell_.known.size() && owners_[*place - cell_.known.size()] < adopted_;
  if (place && (regions_[*place].any_values ? !surveyed : !plain_data_is_a_patch_))
    place = attribute(regions_, call, assessment, witness.verdict, examiner_);
  if (!place || *place >= cell_.known.size()) return place;
  // Known rules cover most of its elements, but the rest make it new.
  for (size_t own = cell_.known.size(); own < regions_.size(); ++own) {
    Regions some = cell_.known;
    some.push_back(regions_[own]);
    if (cover(some, call, assessment, witness.verdict)) return own;
  }
  return regions_.size() - 1;
}

size_t Ledger::add(Finding finding) {
  finding.failures = 0;
  // A survey's regions rest on far more calls, so none is stretched for the sake of one.
  const auto same =
      std::find_if(findings_.begin() + static_cast<ptrdiff_t>(adopted_), findings_.end(),
                   [&](const Finding& each) { return share_a_cause(cell_.spec, each, finding); });
  const auto place = static_cast<size_t>(same - findings_.begin());
  if (same == findings_.end()) {
    findings_.push_back(std::move(finding));
  } else {
    plain_data_is_a_patch_ |= regions_of(finding)[0].any_values && !finding.sharp;
    if (reads_better(cell_.spec, finding, *same)) std::swap(finding, *same);
    span_patches(cell_.spec, *same, finding);
    absorb(cell_.spec, *same, finding);
  }
  list_regions();
  return place;
}

size_t Ledger::widen(size_t finding, const Witness& witness) {
  const spec::Call call(cell_.spec, witness.candidate.drawn.call);
  const spec::Assessment& assessment = witness.candidate.assessment;
  Finding& widened = findings_[finding];
  const Conditions before = widened.region;

  const auto is_covered = [&] {
    list_regions();
    return cover(regions_, call, assessment, witness.verdict).has_value();
  };
  const Failure& failure = *witness.verdict.failure;
  add_needs(widened, failure.allowance);
  if (!regions_of(widened)[0].fits(failure)) widened.wording.clear();
  if (!is_covered()) {
    std::erase_if(widened.region, [&](const Condition& condition) {
      return condition.feature != "values" &&
             !holds(condition, spec::Quantifier::some, call, assessment);
    });
  }
  // A step at a time, since a region that admits all values hides every fault of them.
  const auto values = std::ranges::find(widened.region, "values", &Condition::feature);
  if (values != widened.region.end() && !is_covered()) *values = loosened(*values);
  for (const std::string_view word : value_classes) {
    if (values != widened.region.end() && !is_covered() &&
        holds(Condition::parse("values", word), spec::Quantifier::some, call, assessment))
      *values =
          loosened(Condition::parse("values", std::string(values->text).append(",").append(word)));
  }
  if (values != widened.region.end() && !is_covered()) widened.region.erase(values);
  if (widened.region != before) {
    widened.sharp = false;
    widened.outside = {};
  }
  list_regions();
  return cell_.known.size() +
         static_cast<size_t>(std::ranges::find(owners_, finding) - owners_.begin());
}

void Ledger::count(size_t place, const Witness& witness, int64_t failures) {
  Finding& finding = findings_[owners_[place - cell_.known.size()]];
  finding.failures += failures;
  if (failures > 0)
    finding.seen_in = in_order_of(cell_.spec.dtypes, finding.seen_in + DTypes{cell_.dtype});
  add_needs(finding, witness.verdict.failure->allowance);
  if (!finding.worst_ulps) return;
  Regions others = cell_.known;
  for (size_t i = 0; i < owners_.size(); ++i) {
    if (&findings_[owners_[i]] != &finding && witness.verdict.failure->kind != finding.failure.kind)
      others.push_back(regions_[cell_.known.size() + i]);
  }
  finding.worst_ulps =
      worse(finding.worst_ulps, worst_ulps(regions_[place], others,
                                           spec::Call(cell_.spec, witness.candidate.drawn.call),
                                           witness.candidate.assessment, witness.verdict));
}

void Ledger::list_regions() {
  regions_.resize(cell_.known.size());
  owners_.clear();
  for (size_t owner = 0; owner < findings_.size(); ++owner) {
    for (Region& region : regions_of(findings_[owner])) {
      regions_.push_back(std::move(region));
      owners_.push_back(owner);
    }
  }
}

std::optional<size_t> Ledger::last_of_kind(Kind kind) const {
  for (size_t place = findings_.size(); place-- > 0;) {
    if (regions_of(findings_[place])[0].has(kind)) return place;
  }
  return std::nullopt;
}

}  // namespace opconform::engine
