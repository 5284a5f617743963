// From a failing case to a finding.
#pragma once

#include "framework/engine/explain/prober.hpp"

namespace opconform::engine {

/// A case that failed, as it was drawn.
struct Witness {
  spec::Candidate candidate;
  Verdict verdict;
};

/// As `cover`, but a failure that goes away with plain data does not belong to a finding that
/// stays, nor one that stays to a finding that goes away.
std::optional<size_t> attribute(const Regions& regions, const spec::Call& call,
                                const spec::Assessment& assessment, const Verdict& verdict,
                                Examiner& examiner);

/// A finding for a case as it stands.
Finding make_finding(const Cell& cell, Case call, Failure failure);

/// For a witness that a signal kept from being shrunk.
Finding unshrunk_finding(const Cell& cell, const Witness& witness);

/// False for a draw of a random op that failed by luck, and might well pass on replay.
bool fails_reliably(const Cell& cell, Examiner& examiner, const Witness& witness);

/// Shrinks a new failure, keeping it out of the cell's known regions and out of `found`, so that it
/// cannot turn into a fault that is already reported. Then explains it.
Finding minimize_new(const Cell& cell, Examiner& examiner, const Witness& witness,
                     const Regions& found, const ProbeListener& listener = {});

/// Shrinks a failure within the regions of one known rule.
Finding minimize_known(const Cell& cell, Examiner& examiner, const Witness& witness, size_t rule);

}  // namespace opconform::engine
