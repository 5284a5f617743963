// Turns a call into a one-node ONNX model.
#pragma once

#include <onnx/onnx_pb.h>
#include <opconform/backend.h>

#include <string>
#include <vector>

#include "framework/onnx/op_table.hpp"

namespace opconform::onnx {

/// The ways to write one call as a model. None changes the result that is due.
struct ModelForm {
  int opset;
  /// Inputs declare their extents, not only their rank.
  bool static_dimensions = false;
  /// Every input but the first is a constant of the model.
  bool initializers = false;
  /// Omitted inputs at the end are named "" instead of being left off.
  bool empty_names = false;
};

struct Model {
  ::onnx::ModelProto proto;
  /// The tensors for the graph's inputs, in their order. They live as long as the call.
  std::vector<const oc_tensor*> feeds;
  /// Likewise for its initializers.
  std::vector<const oc_tensor*> constants;
};

/// Its name, dtype and rank, and with `static_dimensions` its extents.
void declare_tensor(::onnx::ValueInfoProto& value, const std::string& name, const oc_tensor& tensor,
                    bool static_dimensions);
void store_tensor(::onnx::TensorProto& proto, const std::string& name, const oc_tensor& tensor);

/// Reuses its memory from one call to the next.
class ModelBuilder {
 public:
  /// The result is valid until the next build(). Outputs are left untyped, so that the runtime
  /// infers them. Throws abi::Unsupported if the opset cannot express the call.
  const Model& build(const Op& op, const oc_call& call, const ModelForm& form);

 private:
  void connect_inputs(::onnx::NodeProto& node, const ModelForm& form);

  Model model_;
  std::vector<const oc_tensor*> inputs_;
};

}  // namespace opconform::onnx
