#include "backends/onnxruntime/script.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "backends/onnxruntime/provider.hpp"
#include "framework/onnx/packing.hpp"

namespace opconform::onnxruntime {
namespace {

using ::onnx::AttributeProto;
using Texts = std::vector<std::string>;

template <class Items, class Spell>
std::string list_of(const Items& items, Spell spell) {
  Texts texts;
  for (const auto& item : items) texts.push_back(spell(item));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string text_literal(const std::string& text) { return fmt::format("{:?}", text); }

std::string real_literal(double value) {
  if (std::isnan(value)) return "np.nan";
  if (std::isinf(value)) return value < 0 ? "-np.inf" : "np.inf";
  const std::string text = fmt::to_string(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string type_name(int dtype) {
  // The ONNX library that we link has no names for the later dtypes.
  if (dtype <= OC_BFLOAT16) return "TensorProto." + ::onnx::TensorProto::DataType_Name(dtype);
  return fmt::format("helper.np_dtype_to_tensor_dtype(np.dtype(ml_dtypes.{}))",
                     oc_describe_dtype(dtype).name);
}

std::string value_literal(const AttributeProto& attribute) {
  switch (attribute.type()) {
    case AttributeProto::INT:
      return fmt::to_string(attribute.i());
    case AttributeProto::FLOAT:
      return real_literal(attribute.f());
    case AttributeProto::STRING:
      return text_literal(attribute.s());
    case AttributeProto::INTS:
      return fmt::format("[{}]", fmt::join(attribute.ints(), ", "));
    case AttributeProto::FLOATS:
      return list_of(attribute.floats(), real_literal);
    case AttributeProto::STRINGS:
      return list_of(attribute.strings(), text_literal);
    default:
      const std::string bytes = attribute.t().SerializeAsString();
      return fmt::format("TensorProto.FromString(bytes.fromhex(\"{:02x}\"))",
                         fmt::join(std::vector<uint8_t>(bytes.begin(), bytes.end()), ""));
  }
}

std::string node_lines(const ::onnx::NodeProto& node) {
  std::string keywords;
  std::string appended;
  for (const AttributeProto& attribute : node.attribute()) {
    const std::string value = value_literal(attribute);
    if (value != "[]") {
      keywords += fmt::format(", {}={}", attribute.name(), value);
      continue;
    }
    // make_node cannot tell the type of an empty list.
    appended += fmt::format("    node.attribute.add(name={:?}, type=onnx.AttributeProto.{})\n",
                            attribute.name(), AttributeProto::AttributeType_Name(attribute.type()));
  }
  return fmt::format("    node = helper.make_node({:?}, {}, {}{})\n{}", node.op_type(),
                     list_of(node.input(), text_literal), list_of(node.output(), text_literal),
                     keywords, appended);
}

/// An older opset may have moved an input into an attribute, and so the later ones forward.
std::string variable_of(const oc_tensor* tensor, const oc_call& call) {
  return fmt::format("x{}",
                     std::find(call.inputs, call.inputs + call.input_count, tensor) - call.inputs);
}

std::string declared_input(const ::onnx::ValueInfoProto& input) {
  const auto& type = input.type().tensor_type();
  const auto extent = [](const auto& axis) {
    return axis.has_dim_value() ? fmt::to_string(axis.dim_value()) : "None";
  };
  return fmt::format("helper.make_tensor_value_info({:?}, {}, {})", input.name(),
                     type_name(type.elem_type()), list_of(type.shape().dim(), extent));
}

std::string model_lines(const onnx::Model& model, const oc_call& call) {
  const ::onnx::GraphProto& graph = model.proto.graph();
  std::string text = node_lines(graph.node(0));
  text += fmt::format("    graph = helper.make_graph([node], {:?}, [], [])\n", graph.name());
  for (const auto& input : graph.input())
    text += fmt::format("    graph.input.append({})\n", declared_input(input));
  for (size_t i = 0; const auto& constant : graph.initializer()) {
    text += fmt::format("    graph.initializer.append(numpy_helper.from_array({}, {:?}))\n",
                        variable_of(model.constants[i++], call), constant.name());
  }
  for (const auto& output : graph.output())
    text += fmt::format("    graph.output.add(name={:?})\n", output.name());
  return text + fmt::format(
                    "    model = helper.make_model(graph, ir_version={}, "
                    "opset_imports=[helper.make_opsetid(\"\", {})])\n",
                    model.proto.ir_version(), model.proto.opset_import(0).version());
}

/// session.run() takes and gives only the dtypes that NumPy has.
bool crosses_as_array(const oc_tensor* tensor) { return tensor->dtype < OC_COMPLEX64; }

std::string plain_run(const onnx::Model& model, const oc_call& call) {
  Texts feeds;
  for (size_t i = 0; const auto& input : model.proto.graph().input())
    feeds.push_back(fmt::format("{:?}: {}", input.name(), variable_of(model.feeds[i++], call)));
  return fmt::format("    return session.run(None, {{{}}})\n", fmt::join(feeds, ", "));
}

std::string binding_line(std::string_view role, const std::string& name, const oc_tensor& tensor,
                         const std::string& array) {
  return fmt::format("    binding.bind_{}({:?}, \"cpu\", 0, {}, {}, {}.ctypes.data)\n", role, name,
                     type_name(tensor.dtype), abi::shape(tensor), array);
}

std::string bind_inputs(const onnx::Model& model, const oc_call& call) {
  std::string text = "    binding = session.io_binding()\n";
  for (size_t i = 0; const auto& input : model.proto.graph().input()) {
    const oc_tensor& feed = *model.feeds[i++];
    std::string array = variable_of(&feed, call);
    if (onnx::is_packed(feed.dtype)) {
      text += fmt::format(
          "    packed_{0} = np.frombuffer(numpy_helper.from_array({0}).raw_data, np.uint8)\n",
          array);
      array.insert(0, "packed_");
    }
    text += binding_line("input", input.name(), feed, array);
  }
  return text;
}

std::string bound_run(const onnx::Model& model, const oc_call& call) {
  std::string text = bind_inputs(model, call);
  for (const auto& output : model.proto.graph().output())
    text += fmt::format("    binding.bind_output({:?})\n", output.name());
  return text + R"(    session.run_with_iobinding(binding)
    outputs = []
    for y in binding.get_outputs():
        raw = ctypes.string_at(y.data_ptr(), y.tensor_size_in_bytes())
        outputs.append(TensorProto(data_type=y.element_type(), dims=y.shape(), raw_data=raw))
    return [numpy_helper.to_array(output) for output in outputs]
)";
}

std::string run_into_blanks(const onnx::Model& model, const oc_call& call) {
  std::string text = bind_inputs(model, call);
  Texts results;
  for (int i = 0; i < call.expected_count; ++i) {
    const oc_tensor& output = *call.expected[i];
    const std::string& name = model.proto.graph().output(i).name();
    text += fmt::format("    {} = blank(({},), np.uint8)\n", name,
                        onnx::stored_size(output.dtype, static_cast<size_t>(output.elements)));
    text += binding_line("output", name, output, name);
    results.push_back(fmt::format(
        "numpy_helper.to_array(TensorProto(data_type={}, dims={}, raw_data={}.tobytes()))",
        type_name(output.dtype), abi::shape(output), name));
  }
  return fmt::format("{}    session.run_with_iobinding(binding)\n    return [{}]\n", text,
                     fmt::join(results, ", "));
}

}  // namespace

std::string ScriptWriter::session_lines() const {
  std::string text = fmt::format(R"(    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = {}
)",
                                 options_.threads);
  if (provider_ != cpu_provider)
    text += "    options.add_session_config_entry(\"session.disable_cpu_ep_fallback\", \"1\")\n";
  std::string providers;
  if (options_.plugin.empty()) {
    providers = fmt::format(", [({:?}, {})]", provider_, options_.provider_options);
  } else {
    text +=
        fmt::format(R"(    if {0:?} not in [each.ep_name for each in onnxruntime.get_ep_devices()]:
        onnxruntime.register_execution_provider_library("plugin", {1:?})
    devices = [each for each in onnxruntime.get_ep_devices() if each.ep_name == {0:?}]
    options.add_provider_for_devices([devices[{2}]], {3})
)",
                    provider_, std::filesystem::absolute(options_.plugin).string(),
                    options_.device.value_or(0), options_.provider_options);
  }
  return text +
         fmt::format(
             "    session = onnxruntime.InferenceSession(model.SerializeToString(), options{})\n",
             providers);
}

void ScriptWriter::write(const onnx::Op& op, const abi::Call& call,
                         const onnx::ModelForm& form) const {
  const oc_call& raw = call.raw();
  onnx::ModelBuilder builder;
  const onnx::Model& model = builder.build(op, raw, form);
  const std::string start =
      "import onnx\nimport onnxruntime\nfrom onnx import TensorProto, helper, numpy_helper\n"
      "def run():\n" +
      model_lines(model, raw) + session_lines();
  const bool is_plain =
      std::ranges::all_of(model.feeds, crosses_as_array) &&
      std::all_of(raw.expected, raw.expected + raw.expected_count, crosses_as_array);
  const std::filesystem::path folder = options_.script_folder;
  std::ofstream(folder / "run.py") << start << (is_plain ? plain_run : bound_run)(model, raw);
  if (raw.expected_count > 0)
    std::ofstream(folder / "run_into_blanks.py") << start << run_into_blanks(model, raw);
}

}  // namespace opconform::onnxruntime
