#pragma once

#include <ctime>

namespace opconform::engine {

/// Runs from when it is made. Read it in the thread that made it.
class Stopwatch {
 public:
  double seconds() const { return read(CLOCK_MONOTONIC) - started_; }
  double cpu_seconds() const { return read(CLOCK_THREAD_CPUTIME_ID) - cpu_started_; }

 private:
  static double read(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  double started_ = read(CLOCK_MONOTONIC);
  double cpu_started_ = read(CLOCK_THREAD_CPUTIME_ID);
};

}  // namespace opconform::engine
