// From a failing case to a finding.
#pragma once

#include "framework/engine/examiner.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// A case that failed, as it was drawn.
struct Witness {
  spec::Candidate candidate;
  Verdict verdict;
};

/// As `cover`, but a failure that goes away with plain data does not belong to a finding that
/// stays.
std::optional<size_t> attribute(Regions regions, const spec::Call& call,
                                const spec::Assessment& assessment, const Verdict& verdict,
                                Examiner& examiner);

/// A finding for a case as it stands.
Finding make_finding(const Cell& cell, Case call, Failure failure);

/// False for a draw of a random op that failed by luck, and might well pass on replay.
bool fails_reliably(const Cell& cell, Examiner& examiner, const Witness& witness);

/// Shrinks a new failure, keeping it out of the cell's known regions and out of `found`, so that it
/// cannot turn into a fault that is already reported. Then outlines it.
Finding minimize_new(const Cell& cell, Examiner& examiner, const Witness& witness,
                     const Regions& found);

/// Shrinks a failure within one of the cell's known regions.
Finding minimize_known(const Cell& cell, Examiner& examiner, const Witness& witness,
                       const Region& region);

}  // namespace opconform::engine
