// What the random ops share: the seed, and the way to the statistical tests.
#pragma once

#include "ops/vocabulary.hpp"
#include "oracles/statistics/law.hpp"

namespace opconform::ops {

namespace statistics = oracles::statistics;
using spec::Sample;

/// Gives a spec its `seed` attribute and what follows from that. Call it once `draw`, `verdict` and
/// `attributes` are set.
void make_random(OpSpec& spec);

/// Tests one of the outputs against its law.
std::optional<Failure> test_law(Sample& sample, const statistics::Law& law, size_t output = 0);

/// For `simulate`: the same stream for equal seeds, and a new one each time for none.
Random stream_for(const Call& call);

/// Sets a real attribute to a value that the cell's dtype and ONNX's float both hold, or omits it
/// if `wanted` is its default. Returns what is in force.
double draw_real_attribute(Draw& draw, const char* name, double by_default, double wanted);

/// Large cases are few and have the most power, so their parameters must not waste it.
inline bool is_large(const Draw& draw) { return draw.turn().scale != generators::Scale::ordinary; }

/// Gives the last input new values, unless `--where values` has chosen them.
void refill_data(Draw& draw, const std::function<double()>& value);

}  // namespace opconform::ops
