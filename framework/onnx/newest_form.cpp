#include "framework/onnx/newest_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "framework/onnx/op_table.hpp"

namespace opconform::onnx {
namespace {

using Integers = std::vector<int64_t>;

void require(const StoredCall& call, bool holds, std::string_view fault) {
  if (!holds) throw Unreadable(fmt::format("{} of opset {}: {}", call.op, call.opset, fault));
}

/// Removes an attribute and returns its value.
template <class T>
std::optional<T> take(StoredCall& call, const std::string& name) {
  auto entry = call.attributes.extract(name);
  if (entry.empty()) return std::nullopt;
  require(call, std::holds_alternative<T>(entry.mapped()), name + " has the wrong type");
  return std::get<T>(std::move(entry.mapped()));
}

StoredTensor& input(StoredCall& call, size_t index) {
  require(call, index < call.inputs.size() && call.inputs[index], "an input is missing");
  return *call.inputs[index];
}

template <class T>
void set_input(StoredCall& call, size_t index, oc_dtype dtype, Integers shape,
               const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  call.inputs.resize(std::max(call.inputs.size(), index + 1));
  call.inputs[index] = StoredTensor{dtype, std::move(shape), {bytes.begin(), bytes.end()}};
}

void move_integers(StoredCall& call, const std::string& attribute, size_t index) {
  if (const auto list = take<Integers>(call, attribute))
    set_input(call, index, OC_INT64, {std::ssize(*list)}, *list);
}

void move_real(StoredCall& call, const std::string& attribute, size_t index, oc_dtype dtype) {
  const auto value = take<double>(call, attribute);
  if (!value) return;
  if (dtype == OC_FLOAT16)
    return set_input(call, index, dtype, {}, std::vector{static_cast<_Float16>(*value)});
  if (dtype == OC_FLOAT32)
    return set_input(call, index, dtype, {}, std::vector{static_cast<float>(*value)});
  require(call, dtype == OC_FLOAT64, "the data is not of a float dtype");
  set_input(call, index, dtype, {}, std::vector{*value});
}

/// Gives the second input trailing axes of extent 1, so that its first lies at `axis` of the other.
void align_second_input(StoredCall& call, int64_t axis) {
  const int64_t rank = std::ssize(input(call, 0).shape);
  Integers& shape = input(call, 1).shape;
  require(call, axis >= 0 && axis <= rank - std::ssize(shape), "the inputs do not line up");
  shape.resize(static_cast<size_t>(rank - axis), 1);
}

void raise_broadcast(StoredCall& call) {
  const bool broadcasts = take<int64_t>(call, "broadcast").value_or(0) != 0;
  const auto axis = take<int64_t>(call, "axis");
  if (broadcasts && axis) align_second_input(call, *axis);
}

/// A list of slopes used to have one for each channel.
void raise_slope(StoredCall& call) {
  if (input(call, 1).shape.size() == 1 && input(call, 0).shape.size() > 1)
    align_second_input(call, 1);
}

void raise_is_test(StoredCall& call) {
  if (take<int64_t>(call, "is_test").value_or(0) == 0 && call.op == "Dropout")
    set_input(call, 2, OC_BOOL, {}, std::vector<uint8_t>{1});
}

void raise_dropout(StoredCall& call) {
  move_real(call, "ratio", 1, OC_FLOAT32);
  // The mask had no stated contents, and at first not even a bool dtype.
  call.outputs.resize(1);
}

void raise_clip(StoredCall& call) {
  const oc_dtype dtype = input(call, 0).dtype;
  if (dtype == OC_FLOAT64) {
    call.attributes.try_emplace("min", double{std::numeric_limits<float>::lowest()});
    call.attributes.try_emplace("max", double{std::numeric_limits<float>::max()});
  }
  move_real(call, "min", 1, dtype);
  move_real(call, "max", 2, dtype);
}

void raise_pad(StoredCall& call) {
  move_integers(call, "paddings", 1);
  move_integers(call, "pads", 1);
  move_real(call, "value", 2, input(call, 0).dtype);
}

void raise_slice(StoredCall& call) {
  move_integers(call, "starts", 1);
  move_integers(call, "ends", 2);
  move_integers(call, "axes", 3);
}

void raise_top_k(StoredCall& call) {
  if (const auto k = take<int64_t>(call, "k")) set_input(call, 1, OC_INT64, {1}, Integers{*k});
}

/// These ops used to work on all the axes from `axis` on as one, and `axis` used to default to 1.
void raise_flattened_axes(StoredCall& call) {
  Integers& shape = input(call, 0).shape;
  const int64_t rank = std::ssize(shape);
  int64_t axis = take<int64_t>(call, "axis").value_or(1);
  require(call, axis >= -rank && axis < rank, "axis is out of range");
  if (axis < 0) axis += rank;
  Integers flat(shape.begin(), shape.begin() + axis + 1);
  for (const int64_t extent : std::span(shape).subspan(flat.size()))
    require(call, !__builtin_mul_overflow(flat.back(), extent, &flat.back()), "it is too large");
  if (call.outputs[0] && call.outputs[0]->shape == shape) call.outputs[0]->shape = flat;
  shape = flat;
  call.attributes["axis"] = axis;
}

void raise_equal_split(StoredCall& call) {
  if (call.inputs.size() < 2 || !call.inputs[1])
    call.attributes["num_outputs"] = int64_t{std::ssize(call.outputs)};
}

/// An empty tensor used to stand for an omitted `roi` or `scales`.
void raise_resize(StoredCall& call) {
  require(call, call.opset > 10, "it does not say where the output's elements lie in the input");
  for (size_t i = 1; i < call.inputs.size(); ++i) {
    if (call.inputs[i] && call.inputs[i]->bytes.empty()) call.inputs[i].reset();
  }
}

void raise_batch_normalization(StoredCall& call) {
  require(call, take<int64_t>(call, "spatial").value_or(1) == 1, "spatial = 0 has no newer form");
  require(call, call.outputs.size() == 1, "its outputs in training have no newer form");
}

/// The scale and the bias used to have an element for each group, not for each channel.
void raise_group_normalization(StoredCall& call) {
  const StoredTensor& data = input(call, 0);
  for (StoredTensor* list : {&input(call, 1), &input(call, 2)}) {
    require(call,
            data.shape.size() > 1 && !data.bytes.empty() && list->shape.size() == 1 &&
                list->shape[0] > 0 && data.shape[1] % list->shape[0] == 0,
            "the groups do not divide the channels");
    const size_t width = oc_describe_dtype(list->dtype).size;
    const int64_t group_size = data.shape[1] / list->shape[0];
    std::vector<std::byte> bytes;
    for (int64_t channel = 0; channel < data.shape[1]; ++channel) {
      const auto element =
          std::span(list->bytes).subspan(static_cast<size_t>(channel / group_size) * width, width);
      bytes.insert(bytes.end(), element.begin(), element.end());
    }
    *list = {list->dtype, {data.shape[1]}, std::move(bytes)};
  }
}

/// Its constants used to have fewer digits.
void raise_selu(StoredCall& call) {
  call.attributes.try_emplace("alpha", double{1.6732F});
  call.attributes.try_emplace("gamma", double{1.0507F});
}

struct Change {
  int opset;
  std::vector<std::string_view> ops;
  void (*redo)(StoredCall&);
};

/// Oldest first, so that each step sees the form that its opset replaced.
const std::vector<Change>& changes() {
  static const std::vector<Change> table = {
      {4, {"Concat"}, [](StoredCall& call) { call.attributes.try_emplace("axis", int64_t{1}); }},
      {5, {"Reshape"}, [](StoredCall& call) { move_integers(call, "shape", 1); }},
      {6, {"Selu"}, raise_selu},
      {7,
       {"Add", "And", "Div", "Equal", "Gemm", "Greater", "Less", "Mul", "Or", "Pow", "Sub", "Xor"},
       raise_broadcast},
      {7, {"BatchNormalization", "Dropout"}, raise_is_test},
      {7, {"PRelu"}, raise_slope},
      {10, {"Slice"}, raise_slice},
      {10, {"TopK"}, raise_top_k},
      {11, {"Clip"}, raise_clip},
      {11, {"Pad"}, raise_pad},
      {12, {"Dropout"}, raise_dropout},
      {13, {"Hardmax", "LogSoftmax", "Softmax"}, raise_flattened_axes},
      {13,
       {"ReduceSum", "Squeeze", "Unsqueeze"},
       [](StoredCall& call) { move_integers(call, "axes", 1); }},
      {13, {"Resize"}, raise_resize},
      {13, {"Split"}, [](StoredCall& call) { move_integers(call, "split", 1); }},
      {14, {"BatchNormalization"}, raise_batch_normalization},
      {18,
       {"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean",
        "ReduceMin", "ReduceProd", "ReduceSumSquare"},
       [](StoredCall& call) { move_integers(call, "axes", 1); }},
      {18, {"Split"}, raise_equal_split},
      {21, {"GroupNormalization"}, raise_group_normalization},
  };
  return table;
}

}  // namespace

void raise_to_newest_form(StoredCall& call) {
  // A hint for the planning of memory, in the first five opsets.
  call.attributes.erase("consumed_inputs");
  for (const Change& change : changes()) {
    if (call.opset < change.opset && std::ranges::count(change.ops, call.op) > 0) change.redo(call);
  }
  const auto op = std::ranges::find(ops(), call.op, &Op::type);
  if (op != ops().end()) call.opset = std::max(call.opset, op->since);
}

}  // namespace opconform::onnx
