#pragma once

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <optional>

#include "framework/engine/interruption.hpp"
#include "framework/engine/worker_process.hpp"

namespace opconform::engine {

/// When a run is to stop early. All its jobs share one.
class Cutoff {
 public:
  Cutoff(std::optional<Seconds> budget, bool fail_fast) : budget_(budget), fail_fast_(fail_fast) {}

  void note_new_finding() { failed_ = fail_fast_; }
  bool reached() const {
    return failed_ || interruption() != 0 ||
           (budget_ && std::chrono::steady_clock::now() - started_ >= *budget_);
  }
  /// Once it is reached, other than by a signal.
  std::string reason() const {
    return failed_ ? "--fail-fast, at the first new finding"
                   : fmt::format("the time budget of {} s ran out", budget_->count());
  }

 private:
  std::optional<Seconds> budget_;
  bool fail_fast_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::atomic<bool> failed_ = false;
};

}  // namespace opconform::engine
