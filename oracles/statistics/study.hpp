// Judges a random op's output in two stages. Every test screens the output, and the most
// suspicious one is then repeated on fresh seeds. The verdict rests on those further calls alone,
// so the screen can try anything without adding to the false alarms.
#pragma once

#include <functional>

#include "oracles/statistics/law.hpp"

namespace opconform::oracles::statistics {

/// The most often that one case fails a good generator: 1e-6 for a run of a billion cases.
inline constexpr double false_alarms_per_case = 1e-15;

/// Seeds run from 1 to this; ONNX holds them in a float.
inline constexpr int64_t largest_seed = 1 << 24;

/// Nothing for a call that leaves the seed to the library.
using Seed = std::optional<int64_t>;

struct Study {
  std::optional<std::string> fault;  ///< The test that failed, with its figures.
  /// Of the calls that showed the fault; otherwise of the output, if that is large.
  std::optional<Histogram> histogram;
};

/// `output` came from `seed`, and `run` makes the same call with another. Which calls are made
/// depends only on the seed and on what they return.
Study study(const Law& law, const Tensor& output, Seed seed,
            const std::function<Tensor(Seed)>& run);

}  // namespace opconform::oracles::statistics
