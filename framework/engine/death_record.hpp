#pragma once

#include <mutex>
#include <unordered_map>

#include "framework/engine/regions.hpp"

namespace opconform::engine {

/// Where one op of one backend has been seen to hang or to end its worker, in any dtype. Blocks
/// share it only to save waiting: it cannot add a finding.
class DeathRecord {
 public:
  /// A call there has used up the whole timeout.
  void add_hang(Region region) {
    const std::scoped_lock lock(mutex_);
    hangs_.push_back(std::move(region));
  }

  bool explains_hang(const spec::Call& call, const spec::Assessment& assessment) const {
    const std::scoped_lock lock(mutex_);
    return any_contains(hangs_, call, assessment);
  }

  /// The verdict of `examine()`, unless this very call has already ended a worker.
  Verdict recall_or(const Case& call, auto examine) { return recall(verdicts_, call, examine); }

  /// Likewise for a hang, where `examine` gives the call the whole timeout.
  Verdict recall_whole_or(const Case& call, auto examine) {
    return recall(patient_verdicts_, call, examine);
  }

  /// How every call of the op ends its worker, if it does. `test()` is asked once.
  std::optional<Kind> common_death_or(auto test) {
    const std::scoped_lock lock(testing_);
    if (!is_tested_) common_death_ = test();
    is_tested_ = true;
    return common_death_;
  }

 private:
  using Verdicts = std::unordered_map<uint64_t, Verdict>;

  Verdict recall(Verdicts& verdicts, const Case& call, auto examine) {
    const uint64_t key = fingerprint(call);
    if (const std::scoped_lock lock(mutex_); verdicts.contains(key)) return verdicts.at(key);
    Verdict verdict = examine();
    if (const std::scoped_lock lock(mutex_); verdict.ended_worker) verdicts.emplace(key, verdict);
    return verdict;
  }

  std::mutex testing_;
  bool is_tested_ = false;
  std::optional<Kind> common_death_;
  mutable std::mutex mutex_;
  Regions hangs_;
  Verdicts verdicts_;
  Verdicts patient_verdicts_;
};

}  // namespace opconform::engine
