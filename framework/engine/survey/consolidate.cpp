#include "framework/engine/survey/consolidate.hpp"

#include <fmt/format.h>

#include "framework/engine/causes.hpp"
#include "framework/engine/survey/blur.hpp"
#include "framework/engine/survey/partition.hpp"
#include "framework/engine/survey/vocabulary.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// What specimens must have in common to be taken for one cause by their structure.
struct Likeness {
  Kind kind;
  Conditions fixed;  ///< Those that are not fitted again: on the data, and the broken rule.
  std::string wording;
  std::string flags;
  bool needs_values;

  bool operator==(const Likeness&) const = default;
};

struct Family {
  Likeness likeness;
  std::vector<const Specimen*> members;
  RowSet alike;    ///< The calls that fail as its members do, wherever they lie.
  RowSet covered;  ///< Those of them inside its regions.
};

class Consolidation {
 public:
  Consolidation(const Cell& cell, Evidence& evidence) : cell_(cell), evidence_(evidence) {}

  std::vector<Finding> findings(std::vector<Specimen> specimens) {
    // A fault of structure shows on any values, and so has the first claim.
    const auto of_values = std::ranges::stable_partition(
        specimens, [&](const Specimen& each) { return !likeness_of(each.finding).needs_values; });
    const std::span structural(specimens.begin(), of_values.begin());
    for (const Specimen& specimen : structural) add(specimen);
    const RowSet by_values = failing_on_known_values(of_values);
    for (Family& family : families_) conclude(family, by_values);

    std::vector<Specimen> rest(of_values.begin(), of_values.end());
    std::erase_if(rest, [&](const Specimen& each) { return is_patch_of_structure(each); });
    blur_values(cell_.spec, rest);
    const size_t first = families_.size();
    for (const Specimen& specimen : rest) add(specimen);
    for (Family& family : std::span(families_).subspan(first))
      conclude(family, RowSet(evidence_.size()));
    return std::move(findings_);
  }

 private:
  void add(const Specimen& specimen) {
    const Likeness likeness = likeness_of(specimen.finding);
    auto family = std::ranges::find(families_, likeness, &Family::likeness);
    if (family == families_.end()) {
      family = families_.insert(
          family, {likeness, {}, failing_like(specimen, likeness), RowSet(evidence_.size())});
    }
    family->members.push_back(&specimen);
    family->covered =
        family->covered | (family->alike & evidence_.meeting(specimen.finding.region));
  }

  /// Makes its findings. They need not cover the `foreign` failures.
  void conclude(Family& family, const RowSet& foreign) {
    const PartitionProblem problem = problem_of(family, foreign);
    const std::vector<Part> parts = parts_of(problem);
    family.covered = RowSet(evidence_.size());
    for (const Part& part : parts) {
      family.covered = family.covered | (family.alike & evidence_.meeting(part.region));
      for (const Conditions& fringe : part.fringes)
        family.covered = family.covered | (family.alike & evidence_.meeting(fringe));
    }
    for (const Part& part : parts) findings_.push_back(finding_of(family, problem, part));
  }

  static bool needs_special_values(const Finding& finding) {
    return std::ranges::any_of(finding.region, [](const Condition& each) {
      return each.feature == "values" && names_special_values(each);
    });
  }

  /// In the regions of those specimens whose values are plain to see.
  RowSet failing_on_known_values(std::span<const Specimen> specimens) {
    RowSet rows(evidence_.size());
    for (const Specimen& each : specimens) {
      if (!each.finding.sharp && !needs_special_values(each.finding)) continue;
      rows = rows | (failing_like(each, likeness_of(each.finding)) &
                     evidence_.meeting(each.finding.region));
    }
    return rows;
  }

  /// Plain data can happen to give the right result where the structure is at fault.
  bool is_patch_of_structure(const Specimen& specimen) const {
    return !needs_special_values(specimen.finding) &&
           std::ranges::any_of(families_,
                               [&](const Family& each) { return each.covered.has(specimen.row); });
  }

