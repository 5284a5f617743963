// Data for a case whose shapes have changed, such that the offending values survive.
#pragma once

#include "framework/core/case.hpp"

namespace opconform::generators {

enum class Transplant : uint8_t {
  crop_start,  ///< Each value keeps its distance from the start of every axis.
  crop_end,    ///< Or from the end.
  pack_start,  ///< The few values that are not 0 or 1 go first, in order.
  pack_end,
  repeat,  ///< Or they fill the whole tensor.
  plain,   ///< Small distinct integers, whatever was there before.
};

/// Fills the data inputs of `target` from those of `source`. False if this way does not apply.
bool transplant(Case& target, const Case& source, Transplant way);

}  // namespace opconform::generators
