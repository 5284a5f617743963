// What a kernel may change about the whole process. Each takes nanoseconds to read.
#pragma once

#include <cstdint>

namespace opconform::worker {

/// As FE_TONEAREST and the like. It is told from sums, since fegetround() does not see a change
/// that was made to the SSE unit alone.
int rounding_mode();

/// How many forks lie between this process and the one that first asked.
uint64_t fork_depth();

}  // namespace opconform::worker
