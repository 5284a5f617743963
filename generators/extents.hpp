// Random ranks and extents, leaning on the edges where kernels change their path.
#pragma once

#include "framework/core/shape.hpp"
#include "generators/chooser.hpp"
#include "generators/schedule.hpp"

namespace opconform::generators {

/// The axes that a case needs, which one or several tensors share.
struct AxesRequest {
  int count = 0;
  int64_t least_extent = 0;
  /// For each tensor, a bit for each axis that it has; empty for one tensor that has them all.
  std::vector<uint32_t> tensors;
  int favoured = -1;  ///< The axis that is most often the long one.
};

int sample_rank(Chooser& chooser, Turn turn, int low, int high);

/// Honours `--where` on `extent` and `elements`.
Shape sample_extents(Chooser& chooser, Turn turn, const AxesRequest& request);

/// "8x128", or "scalar". Throws InputError.
Shape parse_shape(std::string_view text);

}  // namespace opconform::generators
