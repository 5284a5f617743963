// Shares out failures that look alike among the fewest regions that the evidence bears out.
#pragma once

#include "framework/engine/survey/evidence.hpp"

namespace opconform::engine {

/// A shrunk case, with the region that its own variations gave it.
struct Anchor {
  size_t row;
  Conditions region;
  std::optional<size_t> stray;  ///< A failure with the same cause, which must be covered too.
};

struct PartitionProblem {
  std::vector<Anchor> anchors;
  RowSet failing;
  RowSet passing;
  Conditions vocabulary;
  /// What each pass inside a region counts against it, in bits.
  double toll = 0;
  /// Whether the structure of a call alone decides, so that a region can hope to be solid.
  bool may_be_solid = false;
  /// Two regions that allow different values of one of these are never joined.
  std::vector<std::string> modes;
};

struct Part {
  Conditions region;
  std::vector<size_t> anchors;      ///< Their places in the problem.
  std::vector<Conditions> fringes;  ///< Further regions, for the strays of its anchors.
};

/// Each anchor is in one part, and inside its region. Some failing rows may be in none.
std::vector<Part> partition(Evidence& evidence, const PartitionProblem& problem);

}  // namespace opconform::engine
