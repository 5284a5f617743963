// Row-major tensors of run-time dtype and rank, passed between Eigen's kernels.
#pragma once

#include <cstddef>
#include <memory>
#include <opconform/backend.hpp>
#include <vector>

namespace opconform::eigen {

using Shape = std::vector<int64_t>;

/// A tensor seen around one axis. Eigen's ranks are fixed at compile time, and at rank 3 one
/// instantiation serves every axis of every rank.
struct Fold {
  int64_t outer;
  int64_t extent;
  int64_t inner;
};

class Dense {
 public:
  explicit Dense(const oc_tensor& input);
  /// Lies in `memory`, or in memory of its own if that is null. The last kernel of an op is given
  /// the worker's output, so that the guards around it see what Eigen does.
  Dense(oc_dtype dtype, Shape shape, void* memory = nullptr);

  oc_dtype dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  void* data() const { return data_; }
  int64_t elements() const;
  Fold around(size_t axis) const;
  Dense reshaped(Shape shape) const;
  /// An unwritten tensor like this one, but for the extent of one axis.
  Dense resized(size_t axis, int64_t extent, void* memory) const;

 private:
  oc_dtype dtype_;
  Shape shape_;
  std::shared_ptr<std::byte[]> storage_;
  void* data_;
};

/// An output, with the dtype and shape that the judge expects.
Dense expected_output(const abi::Call& call, int index = 0);

/// Counts a negative axis from the end.
size_t axis_index(int64_t axis, size_t rank);

}  // namespace opconform::eigen
