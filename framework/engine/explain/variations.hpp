// Calls that are like a failing one, but for one feature or for many.
#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// An attribute or a variant that has few enough values to try them all.
struct Setting {
  std::string name;
  NamedValues Case::* list;
  std::vector<Value> values;
  bool names_a_mode = false;
  bool holds_dtype = false;
};

std::vector<Setting> settings_of(const Cell& cell);

/// Each list below gives every feature a turn before any has its second, since a budget may end it.

/// One setting changed, or one attribute left to its default or spelled out.
std::vector<Case> other_settings(const Cell& cell, const Case& call);

/// One extent less, or one axis fewer. The shrinker has seen most of these pass.
std::vector<generators::Choices> smaller_neighbours(const generators::Choices& choices);

/// One choice changed in any other way.
std::vector<generators::Choices> other_neighbours(const generators::Choices& choices);

/// One choice made a little less or more, or halved or doubled.
generators::Choices nudged(const generators::Choices& choices, Random& random);

/// Keeps each of `own` with some probability, and takes the rest from `foreign`.
generators::Choices crossed(const generators::Choices& own, const generators::Choices& foreign,
                            double kept_share, Random& random);

}  // namespace opconform::engine