  bool is_fixed(const Condition& condition) const {
    return is_on_data(cell_.spec, condition) || condition.feature == "broken_rule" ||
           std::ranges::count(cell_.source->domain().where, condition) > 0;
  }

  Likeness likeness_of(const Finding& finding) const {
    Conditions fixed = finding.region;
    std::erase_if(fixed, [&](const Condition& each) { return !is_fixed(each); });
    const bool needs_values = std::ranges::any_of(
        fixed, [&](const Condition& each) { return is_on_data(cell_.spec, each); });
    return {finding.failure.kind, std::move(fixed), finding.wording, flags_in(finding.needs),
            needs_values};
  }

  const spec::Rule* broken_in(size_t row) const {
    return evidence_[row].candidate.assessment.broken;
  }

  RowSet failing_like(const Specimen& specimen, const Likeness& likeness) {
    const Region symptom = regions_of(specimen.finding)[0];
    return evidence_.meeting(likeness.fixed) & evidence_.where([&](size_t row) {
      const std::optional<Failure>& failure = evidence_[row].verdict.failure;
      return failure && broken_in(row) == broken_in(specimen.row) &&
             (failure->kind == likeness.kind ||
              (failure->kind == Kind::inaccurate && likeness.kind == Kind::wrong_value)) &&
             symptom.fits(*failure);
    });
  }

  PartitionProblem problem_of(const Family& family, RowSet foreign) {
    const Likeness& likeness = family.likeness;
    for (const Family& other : families_) foreign = foreign | other.covered;
    const spec::Rule* broken = broken_in(family.members[0]->row);
    const RowSet passing = evidence_.where([&](size_t row) {
      const Witness& each = evidence_[row];
      return broken_in(row) == broken && speaks_against(likeness.kind, evidence_.call(row),
                                                        each.candidate.assessment, each.verdict);
    });
    // The bits that it costs to cover every pass. A region has less to answer for where the broken
    // rule or the refusal's words already tell its failures from others.
    const double all_passes = broken != nullptr ? 60 : likeness.wording.empty() ? 600 : 100;
    PartitionProblem problem{
        .failing = family.alike - (foreign - family.covered),
        .passing = passing & evidence_.meeting(likeness.fixed),
        .toll = all_passes / std::max(static_cast<double>(passing.count()), 3 * all_passes),
        .may_be_solid = !likeness.needs_values && likeness.wording.empty() && broken == nullptr};
    for (const Specimen* member : family.members) {
      Conditions region = member->finding.region;
      std::erase_if(region, [&](const Condition& each) { return is_fixed(each); });
      problem.anchors.push_back({member->row, std::move(region), member->stray});
      if (member->stray && family.alike.has(*member->stray)) problem.failing.insert(*member->stray);
    }
    if (!is_settled(problem)) add_vocabulary(problem, likeness);
    return problem;
  }

  /// A solid region that has no rival needs no second look.
  bool is_settled(const PartitionProblem& problem) {
    const RowSet inside = evidence_.meeting(problem.anchors[0].region);
    const std::optional<size_t> stray = problem.anchors[0].stray;
    return problem.anchors.size() == 1 &&
           (!stray || !problem.failing.has(*stray) || inside.has(*stray)) &&
           problem.failing.count_in(inside) >= 9 * problem.passing.count_in(inside);
  }

  void add_vocabulary(PartitionProblem& problem, const Likeness& likeness) {
    const bool single_modes = is_of_values(likeness.kind) || likeness.kind == Kind::wrong_shape;
    for (const spec::AttributeSpec& attribute : cell_.spec.attributes) {
      if (single_modes && !attribute.choices.empty()) problem.modes.push_back(attribute.name);
    }
    Conditions& vocabulary = problem.vocabulary = plain_conditions(cell_, evidence_, single_modes);
    for (const Anchor& anchor : problem.anchors) {
      for (const Condition& condition : anchor.region) {
        if (std::ranges::count(vocabulary, condition) == 0) vocabulary.push_back(condition);
      }
    }
    std::erase_if(vocabulary, [&](const Condition& each) {
      return find_condition(likeness.fixed, each.feature) != nullptr;
    });
  }

