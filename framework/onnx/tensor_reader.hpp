#pragma once

#include <onnx/onnx_pb.h>

#include "framework/onnx/stored_call.hpp"

namespace opconform::onnx {

/// From raw or typed data. Throws Unreadable.
StoredTensor read_tensor(const ::onnx::TensorProto& proto);

}  // namespace opconform::onnx
