#pragma once

#include <mutex>

#include "framework/engine/regions.hpp"

namespace opconform::engine {

/// Where one op of one backend has been seen to hang for the whole timeout, in any dtype. Blocks
/// share it only to save waiting: it cannot add a finding.
class HangRecord {
 public:
  void add(Region region) {
    const std::scoped_lock lock(mutex_);
    regions_.push_back(std::move(region));
  }

  bool explains(const spec::Call& call, const spec::Assessment& assessment) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(
        regions_, [&](const Region& region) { return contains(region, call, assessment); });
  }

 private:
  mutable std::mutex mutex_;
  Regions regions_;
};

}  // namespace opconform::engine
