#include "framework/onnx/node_test_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "framework/onnx/newest_form.hpp"
#include "framework/onnx/tensor_reader.hpp"

namespace opconform::onnx {
namespace {

namespace fs = std::filesystem;
using ::onnx::AttributeProto;
using NamedTensors = std::map<std::string, StoredTensor>;

constexpr const char* model_file = "model.onnx";

template <class Message>
Message parse(const fs::path& path) {
  const std::string name = path.filename();
  if (!fs::is_regular_file(path)) throw Unreadable(name + " is missing");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Unreadable(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
  Message message;
  if (!message.ParseFromIstream(&file))
    throw Unreadable(fmt::format("{} is not a valid {}", name, message.GetTypeName()));
  return message;
}

bool is_default_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

std::string full_name(const ::onnx::NodeProto& node) {
  return is_default_domain(node.domain()) ? node.op_type() : node.domain() + "." + node.op_type();
}

void check_form(const ::onnx::GraphProto& graph) {
  if (graph.node_size() != 1) {
    throw Unreadable(fmt::format("the model has {} nodes; only a model of one can be replayed",
                                 graph.node_size()));
  }
  if (!is_default_domain(graph.node(0).domain()))
    throw Unreadable(full_name(graph.node(0)) + " is not in ONNX's default domain");
  for (const auto* values : {&graph.input(), &graph.output()}) {
    for (const ::onnx::ValueInfoProto& value : *values) {
      if (value.has_type() && !value.type().has_tensor_type())
        throw Unreadable(fmt::format("'{}' is not a tensor", value.name()));
    }
  }
}

int default_opset(const ::onnx::ModelProto& model) {
  for (const ::onnx::OperatorSetIdProto& opset : model.opset_import()) {
    if (is_default_domain(opset.domain()) && opset.version() > 0 &&
        std::in_range<int>(opset.version()))
      return static_cast<int>(opset.version());
  }
  throw Unreadable("the model imports no opset of the default domain");
}

bool has_static_dimensions(const ::onnx::ValueInfoProto& input) {
  const ::onnx::TypeProto::Tensor& type = input.type().tensor_type();
  return type.has_shape() &&
         std::ranges::all_of(type.shape().dim(),
                             &::onnx::TensorShapeProto::Dimension::has_dim_value);
}

StoredValue read_value(const AttributeProto& attribute) {
  switch (attribute.type()) {
    case AttributeProto::INT:
      return attribute.i();
    case AttributeProto::FLOAT:
      return double{attribute.f()};
    case AttributeProto::STRING:
      return attribute.s();
    case AttributeProto::INTS:
      return std::vector<int64_t>(attribute.ints().begin(), attribute.ints().end());
    case AttributeProto::FLOATS:
      return std::vector<double>(attribute.floats().begin(), attribute.floats().end());
    default:
      throw Unreadable(fmt::format("the attribute '{}' is of type {}, which is not supported",
                                   attribute.name(),
                                   AttributeProto::AttributeType_Name(attribute.type())));
  }
}

/// The files are numbered by the graph's inputs that have no initializer.
NamedTensors read_inputs(const ::onnx::GraphProto& graph, const fs::path& data_set) {
  NamedTensors tensors;
  for (const ::onnx::TensorProto& initializer : graph.initializer())
    tensors[initializer.name()] = read_tensor(initializer);
  int number = 0;
  for (const ::onnx::ValueInfoProto& input : graph.input()) {
    if (tensors.contains(input.name())) continue;
    const fs::path file = data_set / fmt::format("input_{}.pb", number++);
    tensors[input.name()] = read_tensor(parse<::onnx::TensorProto>(file));
  }
  return tensors;
}

std::optional<StoredTensor> read_output(const ::onnx::GraphProto& graph, const std::string& name,
                                        const fs::path& data_set) {
  const auto declared = std::ranges::find(graph.output(), name, &::onnx::ValueInfoProto::name);
  if (declared == graph.output().end()) return std::nullopt;
  const fs::path file = data_set / fmt::format("output_{}.pb", declared - graph.output().begin());
  if (!fs::exists(file)) return std::nullopt;
  return read_tensor(parse<::onnx::TensorProto>(file));
}

/// An omitted output before the last is asked for too, or the later ones would be taken for it.
std::vector<std::string> output_names(const ::onnx::NodeProto& node) {
  std::vector<std::string> names(node.output().begin(), node.output().end());
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (names.empty()) throw Unreadable("the node has no output");
  return names;
}

StoredCall read_call(const ::onnx::ModelProto& model, const fs::path& data_set) {
  const ::onnx::GraphProto& graph = model.graph();
  const ::onnx::NodeProto& node = graph.node(0);
  StoredCall call{.op = node.op_type(),
                  .opset = default_opset(model),
                  .has_initializers = graph.initializer_size() > 0,
                  .static_dimensions = std::ranges::all_of(graph.input(), has_static_dimensions)};
  const NamedTensors tensors = read_inputs(graph, data_set);
  for (const std::string& name : node.input()) {
    std::optional<StoredTensor>& input = call.inputs.emplace_back();
    if (name.empty()) continue;
    const auto found = tensors.find(name);
    if (found == tensors.end())
      throw Unreadable(fmt::format("nothing gives the node its input '{}'", name));
    input = found->second;
  }
  for (const AttributeProto& attribute : node.attribute()) {
    if (attribute.type() == AttributeProto::TENSOR) {
      call.inputs.emplace_back(read_tensor(attribute.t()));
    } else {
      call.attributes[attribute.name()] = read_value(attribute);
    }
  }
  for (const std::string& name : output_names(node))
    call.outputs.push_back(read_output(graph, name, data_set));
  raise_to_newest_form(call);
  return call;
}

}  // namespace

bool is_node_test(const fs::path& folder) { return fs::exists(folder / model_file); }

std::vector<std::string> ops_of_test(const fs::path& folder) {
  const auto model = parse<::onnx::ModelProto>(folder / model_file);
  std::vector<std::string> names;
  std::ranges::transform(model.graph().node(), std::back_inserter(names), full_name);
  return names;
}

std::vector<DataSet> read_node_test(const fs::path& folder) {
  const auto model = parse<::onnx::ModelProto>(folder / model_file);
  check_form(model.graph());
  std::vector<DataSet> sets;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory() && entry.path().filename().string().starts_with("test_data_set_"))
      sets.push_back({entry.path(), read_call(model, entry.path())});
  }
  if (sets.empty()) throw Unreadable("there is no test_data_set_N folder beside model.onnx");
  std::ranges::sort(sets, {}, &DataSet::folder);
  return sets;
}

}  // namespace opconform::onnx
