// Times are kept out of the report, which is the same from run to run.
#pragma once

#include <string>

#include "framework/core/dtype.hpp"

namespace opconform {

/// What one block of a cell's cases cost.
struct Timing {
  std::string backend;
  std::string op;
  DType dtype = DType::float32;
  int64_t cases = 0;
  int64_t elements = 0;
  double seconds = 0;          ///< On the clock.
  double judge_seconds = 0;    ///< Of CPU time, to draw, judge and shrink.
  double backend_seconds = 0;  ///< On the clock, inside calls that returned.
};

}  // namespace opconform
