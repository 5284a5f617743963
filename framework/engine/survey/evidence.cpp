#include "framework/engine/survey/evidence.hpp"

#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// Nothing if it takes more than a feature's extremes to tell.
std::optional<bool> meets_by_extremes(const Condition& condition,
                                      const std::optional<Range>& extremes) {
  if (!extremes) return false;
  const auto [low, high] = *extremes;
  if (!std::isfinite(high - low)) return std::nullopt;
  if (condition.admits(low) || condition.admits(high)) return true;
  const bool open = std::ranges::all_of(
      condition.ranges, [](const Range& range) { return std::isinf(range.high - range.low); });
  return open || (low == high && low == std::trunc(low)) ? std::optional(false) : std::nullopt;
}

}  // namespace

size_t Evidence::add(Witness witness) {
  rows_.push_back(std::move(witness));
  return rows_.size() - 1;
}

const RowSet& Evidence::meeting(const Condition& condition) {
  RowSet& rows = meeting_[{condition.feature, condition.text}];
  if (rows.size() == size()) return rows;
  // A derived feature can cost as much as the call did, and has many bounds tried on it.
  const bool is_bound = condition.words.empty() && !is_on_data(spec_, condition) &&
                        spec::base_feature(condition) == condition.feature;
  const Column* column = is_bound ? &extremes_of(condition.feature) : nullptr;
  for (size_t row = rows.size(); row < size(); ++row) {
    const auto quick = column ? meets_by_extremes(condition, (*column)[row]) : std::nullopt;
    rows.append(quick ? *quick
                      : holds(condition, spec::Quantifier::some, call(row),
                              rows_[row].candidate.assessment));
  }
  return rows;
}

RowSet Evidence::meeting(const Conditions& conditions) {
  if (conditions.empty()) return where([](size_t) { return true; });
  RowSet rows = meeting(conditions[0]);
  for (const Condition& condition : std::span(conditions).subspan(1))
    rows = rows & meeting(condition);
  return rows;
}

RowSet Evidence::where(const std::function<bool(size_t row)>& test) const {
  RowSet rows;
  for (size_t row = 0; row < size(); ++row) rows.append(test(row));
  return rows;
}

std::optional<Range> Evidence::span(const std::string& feature) {
  std::optional<Range> all;
  for (const std::optional<Range>& each : extremes_of(feature)) {
    if (!each) continue;
    all = all ? Range{std::min(all->low, each->low), std::max(all->high, each->high)} : *each;
  }
  return all;
}

const Evidence::Column& Evidence::extremes_of(const std::string& feature) {
  Column& column = extremes_[feature];
  for (size_t row = column.size(); row < size(); ++row)
    column.push_back(extremes(feature, call(row), rows_[row].candidate.assessment));
  return column;
}

}  // namespace opconform::engine
