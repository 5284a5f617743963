// Eigen's Array and Matrix views of a Dense. They compile many times faster than Tensor's.
#pragma once

#include <Eigen/Core>

#include "dense.hpp"

namespace opconform::eigen {

template <class T>
auto as_array(const Dense& tensor) {
  return Eigen::ArrayX<T>::Map(static_cast<T*>(tensor.data()), tensor.elements());
}

/// Number `index` of the matrices that lie one after another in `stack`.
template <class T>
auto as_matrix(const Dense& stack, int64_t rows, int64_t columns, int64_t index = 0) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Matrix::Map(static_cast<T*>(stack.data()) + index * rows * columns, rows, columns);
}

}  // namespace opconform::eigen
