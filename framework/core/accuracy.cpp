#include "framework/core/accuracy.hpp"

#include <algorithm>

namespace opconform {

Accuracy& Accuracy::operator+=(const Accuracy& other) {
  worst_ulps = std::max(worst_ulps, other.worst_ulps);
  worst_share = std::max(worst_share, other.worst_share);
  judged_elements += other.judged_elements;
  unjudged_elements += other.unjudged_elements;
  return *this;
}

double Accuracy::unjudged_share() const {
  const int64_t all = judged_elements + unjudged_elements;
  return all == 0 ? 0 : static_cast<double>(unjudged_elements) / static_cast<double>(all);
}

}  // namespace opconform
