#pragma once

#include "framework/engine/regions.hpp"

namespace opconform::engine {

/// Keeps a block away from regions that go on ending the worker. It skips cases and never redraws
/// them, so it cannot change what a later one is.
class Steering {
 public:
  explicit Steering(bool starts_quickly) : patience_(starts_quickly ? 4 : 2) {}

  /// `region` is null for a death that belongs to none.
  void note_death(const Region* region, Kind kind);
  /// Passes inside a region earn it more deaths, so that a wide one is not given up too soon.
  void note_pass(const spec::Call& call, const spec::Assessment& assessment);
  /// Allows a few more deaths in all, and in each region where at least half the calls have lived.
  void relent();
  bool avoids(const spec::Call& call, const spec::Assessment& assessment) const;

 private:
  struct Hazard {
    Conditions region;
    int deaths = 0;
    int passes = 0;
    int forgiven = 0;  ///< Of the deaths.
  };

  int deaths_allowed(const Hazard& hazard) const;

  int patience_;
  std::vector<Hazard> hazards_;
  int all_deaths_ = 0;
};

}  // namespace opconform::engine
