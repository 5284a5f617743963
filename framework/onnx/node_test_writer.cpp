#include "framework/onnx/node_test_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "framework/onnx/model_builder.hpp"

namespace opconform::onnx {
namespace {

constexpr int opset_of_every_dtype = 25;

oc_tensor view_of(const StoredTensor& tensor) {
  return {.struct_size = sizeof(oc_tensor),
          .dtype = tensor.dtype,
          .rank = static_cast<int32_t>(tensor.shape.size()),
          .shape = tensor.shape.data(),
          .elements =
              std::reduce(tensor.shape.begin(), tensor.shape.end(), int64_t{1}, std::multiplies()),
          .data = tensor.bytes.data()};
}

oc_attribute view_of(const std::string& name, const StoredValue& value) {
  oc_attribute view{.struct_size = sizeof(oc_attribute),
                    .name = name.c_str(),
                    .kind = static_cast<oc_attribute_kind>(value.index()),
                    .count = 1,
                    .ints = std::get_if<int64_t>(&value),
                    .floats = std::get_if<double>(&value)};
  if (const auto* text = std::get_if<std::string>(&value)) view.text = text->c_str();
  if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) {
    view.ints = list->data();
    view.count = std::ssize(*list);
  }
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    view.floats = list->data();
    view.count = std::ssize(*list);
  }
  return view;
}

/// A stored call as the model builder takes it. It must not outlive that call.
class CallView {
 public:
  explicit CallView(const StoredCall& call) {
    for (const auto& input : call.inputs) inputs_.push_back(add(input));
    for (const auto& output : call.outputs) outputs_.push_back(add(output));
    for (const auto& [name, value] : call.attributes)
      attributes_.push_back(&attribute_values_.emplace_back(view_of(name, value)));
  }

  oc_call raw() const {
    return {.struct_size = sizeof(oc_call),
            .input_count = static_cast<int32_t>(inputs_.size()),
            .inputs = inputs_.data(),
            .attribute_count = static_cast<int32_t>(attributes_.size()),
            .attributes = attributes_.data(),
            .expected_count = static_cast<int32_t>(outputs_.size()),
            .expected = outputs_.data()};
  }

 private:
  const oc_tensor* add(const std::optional<StoredTensor>& tensor) {
    return tensor ? &tensors_.emplace_back(view_of(*tensor)) : nullptr;
  }

  std::deque<oc_tensor> tensors_;
  std::deque<oc_attribute> attribute_values_;
  std::vector<const oc_tensor*> inputs_;
  std::vector<const oc_tensor*> outputs_;
  std::vector<const oc_attribute*> attributes_;
};

std::string tensor_file(const std::string& name, const oc_tensor& tensor) {
  ::onnx::TensorProto proto;
  store_tensor(proto, name, tensor);
  return proto.SerializeAsString();
}

}  // namespace

std::map<std::string, std::string> node_test_files(const StoredCall& call, bool empty_names) {
  const auto op = std::ranges::find(ops(), call.op, &Op::type);
  if (op == ops().end()) throw std::runtime_error("ONNX has no op " + call.op);
  const int opset = call.opset != 0 ? call.opset : std::max(op->since, opset_of_every_dtype);
  if (opset < op->since)
    throw std::runtime_error(fmt::format("{} needs opset {} or later", call.op, op->since));

  const CallView view(call);
  const oc_call raw = view.raw();
  ModelBuilder builder;
  Model model =
      builder.build(*op, raw, {opset, call.static_dimensions, call.has_initializers, empty_names});
  ::onnx::GraphProto& graph = *model.proto.mutable_graph();
  std::map<std::string, std::string> files;
  for (int i = 0; i < graph.input_size(); ++i) {
    files[fmt::format("test_data_set_0/input_{}.pb", i)] =
        tensor_file(graph.input(i).name(), *model.feeds[static_cast<size_t>(i)]);
  }
  for (int i = 0; i < raw.expected_count; ++i) {
    if (raw.expected[i] == nullptr) continue;
    const std::string name = graph.output(i).name();
    declare_tensor(*graph.mutable_output(i), name, *raw.expected[i], call.static_dimensions);
    files[fmt::format("test_data_set_0/output_{}.pb", i)] = tensor_file(name, *raw.expected[i]);
  }
  files["model.onnx"] = model.proto.SerializeAsString();
  return files;
}

}  // namespace opconform::onnx
