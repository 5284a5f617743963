// Which failures belong together: under a known rule, or with a finding already made.
#pragma once

#include "framework/core/finding.hpp"
#include "framework/engine/verdict.hpp"

namespace opconform::engine {

struct Region {
  std::vector<Kind> kinds;
  Conditions conditions;
  std::optional<double> max_ulps;
  std::optional<size_t> rule;  ///< Its place among the known rules, if it is one.
  bool any_values = false;     ///< Its finding fails on plain data too.
};
using Regions = std::vector<Region>;

/// The rules that speak of this backend and op.
Regions known_regions(const std::vector<KnownRule>& rules, const std::string& backend,
                      const spec::OpSpec& spec);

/// The failures that count as this finding.
Region region_of(const Finding& finding);

/// Whether a call lies in the region, by its features alone.
bool contains(const Region& region, const spec::Call& call, const spec::Assessment& assessment);

/// If the regions between them cover every wrong element of a failure, the one that covers most.
std::optional<size_t> cover(std::span<const Region> regions, const spec::Call& call,
                            const spec::Assessment& assessment, const Verdict& verdict);

}  // namespace opconform::engine
