// Tensors as kernel arguments.
#pragma once

#include <opconform/backend.hpp>
#include <vector>

#include "kernels.hpp"

namespace opconform::device {

using i64 = int64_t;
using u64 = uint64_t;
#include "kernels/functions.h"
#include "kernels/layout.h"

using Shape = std::vector<int64_t>;

int64_t product(abi::Extents extents);

/// The work-groups that hold one work-item for each of `items`.
int64_t groups_for(int64_t items);

Shape broadcast_shape(abi::Extents a, abi::Extents b);

/// Adds an innermost axis.
void append_axis(View& view, int64_t extent, int64_t stride);

/// Walks `shape` in row-major order through axes that broadcast to it.
View broadcast_view(abi::Extents extents, abi::Extents strides, abi::Extents shape);
View broadcast_view(const oc_tensor& tensor, abi::Extents shape);
/// Refuses a tensor that does not broadcast to `shape` itself.
View stretched_view(const oc_tensor& tensor, abi::Extents shape);
View view_of(const oc_tensor& tensor);

/// A null pointer for an input that is omitted.
inline Argument input_or_null(const oc_tensor* tensor) {
  return tensor != nullptr ? input(*tensor) : Argument(Argument::Use::read, {});
}

/// A null pointer for an output that is not asked for.
inline Argument output_or_null(const abi::Call& call, oc_dtype dtype, abi::Extents shape,
                               int index) {
  return index < call.raw().expected_count ? output(call, dtype, shape, index)
                                           : Argument(Argument::Use::written, {});
}

}  // namespace opconform::device
