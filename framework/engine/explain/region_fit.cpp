#include "framework/engine/explain/region_fit.hpp"

#include "framework/core/region_text.hpp"
#include "framework/engine/explain/edges.hpp"
#include "framework/engine/explain/splits.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// Chooses splits one at a time, each the one that leaves out most of what still passes.
class Fit {
 public:
  Fit(const FeatureTable& table, const Observations& observations, FitOptions options,
      bool tolerant)
      : table_(table), observations_(observations), options_(options), tolerant_(tolerant) {
    while (std::optional<Split> next = best_split()) chosen_.push_back(std::move(*next));
    // An early choice was made for work that later ones do too, so each is made again beside them.
    for (size_t left = chosen_.size(); left > 0; --left) {
      Split first = std::move(chosen_.front());
      chosen_.erase(chosen_.begin());
      if (std::optional<Split> again = best_split()) {
        chosen_.push_back(std::move(*again));
      } else if (leaves_out_a_pass(first)) {
        chosen_.push_back(std::move(first));
      }
    }
  }

  Conditions conditions() const {
    Conditions conditions;
    for (const Split& split : chosen_) {
      const auto earlier = std::ranges::find(conditions, split.feature, &Condition::feature);
      if (earlier == conditions.end()) {
        conditions.push_back(Condition::parse(split.feature, split.text));
        continue;
      }
      const Range first = *std::ranges::find(chosen_, split.feature, &Split::feature)->bound;
      const Range both{std::max(first.low, split.bound->low),
                       std::min(first.high, split.bound->high)};
      *earlier = Condition::parse(split.feature, range_text(both, split.whole));
    }
    return conditions;
  }

 private:
  Rows rows_inside() const {
    Rows inside(observations_.size(), 1);
    for (const Split& split : chosen_) {
      for (size_t row = 0; row < inside.size(); ++row)
        inside[row] = static_cast<char>(inside[row] && split.meets[row]);
    }
    return inside;
  }

  std::optional<Split> best_split() const {
    const Rows inside = rows_inside();
    std::optional<Split> best;
    double best_gain = 0;
    for (Split& split :
         propose_splits(table_, {observations_, inside, tolerant_, options_.depends_on_data})) {
      const double gain = can_join(split) ? gain_of(split, inside) : 0;
      if (gain <= best_gain) continue;
      best = std::move(split);
      best_gain = gain;
    }
    if (best && best->narrowed && options_.separates_modes)
      std::tie(best->text, best->meets) = *best->narrowed;
    return best;
  }

  /// A region has one condition on each feature.
  bool can_join(const Split& split) const {
    return std::ranges::all_of(chosen_, [&](const Split& other) {
      return other.feature != split.feature ||
             (other.bound && split.bound &&
              std::isinf(other.bound->low) != std::isinf(split.bound->low));
    });
  }

  double gain_of(const Split& split, const Rows& inside) const {
    // A call one step away is unlikely to have wandered into another fault.
    constexpr int near_weight = 3;
    Trials kept;
    Trials left_out;
    int passes_left_out = 0;
    int left_out_elsewhere = 0;
    bool decides_a_near_call = false;
    for (size_t row = 0; row < inside.size(); ++row) {
      if (!inside[row]) continue;
      const Observation& each = observations_[row];
      if (each.elsewhere) {
        left_out_elsewhere += split.meets[row] ? 0 : 1;
        continue;
      }
      Trials& side = split.meets[row] ? kept : left_out;
      const int weight = each.near ? near_weight : 1;
      side.tried += weight;
      side.failed += each.failed ? weight : 0;
      if (split.meets[row] || each.failed) continue;
      ++passes_left_out;
      decides_a_near_call |= each.near;
    }
    // Two changes may be needed to leave it: a second empty axis keeps a tensor empty.
    const bool plain_to_see =
        !split.needs_evidence && left_out.failed == 0 && passes_left_out >= 8 && kept.failed >= 40;
    if (!(decides_a_near_call || plain_to_see) || !split.meets[0]) return 0;
    if (left_out.rate() > (tolerant_ ? stray_failure_ratio * kept.rate() : 0)) return 0;
    constexpr double coincidence = 0.02;
    if (split.needs_evidence && (passes_left_out < 3 + 2 * left_out_elsewhere ||
                                 std::pow(1 - kept.rate(), passes_left_out) > coincidence))
      return 0;
    return split.plausibility * static_cast<double>(left_out.tried - 3 * left_out.failed);
  }

  bool leaves_out_a_pass(const Split& split) const {
    const Rows inside = rows_inside();
    for (size_t row = 0; row < inside.size(); ++row) {
      if (inside[row] && !split.meets[row] && !observations_[row].failed) return true;
    }
    return false;
  }

  const FeatureTable& table_;
  const Observations& observations_;
  FitOptions options_;
  bool tolerant_;
  std::vector<Split> chosen_;
};

/// Features that failing calls had at several values, and that no condition speaks of.
std::vector<std::string> indifferent_features(const FeatureTable& table, const Conditions& region,
                                              const std::vector<size_t>& failing) {
  std::vector<std::string> features;
  const auto consider = [&](const auto& column) {
    const bool varied = std::ranges::any_of(
        failing, [&](size_t row) { return column.rows[row] != column.rows[0]; });
    const bool named = std::ranges::any_of(region, [&](const Condition& condition) {
      return FeatureName::parse(condition.feature).base == column.feature;
    });
    if (varied && !named && std::ranges::count(features, column.feature) == 0)
      features.push_back(column.feature);
  };
  for (const NumberColumn& column : table.numbers) {
    if (column.feature == "rank" || column.sort == NumberColumn::Sort::parameter) consider(column);
  }
  for (const WordColumn& column : table.words) consider(column);
  return features;
}

FittedRegion put_to_the_test(const Cell& cell, const FeatureTable& table,
                             const Observations& observations, Conditions conditions) {
  const auto misses = [&](const Condition& condition, const Observation& each) {
    return !holds(condition, spec::Quantifier::some, spec::Call(cell.spec, each.call),
                  each.assessment);
  };
  std::erase_if(conditions, [&](const Condition& each) { return misses(each, observations[0]); });
  FittedRegion region{std::move(conditions)};
  std::vector<size_t> failing;
  for (size_t row = 0; row < observations.size(); ++row) {
    const Observation& each = observations[row];
    if (each.elsewhere) continue;
    const auto missed = std::ranges::count_if(
        region.conditions, [&](const Condition& condition) { return misses(condition, each); });
    if (missed <= 1) (missed == 0 ? region.inside : region.outside).count(each.failed);
    if (missed == 0 && each.failed) failing.push_back(row);
  }
  region.indifferent = indifferent_features(table, region.conditions, failing);
  return region;
}

}  // namespace

FittedRegion fit_region(const Cell& cell, const Observations& observations, FitOptions options) {
  const FeatureTable table(cell, observations);
  const auto fit = [&](bool tolerant) {
    return put_to_the_test(cell, table, observations,
                           Fit(table, observations, options, tolerant).conditions());
  };
  FittedRegion whole = fit(false);
  if (options.depends_on_data || whole.inside.rate() >= 0.95) return whole;
  // Failures outside a solid region are some other fault's. Outside a patchy one they may well be
  // this one's.
  FittedRegion part = fit(true);
  const int64_t failures_lost = whole.inside.failed - part.inside.failed;
  const int64_t passes_lost = whole.inside.tried - part.inside.tried - failures_lost;
  return part.is_solid() && passes_lost > 2 * failures_lost + 4 ? part : whole;
}

}  // namespace opconform::engine
