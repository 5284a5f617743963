#include "framework/worker/process_state.hpp"

#include <pthread.h>

#include <cfenv>

namespace opconform::worker {

int rounding_mode() {
  const volatile float one = 1;
  const volatile float tiny = 0x1p-30F;
  if (one + tiny > one) return FE_UPWARD;
  if (one - tiny == one) return FE_TONEAREST;
  const volatile float minus_one = -1;
  return minus_one - tiny < minus_one ? FE_DOWNWARD : FE_TOWARDZERO;
}

uint64_t fork_depth() {
  static uint64_t depth = 0;
  [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++depth; });
  return depth;
}

}  // namespace opconform::worker
