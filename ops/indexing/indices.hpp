// Tensors of indices. They are data, so they come in bulk and in every layout, and are repaired
// when the shrinker moves them to another shape.
#pragma once

#include "ops/movement/moving.hpp"

namespace opconform::ops {

/// How a tensor of indices is read: as tuples with one component for each of `extents`.
struct IndexPlan {
  Shape extents;
  /// Tuples that lie `inner` apart, in runs of `along`, address the same line of the data.
  int64_t along = max_elements;
  int64_t inner = 1;
  bool mostly_distinct = false;  ///< Within each such run.
  bool from_either_end = true;
};

/// Adds an input of indices that are in range, once repaired.
void draw_indices(Draw& draw, DType dtype, const Shape& shape, const IndexPlan& plan);

/// Brings component i of each tuple into [-extents[i], extents[i]), or [0, extents[i]).
void repair_indices(Input& indices, const Shape& extents, bool from_either_end = true);

/// Each index counted from the front; `rule` requires it to lie in [-extent, extent).
Integers read_indices(const Call& call, size_t slot, const Shape& extents, std::string_view rule);

/// For breaking a rule: writes `value` over the first component of the last tuple.
bool plant_index(Draw& draw, size_t slot, int64_t value, int64_t tuple_size = 1);

/// The attribute `axis` of a valid case, counted from the front. Repairs and breakers have no Call.
size_t axis_in(const Case& call, int64_t by_default);

/// Calls `change(tensor, i)` for each element of the last input, unless `--where values` has chosen
/// them.
void rework_data(Draw& draw, auto change) {
  if (draw.where("values") != nullptr) return;
  Input& input = *draw.call().inputs.back();
  for (int64_t i = 0; i < input.tensor.size(); ++i) change(input.tensor, i);
  repeat_along_broadcast_axes(input.tensor, input.layout);
}

}  // namespace opconform::ops
