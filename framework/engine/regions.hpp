// Which failures belong together: under a known rule, or with a finding already made.
#pragma once

#include "framework/core/finding.hpp"
#include "framework/engine/kinds.hpp"
#include "framework/engine/verdict.hpp"

namespace opconform::engine {

struct Region {
  std::vector<Kind> kinds;
  Conditions conditions;
  std::optional<double> max_ulps;
  std::optional<size_t> rule;  ///< Its place among the known rules, if it is one.
  bool has_example = false;
  bool any_values = false;            ///< Its finding fails on plain data too.
  std::string message;                ///< A glob; empty for any.
  std::optional<Allowances> allowed;  ///< The most that a near miss may need.

  bool has(Kind kind) const { return std::ranges::count(kinds, kind) > 0; }
  /// Whether its message and its allowances fit a failure, of whatever kind and call.
  bool fits(const Failure& failure) const;
};
using Regions = std::vector<Region>;

/// The rules that speak of this backend and op.
Regions known_regions(const std::vector<KnownRule>& rules, const std::string& backend,
                      const spec::OpSpec& spec);

/// Its `region`, then its `other_regions`.
std::vector<Conditions> places_of(const Finding& finding);

/// The failures that count as this finding.
Regions regions_of(const Finding& finding);

/// Whether a call meets the conditions, by its features alone.
bool contains(const Conditions& conditions, const spec::Call& call,
              const spec::Assessment& assessment);
bool any_contains(const Regions& regions, const spec::Call& call,
                  const spec::Assessment& assessment);

/// Those of crashes and hangs, other than around this call. Variations of it keep out of them.
Regions deadly_regions_beside(const Regions& regions, const spec::Call& call,
                              const spec::Assessment& assessment);

/// Whether a condition speaks of the values of the data, rather than of the call's structure.
bool is_on_data(const spec::OpSpec& spec, const Condition& condition);

/// Whether a condition admits nothing but NaN, infinities, zeros, subnormals or ties.
bool names_special_values(const Condition& condition);

/// If the regions between them cover every wrong element of a failure, the one that covers most.
std::optional<size_t> cover(std::span<const Region> regions, const spec::Call& call,
                            const spec::Assessment& assessment, const Verdict& verdict);

/// The largest error among the wrong elements that `region` covers and `others` do not; nothing if
/// some error has no size.
std::optional<double> worst_ulps(const Region& region, std::span<const Region> others,
                                 const spec::Call& call, const spec::Assessment& assessment,
                                 const Verdict& verdict);

}  // namespace opconform::engine
