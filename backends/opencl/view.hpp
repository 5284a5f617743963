// Tensors as kernel arguments.
#pragma once

#include <opconform/backend.hpp>
#include <vector>

#include "device.hpp"

namespace opconform::opencl {

using i64 = int64_t;
using u64 = uint64_t;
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
View view_of(const oc_tensor& tensor);

/// The memory from the first element of a tensor to its last.
Argument input_memory(const oc_tensor& tensor);

Argument output_memory(const abi::Call& call, oc_dtype dtype, abi::Extents shape, int index = 0);

}  // namespace opconform::opencl
