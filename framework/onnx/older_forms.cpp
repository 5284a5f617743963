#include "framework/onnx/older_forms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace opconform::onnx {
namespace {

/// Thrown by an undo step, and completed with the opset of its change.
struct Inexpressible {
  const char* what;
};

void require(bool expressible, const char* what) {
  if (!expressible) throw Inexpressible{what};
}

/// Removes the input at `index`, which must be the node's last, and returns it (null if omitted).
const oc_tensor* take_last(Node& node, size_t index) {
  require(node.inputs.size() == index + 1, "a further input");
  const oc_tensor* tensor = node.inputs.back();
  node.inputs.pop_back();
  return tensor;
}

void remove_input(Node& node, size_t index, const char* what) {
  require(take_last(node, index) == nullptr, what);
}

void move_integers(Node& node, size_t index, const char* attribute) {
  const oc_tensor* list = take_last(node, index);
  if (list == nullptr) return;
  require(list->dtype == OC_INT64 && list->rank == 1, "a parameter that is no int64 list");
  node.add_integers(attribute, abi::values<int64_t>(*list));
}

double real_value(const oc_tensor& scalar) {
  switch (scalar.dtype) {
    case OC_FLOAT16:
      return static_cast<double>(abi::values<_Float16>(scalar)[0]);
    case OC_FLOAT32:
      return abi::values<float>(scalar)[0];
    case OC_FLOAT64:
      return abi::values<double>(scalar)[0];
    default:
      throw Inexpressible{"a parameter of this dtype"};
  }
}

void move_real(Node& node, size_t index, const char* attribute) {
  const oc_tensor* scalar = take_last(node, index);
  if (scalar == nullptr) return;
  // An attribute has no dtype or shape, so moving a wrong one would make an invalid call valid.
  require(scalar->rank == 0 && node.inputs[0] && scalar->dtype == node.inputs[0]->dtype,
          "a parameter that is no scalar of the data's dtype");
  const double value = real_value(*scalar);
  require(std::isnan(value) || static_cast<float>(value) == value,
          "a parameter that float32 cannot hold");
  node.add_real(attribute, value);
}

void undo_negative_axes(Node& node) {
  if (node.proto.op_type() == "Gather") return;
  const ::onnx::AttributeProto* axes = node.find("axes");
  require(node.integer("axis", 0) >= 0 &&
              !(axes && std::ranges::any_of(axes->ints(), [](int64_t axis) { return axis < 0; })),
          "a negative axis");
}

void undo_reduce_axes(Node& node) {
  const bool no_axes = node.inputs.back() == nullptr || node.inputs.back()->elements == 0;
  require(!no_axes || node.integer("noop_with_empty_axes", 0) == 0, "noop_with_empty_axes");
  node.erase("noop_with_empty_axes");
  move_integers(node, 1, "axes");
  // Only an absent attribute means every axis; an empty one has no stated meaning.
  if (no_axes) node.erase("axes");
}

/// These ops used to flatten every axis from `axis` on, and `axis` used to default to 1.
void undo_single_axis(Node& node) {
  const int64_t rank = node.inputs[0] ? node.inputs[0]->rank : 0;
  const int64_t axis = node.integer("axis", -1);
  require(axis >= -rank && axis < rank, "an axis out of range");
  const int64_t first = axis < 0 ? axis + rank : axis;
  require(std::ranges::all_of(abi::shape(*node.inputs[0]).subspan(static_cast<size_t>(first) + 1),
                              [](int64_t extent) { return extent == 1; }),
          "an axis other than the last");
  if (node.find("axis") == nullptr && first != 1) node.add_integer("axis", first);
}

void undo_saturated_infinity(Node& node) {
  const bool like = node.inputs.size() > 1 && node.inputs[1] != nullptr;
  const int64_t to = like ? int64_t{node.inputs[1]->dtype} : node.integer("to", OC_NO_DTYPE);
  require(
      node.integer("saturate", 1) == 0 || (to != OC_FLOAT8_E4M3FNUZ && to != OC_FLOAT8_E5M2FNUZ),
      "saturating an infinity to an fnuz type");
}

/// From opset 19 on the scale had the dtype of x; before that, the schema asks for float32.
void undo_free_scale_dtype(Node& node) {
  require(node.opset < 19 || node.inputs[0]->dtype == node.inputs[1]->dtype,
          "a scale of another dtype than x");
}

void undo_scale_per_axis(Node& node) { require(node.inputs[1]->rank == 0, "a list of scales"); }

void undo_dropout_inputs(Node& node) {
  const oc_tensor* training = take_last(node, 2);
  require(training == nullptr || (training->dtype == OC_BOOL && training->rank == 0 &&
                                  abi::values<uint8_t>(*training)[0] == 0),
          "training_mode");
  require(node.output_count == 1, "a mask of stated contents");
  node.erase("seed");
  move_real(node, 1, "ratio");
}

void undo_pad_wrap(Node& node) {
  const ::onnx::AttributeProto* mode = node.find("mode");
  require(mode == nullptr || mode->s() != "wrap", "mode wrap");
}

void undo_pad_inputs(Node& node) {
  move_real(node, 2, "value");
  move_integers(node, 1, "pads");
}

void undo_clip_inputs(Node& node) {
  // The attributes default to float32's limits, which would cut a float64.
  require(
      !node.inputs[0] || node.inputs[0]->dtype != OC_FLOAT64 || (node.inputs[1] && node.inputs[2]),
      "an omitted float64 bound");
  move_real(node, 2, "max");
  move_real(node, 1, "min");
  const auto bound = [&](const char* name, float otherwise) {
    return node.find(name) ? node.find(name)->f() : otherwise;
  };
  constexpr float largest = std::numeric_limits<float>::max();
  require(bound("min", -largest) <= bound("max", largest), "a meaning for bounds out of order");
}

void undo_exponent_dtype(Node& node) {
  require(node.inputs[0] && node.inputs[1] && node.inputs[0]->dtype == node.inputs[1]->dtype,
          "an exponent of another dtype");
}

void undo_slice_inputs(Node& node) {
  remove_input(node, 4, "the input steps");
  move_integers(node, 3, "axes");
  move_integers(node, 2, "ends");
  move_integers(node, 1, "starts");
}

void undo_top_k_input(Node& node) {
  const oc_tensor* k = take_last(node, 1);
  require(k && k->dtype == OC_INT64 && k->rank == 1 && k->elements == 1, "this form of K");
  node.add_integer("k", abi::values<int64_t>(*k)[0]);
}

void undo_broadcasting(Node& node) {
  for (const oc_tensor* input : node.inputs) {
    require(input && std::ranges::equal(abi::shape(*input), abi::shape(*node.inputs[0])),
            "broadcasting");
  }
}

/// Removes an attribute that an op did not have yet, if it says what the op then did.
void remove_flag(Node& node, const char* attribute, int64_t as_it_was) {
  require(node.integer(attribute, as_it_was) == as_it_was, attribute);
  node.erase(attribute);
}

void undo_attention_padding(Node& node) {
  remove_input(node, 6, "nonpad_kv_seqlen");
  const auto length = [](const oc_tensor* keys) {
    return keys != nullptr && keys->rank > 1 ? keys->shape[keys->rank - 2] : 0;
  };
  const oc_tensor* mask = node.inputs[3];
  require(mask == nullptr || mask->rank == 0 || mask->shape[mask->rank - 1] == 1 ||
              mask->shape[mask->rank - 1] >= length(node.inputs[1]) + length(node.inputs[4]),
          "a mask that is shorter than the keys");
}

/// The inputs from `first` to `last` used to have one dtype.
void require_one_dtype(const Node& node, size_t first, size_t last) {
  for (size_t i = first; i < last; ++i) {
    require(
        node.inputs[i] && node.inputs[i + 1] && node.inputs[i]->dtype == node.inputs[i + 1]->dtype,
        "a parameter of another dtype");
  }
}

void undo_training_mode(Node& node) {
  remove_flag(node, "training_mode", 0);
  require_one_dtype(node, 0, 4);
}

void undo_top_k_order(Node& node) {
  remove_flag(node, "largest", 1);
  remove_flag(node, "sorted", 1);
}

/// The same for an attribute that holds text.
void remove_option(Node& node, const char* attribute, std::string_view as_it_was) {
  const ::onnx::AttributeProto* option = node.find(attribute);
  require(option == nullptr || option->s() == as_it_was, attribute);
  node.erase(attribute);
}

/// The number of outputs used to say it, and the parts had to be equal.
void undo_split_count(Node& node) {
  if (node.find("num_outputs") == nullptr) return;
  const oc_tensor& input = *node.inputs[0];
  const int64_t written = node.integer("axis", 0);
  const int64_t axis = written < 0 ? written + input.rank : written;
  require(node.inputs[1] == nullptr && axis >= 0 && axis < input.rank &&
              input.shape[axis] % node.output_count == 0,
          "num_outputs");
  node.erase("num_outputs");
}

void undo_scatter_extremes(Node& node) {
  const ::onnx::AttributeProto* reduction = node.find("reduction");
  require(reduction == nullptr || (reduction->s() != "max" && reduction->s() != "min"),
          "a maximum or minimum");
}

void undo_shape_bounds(Node& node) {
  remove_flag(node, "start", 0);
  require(node.find("end") == nullptr, "end");
}

void undo_plain_constants(Node& node) {
  for (const ::onnx::AttributeProto& attribute : node.proto.attribute())
    require(attribute.name() == "value", "a value that is no tensor");
}

/// For an input that may count from the end since opset 11.
template <size_t index>
void undo_negative_input(Node& node) {
  const oc_tensor* input = node.inputs[index];
  if (input == nullptr ||
      std::string_view(oc_describe_dtype(input->dtype).name).starts_with("uint"))
    return;
  // Integers and floats alike have their sign at the top of their last byte.
  const size_t width = oc_describe_dtype(input->dtype).size;
  const std::span bytes(static_cast<const int8_t*>(input->data),
                        width * static_cast<size_t>(input->elements));
  for (size_t last = width - 1; last < bytes.size(); last += width)
    require(bytes[last] >= 0, "counting from the end");
}

bool has_text(const Node& node, const char* attribute, std::string_view prefix) {
  return node.find(attribute) != nullptr && node.find(attribute)->s().starts_with(prefix);
}

void undo_dilations(Node& node) {
  if (const ::onnx::AttributeProto* list = node.find("dilations")) {
    const int64_t spatial_axes = node.inputs[0]->rank - 2;
    require(
        list->ints_size() == spatial_axes && std::ranges::count(list->ints(), 1) == spatial_axes,
        "dilations");
  }
  node.erase("dilations");
}

void undo_dilations_and_ceil_mode(Node& node) {
  undo_dilations(node);
  remove_flag(node, "ceil_mode", 0);
}

/// The first text put the odd pad on the other side, and had no rule for SAME with a stride.
void undo_derived_pads(Node& node) {
  require(node.find("output_shape") == nullptr && !has_text(node, "auto_pad", "SAME"),
          "a pad that is worked out");
}

void undo_symmetric_resize(Node& node) {
  require(!has_text(node, "coordinate_transformation_mode", "half_pixel_symmetric"),
          "half_pixel_symmetric");
}

void undo_resize_options(Node& node) {
  remove_flag(node, "antialias", 0);
  remove_option(node, "keep_aspect_ratio_policy", "stretch");
}

/// roi and scales used to be required, and empty where they did not apply.
void undo_optional_resize_inputs(Node& node) {
  static const oc_tensor empty = [] {
    static constexpr int64_t zero = 0;
    static float no_element;
    oc_tensor list{};
    list.dtype = OC_FLOAT32;
    list.rank = 1;
    list.shape = &zero;
    list.data = &no_element;
    return list;
  }();
  std::ranges::replace(std::span(node.inputs).subspan(1, 2), nullptr, &empty);
}

struct Change {
  int opset;
  std::vector<std::string_view> ops;
  void (*undo)(Node&);
};

/// Newest first, so that each step sees the form that its opset introduced.
const std::vector<Change>& changes() {
  static const std::vector<Change> table = {
      {27, {"Range"}, [](Node& node) { remove_flag(node, "stash_type", OC_FLOAT32); }},
      {24, {"Attention"}, undo_attention_padding},
      {24, {"Cast", "CastLike"}, undo_saturated_infinity},
      {23, {"QuantizeLinear"}, undo_free_scale_dtype},
      {19, {"AveragePool"}, undo_dilations},
      {19, {"Pad"}, undo_pad_wrap},
      {19, {"Resize"}, undo_symmetric_resize},
      {18, {"LpPool"}, undo_dilations_and_ceil_mode},
      {18, {"Resize"}, undo_resize_options},
      {18, {"Pad"}, [](Node& node) { remove_input(node, 3, "the input axes"); }},
      {18,
       {"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean",
        "ReduceMin", "ReduceProd", "ReduceSumSquare"},
       undo_reduce_axes},
      {18, {"ScatterElements", "ScatterND"}, undo_scatter_extremes},
      {18, {"Split"}, undo_split_count},
      {16,
       {"ScatterElements", "ScatterND"},
       [](Node& node) { remove_option(node, "reduction", "none"); }},
      {15, {"BatchNormalization"}, [](Node& node) { require_one_dtype(node, 0, 2); }},
      {15, {"Shape"}, undo_shape_bounds},
      {14, {"Reshape"}, [](Node& node) { remove_flag(node, "allowzero", 0); }},
      {14, {"BatchNormalization"}, undo_training_mode},
      {13, {"DequantizeLinear", "QuantizeLinear"}, undo_scale_per_axis},
      {13, {"ReduceSum"}, undo_reduce_axes},
      {13, {"Hardmax", "LogSoftmax", "Softmax"}, undo_single_axis},
      {13, {"Resize"}, undo_optional_resize_inputs},
      {13, {"Split"}, [](Node& node) { move_integers(node, 1, "split"); }},
      {13, {"Squeeze", "Unsqueeze"}, [](Node& node) { move_integers(node, 1, "axes"); }},
      {12, {"ArgMax", "ArgMin"}, [](Node& node) { remove_flag(node, "select_last_index", 0); }},
      {12, {"Constant"}, undo_plain_constants},
      {12, {"Dropout"}, undo_dropout_inputs},
      {12, {"GatherND"}, [](Node& node) { remove_flag(node, "batch_dims", 0); }},
      {12, {"Pow"}, undo_exponent_dtype},
      {11, {"Clip"}, undo_clip_inputs},
      {11, {"ConvTranspose"}, undo_derived_pads},
      {11, {"Gemm"}, [](Node& node) { require(node.inputs[2] != nullptr, "an omitted C"); }},
      {11, {"DepthToSpace"}, [](Node& node) { remove_option(node, "mode", "DCR"); }},
      {11, {"Gather"}, undo_negative_input<1>},
      {11, {"OneHot"}, undo_negative_input<0>},
      {11, {"Pad"}, undo_pad_inputs},
      {11, {"Slice"}, undo_negative_input<3>},
      {11, {"TopK"}, undo_top_k_order},
      {10, {"AveragePool", "MaxPool"}, undo_dilations_and_ceil_mode},
      {10, {"Slice"}, undo_slice_inputs},
      {10, {"TopK"}, undo_top_k_input},
      {8, {"MaxPool"}, [](Node& node) { require(node.output_count == 1, "indices"); }},
      {8, {"Max", "Mean", "Min", "Sum"}, undo_broadcasting},
  };
  return table;
}

void undo(int opset, void (*step)(Node&), Node& node) {
  if (node.opset >= opset) return;
  try {
    step(node);
  } catch (const Inexpressible& error) {
    throw abi::Unsupported(fmt::format("{} needs opset {}", error.what, opset));
  }
}

}  // namespace

void lower_to_opset(Node& node) {
  for (const Change& change : changes()) {
    if (node.opset >= change.opset) break;
    if (std::ranges::count(change.ops, node.proto.op_type())) undo(change.opset, change.undo, node);
  }
  undo(11, undo_negative_axes, node);
}

}  // namespace opconform::onnx
