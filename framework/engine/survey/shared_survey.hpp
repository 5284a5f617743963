#pragma once

#include <atomic>

#include "framework/core/finding.hpp"

namespace opconform::engine {

/// The survey of one op of one backend. The first block that needs it makes it for all.
class SharedSurvey {
 public:
  /// Null while another job is still at it.
  const std::vector<Finding>* findings(auto make) {
    if (State state = State::not_begun; !state_.compare_exchange_strong(state, State::under_way))
      return state == State::done ? &findings_ : nullptr;
    findings_ = make();
    state_ = State::done;
    return &findings_;
  }

  bool is_under_way() const { return state_ == State::under_way; }

 private:
  enum class State : uint8_t { not_begun, under_way, done };

  std::atomic<State> state_ = State::not_begun;
  std::vector<Finding> findings_;
};

}  // namespace opconform::engine
