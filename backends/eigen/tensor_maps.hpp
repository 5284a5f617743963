// Eigen's views of a Dense.
#pragma once

#include <unsupported/Eigen/CXX11/Tensor>

#include "dense.hpp"

namespace opconform::eigen {

template <class T, int Rank>
using TensorMap = Eigen::TensorMap<Eigen::Tensor<T, Rank, Eigen::RowMajor>>;

/// A Tensor's vector loop starts at element 0. An Array's starts at the first aligned address,
/// which would make a case depend on where its output happens to lie.
template <class T>
TensorMap<T, 1> flat(const Dense& tensor) {
  return {static_cast<T*>(tensor.data()), tensor.elements()};
}

template <class T>
TensorMap<T, 3> folded(const Dense& tensor, size_t axis) {
  const Fold fold = tensor.around(axis);
  return {static_cast<T*>(tensor.data()), fold.outer, fold.extent, fold.inner};
}

}  // namespace opconform::eigen
