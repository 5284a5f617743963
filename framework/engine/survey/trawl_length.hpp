#pragma once

#include <algorithm>
#include <cstdint>

namespace opconform::engine {

/// In rounds.
struct TrawlLength {
  int64_t quiet;  ///< With nothing new, after which the trawl ends.
  int64_t most;
};

/// `one_run` is the rounds that a run of the op amounts to, and `last_news` the last that gave a
/// specimen. `wrong_results` counts the specimens of wrong values and shapes.
inline TrawlLength trawl_length(int64_t one_run, int64_t last_news, int64_t wrong_results,
                                bool starts_quickly) {
  constexpr int64_t patience = 8;
  const int64_t most_quiet = (starts_quickly ? 8 : 2) * one_run;
  const int64_t quiet = std::clamp(patience * last_news, one_run, most_quiet);
  // A refusal is known by its words and a crash by a few features, but the region of a wrong result
  // that took many cases to draw is likely to have more corners.
  constexpr int64_t most_for_corners = 128;
  const int64_t for_corners =
      starts_quickly ? std::min(2 * (wrong_results - 1) * one_run, most_for_corners) : 0;
  return {std::max(quiet, for_corners), 2 * std::max(most_quiet, for_corners)};
}

}  // namespace opconform::engine
