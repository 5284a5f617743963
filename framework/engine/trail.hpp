#pragma once

#include <deque>

#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// The drawn cases that one worker has run, oldest first. Their numbers are enough to draw them
/// again, so keeping it costs a passing call next to nothing.
struct Trail {
  struct Stretch {
    const Block* block;
    int64_t first;
    int64_t count;
    bool passed;
  };

  void add(const Block& block, int64_t number, bool passed) {
    if (!stretches.empty()) {
      Stretch& last = stretches.back();
      if (last.block == &block && last.first + last.count == number && last.passed == passed) {
        ++last.count;
        return;
      }
    }
    constexpr size_t most_stretches = 1024;
    if (stretches.size() == most_stretches) stretches.pop_front();
    stretches.push_back({&block, number, 1, passed});
  }

  std::deque<Stretch> stretches;
};

/// A trail that ends in a new failure.
struct Lead {
  Kind kind;
  Conditions region;  ///< Of the finding that it counted toward, at the time.
  Trail trail;
};

}  // namespace opconform::engine
