#include "framework/engine/steering.hpp"

namespace opconform::engine {
namespace {

constexpr int cost_of_a_hang = 2;
constexpr int passes_for_a_death = 8;
/// Past this, in regions or out of them, the rest of the block is given up.
constexpr int most_deaths = 60;
/// What passes can earn a region, so that no one region can bring a block to that point.
constexpr int most_earned = 3;

}  // namespace

void Steering::note_death(const Region* region, Kind kind) {
  const int cost = kind == Kind::hang ? cost_of_a_hang : 1;
  all_deaths_ += cost;
  if (region == nullptr) return;
  const auto hazard = std::ranges::find(hazards_, region->conditions, &Hazard::region);
  (hazard == hazards_.end() ? hazards_.emplace_back(region->conditions) : *hazard).deaths += cost;
}

void Steering::note_pass(const spec::Call& call, const spec::Assessment& assessment) {
  for (Hazard& hazard : hazards_)
    hazard.passes += contains(hazard.region, call, assessment) ? 1 : 0;
}

int Steering::deaths_allowed(const Hazard& hazard) const {
  return patience_ + hazard.forgiven +
         std::min(hazard.passes / passes_for_a_death, most_earned * patience_);
}

void Steering::relent() {
  all_deaths_ = std::min(all_deaths_, most_deaths - 4 * patience_);
  for (Hazard& hazard : hazards_) {
    if (hazard.passes >= hazard.deaths)
      hazard.forgiven += std::max(0, hazard.deaths + patience_ - deaths_allowed(hazard));
  }
}

bool Steering::avoids(const spec::Call& call, const spec::Assessment& assessment) const {
  return all_deaths_ >= most_deaths || std::ranges::any_of(hazards_, [&](const Hazard& hazard) {
           return hazard.deaths >= deaths_allowed(hazard) &&
                  contains(hazard.region, call, assessment);
         });
}

}  // namespace opconform::engine
