#pragma once

#include "oracles/acceptable.hpp"

namespace opconform::ops {

/// The span of the results that the permitted ways of computing a value give.
struct Hull {
  /// The first result is the ideal one.
  explicit Hull(double result)
      : ideal(result), low(result), high(result), nan(std::isnan(result)) {}

  void add(double result) {
    if (std::isnan(result)) {
      nan = true;
    } else if (std::isnan(low)) {
      low = high = result;
    } else {
      low = std::min(low, result);
      high = std::max(high, result);
    }
  }

  /// For results that lie on the output's grid. A zero may have either sign.
  oracles::Acceptable acceptable() const {
    const double radius = low < high ? std::fmax(ideal - low, high - ideal) : 0;
    return {.ideal = ideal, .low = low, .high = high, .radius = radius, .nan = nan};
  }

  double ideal;
  double low;
  double high;
  bool nan;
};

}  // namespace opconform::ops
