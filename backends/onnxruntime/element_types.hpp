// The C API numbers uint2, int2 and float8_e8m0fnu in another order than ONNX does.
#pragma once

#include <onnxruntime_cxx_api.h>
#include <opconform/backend.h>

namespace opconform::onnxruntime {

oc_dtype dtype_reported_as(ONNXTensorElementDataType type);

/// What to ask for to get a tensor of this dtype. Throws abi::Unsupported if the runtime has none.
ONNXTensorElementDataType type_to_create(oc_dtype dtype);

}  // namespace opconform::onnxruntime
