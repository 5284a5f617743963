#include "framework/engine/overruns.hpp"

namespace opconform::engine {

WorkerExecutor::Spoils known_overruns(const Cell& cell) {
  const bool is_guarded =
      !cell.backend.summary().checks_not_applied.contains(std::string(name(Kind::out_of_bounds)));
  Regions regions = cell.known;
  std::erase_if(regions, [](const Region& each) { return !each.has(Kind::out_of_bounds); });
  if (regions.empty() || is_guarded || !cell.backend.restarts_cheaply()) return {};
  return [regions, &spec = cell.spec](const Case& call) {
    return any_contains(regions, spec::Call(spec, call), assess(spec, call));
  };
}

}  // namespace opconform::engine
