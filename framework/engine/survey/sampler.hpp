#pragma once

#include <map>

#include "framework/engine/minimize.hpp"

namespace opconform::engine {

/// The failing calls in one region of a finding.
struct Brood {
  Conditions region;
  Case smallest;  ///< The finding's, if it needs its values; otherwise with no op.
  std::vector<const Witness*> members;
};

struct Sampling {
  /// Of the calls that are mixtures of a failing one with a fresh one, and so fall about the edges
  /// of its region.
  double mixed_share;
  double walked_share;    ///< Of those that are led from a failing one to just past an edge.
  int64_t most_elements;  ///< In one tensor.
};

/// Draws the calls of a survey, in all the dtypes that the run has of an op.
class Sampler {
 public:
  /// The first `opening` attempts are all in `cell`.
  Sampler(const Cell& cell, int64_t opening) : cell_(cell), opening_(opening) {}

  /// Nothing if this attempt gave no call that the run admits.
  std::optional<spec::Candidate> draw(const std::vector<Brood>& broods, Sampling sampling);

  /// A dtype that the backend turns out to lack is given up.
  void note(const Witness& witness);
  int64_t dtypes_left() { return std::ssize(cells_left()); }

 private:
  std::vector<const Cell*> cells_left();
  const Cell& any_cell();
  std::optional<generators::Drawn> fresh(const Cell& cell, int64_t most_elements, bool fills_data);
  std::optional<generators::Drawn> relative(const Cell& cell, const Witness& parent,
                                            const Case& smallest, int64_t most_elements);

  const Cell& cell_;
  int64_t opening_;
  Random random_{0};
  int64_t turn_ = 0;
  std::map<DType, int64_t> unsupported_in_a_row_;
};

}  // namespace opconform::engine
