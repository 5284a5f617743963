// A region's bound is where its failures grow too rare to be seen, which is not always where they
// end. Fresh calls seldom fall just past it, so they are led there.
#pragma once

#include "framework/spec/case_source.hpp"

namespace opconform::engine {

/// Of a survey's call, if no tensor of it may have more than `most_elements`.
inline int64_t most_work_for(int64_t most_elements) { return 8 * most_elements; }

/// Changes a failing call a choice at a time, toward one condition of its region, until it only
/// just misses that one and meets the rest. A walk that does not get there gives its last call;
/// one that takes no step gives nothing.
std::optional<generators::Drawn> walk_to_an_edge(const spec::CaseSource& source,
                                                 const Conditions& region,
                                                 generators::Choices choices, int64_t most_elements,
                                                 Random& random);

}  // namespace opconform::engine
