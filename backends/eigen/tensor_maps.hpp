// Eigen's views of a Dense.
#pragma once

#include <unsupported/Eigen/CXX11/Tensor>

#include "dense.hpp"

namespace opconform::eigen {

template <class T, int Rank>
using TensorMap = Eigen::TensorMap<Eigen::Tensor<T, Rank, Eigen::RowMajor>>;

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
