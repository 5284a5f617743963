// From the shrunk cases of a survey to its findings.
#pragma once

#include "framework/engine/survey/evidence.hpp"

namespace opconform::engine {

/// A finding as it was shrunk and explained on its own.
struct Specimen {
  Finding finding;
  size_t row;  ///< Of its case.
  /// The call that it was shrunk from, if that had slipped through the regions of earlier rounds.
  std::optional<size_t> stray;
};

/// One finding for each cause, with its region fitted to all the evidence.
std::vector<Finding> consolidate(const Cell& cell, const std::vector<Specimen>& specimens,
                                 Evidence& evidence);

}  // namespace opconform::engine
