// Conditions as people read them.
#pragma once

#include "framework/core/condition.hpp"

namespace opconform {

/// A feature's name may end in a modulus: `k%8` is the remainder of `k`, from 0 to 7.
struct FeatureName {
  /// Throws InputError for a modulus that is no whole number from 2.
  static FeatureName parse(std::string_view feature);

  std::string_view base;
  int64_t modulus = 0;  ///< 0 for none.
};

/// "opset <= 18", "k % 8 != 0", "mode = wrap", "contains NaN".
std::string condition_text(const Condition& condition);

/// All of them, joined by "and"; empty if there are none.
std::string region_text(const Conditions& region);

}  // namespace opconform