  std::vector<Part> parts_of(const PartitionProblem& problem) {
    if (is_settled(problem)) return {{problem.anchors[0].region, {0}}};
    return partition(evidence_, problem);
  }

  Finding finding_of(const Family& family, const PartitionProblem& problem, const Part& part) {
    const size_t best = std::ranges::min(part.anchors, [&](size_t left, size_t right) {
      return reads_better(cell_.spec, family.members[left]->finding,
                          family.members[right]->finding);
    });
    Finding finding = family.members[best]->finding;
    for (const size_t anchor : part.anchors)
      add_failures(cell_.spec, finding, family.members[anchor]->finding);
    for (const Conditions& fringe : part.fringes)
      finding.other_regions.push_back(in_full(with_dtypes(fringe, family, problem, part), family));
    const Conditions region = with_dtypes(part.region, family, problem, part);
    if (std::ranges::is_permutation(region, problem.anchors[best].region)) return finding;

    finding.region = in_full(region, family);
    std::erase_if(finding.indifferent, [&](const std::string& feature) {
      return std::ranges::count(region, feature, spec::base_feature) > 0;
    });
    count_trials(finding, region, problem, family.covered);
    const bool solid = finding.inside.rate() >= 0.8 && finding.inside.failed >= 4;
    finding.sharp = solid && (finding.sharp || !family.likeness.needs_values);
    return finding;
  }

  static Conditions in_full(Conditions region, const Family& family) {
    const Conditions& fixed = family.likeness.fixed;
    region.insert(region.end(), fixed.begin(), fixed.end());
    std::ranges::stable_sort(region, {}, [](const Condition& each) {
      return std::pair(each.feature != "broken_rule", each.feature != "dtype");
    });
    return region;
  }

  /// Nothing is claimed of the dtypes that the run leaves out. Nor does a fault of values spread to
  /// those in which it was never seen, just because few of their calls hold such values.
  Conditions with_dtypes(Conditions region, const Family& family, const PartitionProblem& problem,
                         const Part& part) {
    if (find_condition(region, "dtype") != nullptr) return region;
    const RowSet failing = problem.failing & evidence_.meeting(region);
    std::vector<std::string_view> names;
    for (const Cell* each : *cell_.kin) {
      const std::string_view word = name(each->dtype);
      const bool in_a_member = std::ranges::any_of(part.anchors, [&](size_t anchor) {
        const Condition* dtypes = find_condition(problem.anchors[anchor].region, "dtype");
        return dtypes == nullptr || dtypes->admits(word);
      });
      if (!family.likeness.needs_values || in_a_member ||
          failing.count_in(evidence_.meeting(Condition::parse("dtype", word))) > 0)
        names.push_back(word);
    }
    if (names.size() < cell_.kin->size() || !cell_.has_all_its_kin())
      region.push_back(Condition::parse("dtype", fmt::to_string(fmt::join(names, ","))));
    return region;
  }

  /// Outside the region, a failure that is `explained` is no trial.
  void count_trials(Finding& finding, const Conditions& region, const PartitionProblem& problem,
                    const RowSet& explained) {
    const auto trials_in = [&](const RowSet& rows) {
      const int64_t failed = problem.failing.count_in(rows);
      return Trials{failed + problem.passing.count_in(rows), failed};
    };
    const RowSet inside = evidence_.meeting(region);
    finding.inside = trials_in(inside);
    finding.outside = {};
    for (const Condition& missed : region) {
      Conditions others = region;
      std::erase(others, missed);
      finding.outside += trials_in(evidence_.meeting(others) - inside - explained);
    }
  }

  const Cell& cell_;
  Evidence& evidence_;
  std::vector<Family> families_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> consolidate(const Cell& cell, const std::vector<Specimen>& specimens,
                                 Evidence& evidence) {
  return Consolidation(cell, evidence).findings(specimens);
}

}  // namespace opconform::engine
