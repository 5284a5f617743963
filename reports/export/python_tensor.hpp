// Tensors as NumPy reads them.
#pragma once

#include <string>

#include "framework/core/tensor.hpp"

namespace opconform::reports {

/// "np.float32", "ml_dtypes.bfloat16".
std::string python_dtype(DType dtype);
/// "(3,)".
std::string python_tuple(const Shape& numbers);
/// A literal that `dtype` rounds to `value`.
std::string python_number(Number value, DType dtype);
/// An expression that gives every bit of the tensor.
std::string python_array(const Tensor& tensor);

/// Whether NumPy has it without ml_dtypes.
bool numpy_has(DType dtype);
/// The bytes of a .npy file. A dtype that NumPy lacks is stored as unsigned integers of its bits.
std::string npy_file(const Tensor& tensor);

}  // namespace opconform::reports
