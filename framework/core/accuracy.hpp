#pragma once

#include <cstdint>

namespace opconform {

struct Accuracy {
  double worst_ulps = 0;
  double worst_share = 0;  ///< Of the error allowed; above 1 is a failure.
  int64_t judged_elements = 0;
  int64_t unjudged_elements = 0;  ///< The standard accepts anything for these.

  Accuracy& operator+=(const Accuracy& other);
  double unjudged_share() const;
};

}  // namespace opconform
