#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

/// The positions that one axis keeps.
struct Stretch {
  int64_t start;
  int64_t length;
  int64_t step;
};

Stretch stretch_of(int64_t extent, int64_t start, int64_t end, int64_t step) {
  if (extent == 0) return {0, 0, 1};
  const bool backward = step < 0;
  const int64_t last = backward ? extent - 1 : extent;
  start = std::clamp<int64_t>(start < 0 ? start + extent : start, 0, last);
  end = std::clamp<int64_t>(end < 0 ? end + extent : end, backward ? -1 : 0, last);
  step = std::clamp(step, -extent, extent);
  const int64_t span = backward ? start - end : end - start;
  return {start, span <= 0 ? 0 : (span - 1) / std::abs(step) + 1, step};
}

struct Arguments {
  explicit Arguments(const Call& call) {
    const DType dtype = call.input(1).dtype();
    starts = read_list(call, 1, "C1", dtype);
    ends = read_list(call, 2, "C1", dtype);
    const Integers listed = call.optional_input(3) ? read_list(call, 3, "C1", dtype)
                                                   : first_integers(std::ssize(starts));
    steps = call.optional_input(4) ? read_list(call, 4, "C1", dtype) : Integers(starts.size(), 1);
    call.require(ends.size() == starts.size() && listed.size() == starts.size() &&
                     steps.size() == starts.size(),
                 "C2");
    axes = read_axes(call, listed, call.input(0).rank(), "C3", "C4");
    call.require(std::ranges::count(steps, 0) == 0, "C5");
  }

  Integers starts, ends, steps;
  std::vector<size_t> axes;
};

std::vector<Stretch> read_stretches(const Call& call) {
  const auto [starts, ends, steps, axes] = Arguments(call);
  const Shape& shape = call.input(0).shape();
  std::vector<Stretch> stretches;
  for (const int64_t extent : shape) stretches.push_back({0, extent, 1});
  for (size_t i = 0; i < axes.size(); ++i)
    stretches[axes[i]] = stretch_of(shape[axes[i]], starts[i], ends[i], steps[i]);
  return stretches;
}

Signature slice_signature(const Call& call) {
  Signature signature{{{call.input(0).dtype(), {}}}};
  for (const Stretch& each : read_stretches(call))
    signature.outputs[0].shape.push_back(each.length);
  const int64_t count = call.input(1).size();
  if (count == 0 || (call.optional_input(3) == nullptr && count < call.input(0).rank()))
    signature.standing = Standing::unsettled;
  return signature;
}

void expect_slice(const Call& call, Outputs outputs) {
  Shape strides = row_major_strides(call.input(0).shape());
  int64_t start = 0;
  for (size_t axis = 0; const Stretch& each : read_stretches(call)) {
    start += each.start * strides[axis];
    strides[axis++] *= each.step;
  }
  oracles::expect_view(outputs[0], call.input(0), outputs[0].shape(), strides, start);
}

/// Most pairs of positions keep nothing, and one such axis would empty the whole result.
std::pair<int64_t, int64_t> sample_bounds(Random& random, int64_t extent, int64_t step,
                                          DType dtype) {
  const int tries = random.chance(0.07) ? 1 : 12;
  std::pair<int64_t, int64_t> bounds;
  for (int attempt = 0; attempt < tries; ++attempt) {
    bounds = {sample_position(random, extent, dtype), sample_position(random, extent, dtype)};
    if (stretch_of(extent, bounds.first, bounds.second, step).length > 0) break;
  }
  return bounds;
}

void draw_slice(Draw& draw) {
  const Shape shape = draw.shape();
  const int rank = draw.data(shape).rank();
  const DType dtype = draw_index_dtype(draw);
  const auto lowest = static_cast<int64_t>(info(dtype).lowest);
  const auto highest = static_cast<int64_t>(info(dtype).highest);
  const bool lists_axes = draw.present("axes");
  const bool has_steps = draw.present("steps");
  const bool leading_only = !lists_axes && rank > 1 && draw.chance("leading_axes_only", 0.15);
  const Integers axes =
      lists_axes ? draw.axes("axes", rank) : first_integers(leading_only ? rank - 1 : rank);
  Random& random = draw.random();
  Integers starts, ends, steps;
  for (const int64_t listed : axes) {
    const size_t place = *oracles::resolve_axis(listed, rank);
    const auto axis = static_cast<int>(place);
    const int64_t step = !has_steps ? 1 : draw.integer({"steps", axis}, lowest, highest, [&] {
      return random.chance(0.2) ? sample_position(random, shape[place], dtype)
                                : random.among<int64_t>({1, 1, 1, -1, -1, 2, -2, 3, -3});
    });
    steps.push_back(step == 0 ? 1 : step);
    const auto bounds = sample_bounds(random, shape[place], steps.back(), dtype);
    starts.push_back(draw.integer({"starts", axis}, lowest, highest, [&] { return bounds.first; }));
    ends.push_back(draw.integer({"ends", axis}, lowest, highest, [&] { return bounds.second; }));
  }
  draw.parameter(Tensor::list(dtype, starts));
  draw.parameter(Tensor::list(dtype, ends));
  lists_axes ? draw.parameter(Tensor::list(dtype, axes)) : draw.omit();
  if (has_steps) draw.parameter(Tensor::list(dtype, steps));
}

bool break_step(Draw& draw) {
  auto& inputs = draw.call().inputs;
  if (inputs.size() < 5 || inputs[4]->tensor.size() == 0) return false;
  inputs[4]->tensor.set_integer(0, 0);
  return true;
}

Number backward_to_limit(const Call& call) {
  const Arguments given(call);
  for (size_t i = 0; i < given.ends.size(); ++i) {
    if (given.steps[i] < 0 && (given.ends[i] == INT32_MAX || given.ends[i] == INT64_MAX)) return 1;
  }
  return 0;
}

}  // namespace

void add_slice(Catalog& catalog) {
  OpSpec spec = moving_op("slice", "Slice", "every step-th element from start up to end, by axis");
  spec.verdict +=
      " Bounds are clamped as ONNX says: stepping backward, a start before the axis is its first "
      "element. Empty lists may be refused, as may lists shorter than the rank without axes.";
  spec.inputs = {{"data"},
                 {"starts", Role::parameter},
                 {"ends", Role::parameter},
                 {"axes", Role::parameter, true},
                 {"steps", Role::parameter, true}};
  spec.rules = {
      {"C1", "starts, ends, axes and steps are lists, all of int32 or all of int64"},
      {"C2", "the lists have one length",
       [](Draw& draw) {
         return draw.call().inputs[1]->tensor.size() > 0 && lengthen_input(draw, 2);
       }},
      {"C3", "each axis lies in [-rank, rank)",
       [](Draw& draw) { return break_listed_axis(draw, 3, draw.call().inputs[0]->tensor.rank()); }},
      {"C4", "no axis is listed twice"},
      {"C5", "no step is 0", break_step}};
  spec.features = {{"backward_to_limit",
                    "1 if a negative step has the largest int32 or int64 as its end, else 0",
                    backward_to_limit}};
  spec.draw = draw_slice;
  spec.signature = slice_signature;
  spec.reference = expect_slice;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
