// Ops that only move elements, each built from Tensor's kernels one axis at a time.
#include <algorithm>
#include <numeric>

#include "cast.hpp"
#include "movement.hpp"
#include "ops.hpp"

namespace opconform::eigen {
namespace {

/// Runs `step(partial, i, memory)` for each i below `count`. The last writes to the output.
void in_steps(const abi::Call& call, size_t count, const auto& step) {
  Dense partial(call.input(0));
  const Dense output = expected_output(call);
  if (count == 0) return copy(partial, output);
  for (size_t i = 0; i < count; ++i) {
    partial = step(partial, i, i + 1 == count ? output.data() : nullptr);
  }
}

size_t rank_of(const abi::Call& call) { return static_cast<size_t>(call.input(0).rank); }

std::vector<int64_t> first_axes(size_t count) {
  std::vector<int64_t> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

void transpose_op(const abi::Call& call) {
  std::vector<int64_t> order = first_axes(rank_of(call));
  std::ranges::reverse(order);
  std::ranges::copy(call.integers("perm"), order.begin());
  transpose(Dense(call.input(0)), order, expected_output(call).data());
}

void concat(const abi::Call& call) {
  const size_t axis = axis_index(call.integer("axis", 0), rank_of(call));
  const auto joins = static_cast<size_t>(call.raw().input_count - 1);
  in_steps(call, joins, [&](const Dense& left, size_t i, void* memory) {
    return concatenate(left, Dense(call.input(static_cast<int>(i) + 1)), axis, memory);
  });
}

void split(const abi::Call& call) {
  const size_t axis = axis_index(call.integer("axis", 0), rank_of(call));
  int64_t first = 0;
  for (int i = 0; i < call.raw().expected_count; ++i) {
    const Dense part = expected_output(call, i);
    slice(Dense(call.input(0)), axis, first, part.shape()[axis], part.data());
    first += part.shape()[axis];
  }
}

void slice_op(const abi::Call& call) {
  const std::vector<int64_t> starts = integers(call.input(1));
  const oc_tensor* named = call.optional_input(3);
  const oc_tensor* stepped = call.optional_input(4);
  const auto axes = named != nullptr ? integers(*named) : first_axes(starts.size());
  const auto steps = stepped != nullptr ? integers(*stepped) : std::vector(axes.size(), int64_t{1});
  in_steps(call, axes.size(), [&](const Dense& input, size_t i, void* memory) {
    const size_t axis = axis_index(axes[i], rank_of(call));
    const int64_t extent = input.shape()[axis];
    const int64_t last = std::max<int64_t>(extent - 1, 0);
    const int64_t first = std::clamp<int64_t>(starts[i] + (starts[i] < 0 ? extent : 0), 0, last);
    const int64_t count = call.expected().shape[axis];
    return strided_slice(input, axis, first, count, count > 1 ? steps[i] : 1, memory);
  });
}

void tile_op(const abi::Call& call) {
  const std::vector<int64_t> repeats = integers(call.input(1));
  // With the fewest repeats first, no partial result outgrows both the input and the output.
  std::vector<int64_t> axes = first_axes(repeats.size());
  const auto times = [&](int64_t axis) { return repeats[static_cast<size_t>(axis)]; };
  std::ranges::sort(axes, {}, times);
  in_steps(call, axes.size(), [&](const Dense& input, size_t i, void* memory) {
    return tile(input, static_cast<size_t>(axes[i]), times(axes[i]), memory);
  });
}

void expand(const abi::Call& call) {
  const Dense output = expected_output(call);
  copy(broadcast(Dense(call.input(0)), output.shape()), output);
}

void flip(const abi::Call& call) {
  const std::vector<int64_t> all = first_axes(rank_of(call));
  const abi::Extents axes = call.attribute("axis") != nullptr ? call.integers("axis") : all;
  in_steps(call, axes.size(), [&](const Dense& input, size_t i, void* memory) {
    return reverse(input, axis_index(axes[i], all.size()), memory);
  });
}

void depth_to_space(const abi::Call& call) {
  const int64_t block = call.integer("blocksize", 1);
  const int64_t* in = call.input(0).shape;
  const int64_t depth = call.expected().shape[1];
  const bool depth_first = call.text("mode", "DCR") == "CRD";
  const Shape blocks = depth_first ? Shape{in[0], depth, block, block, in[2], in[3]}
                                   : Shape{in[0], block, block, depth, in[2], in[3]};
  const Shape order = depth_first ? Shape{0, 1, 4, 2, 5, 3} : Shape{0, 3, 4, 1, 5, 2};
  transpose(Dense(call.input(0)).reshaped(blocks), order, expected_output(call).data());
}

void space_to_depth(const abi::Call& call) {
  const int64_t block = call.integer("blocksize", 1);
  const int64_t* in = call.input(0).shape;
  const Shape blocks{in[0], in[1], in[2] / block, block, in[3] / block, block};
  transpose(Dense(call.input(0)).reshaped(blocks), {0, 3, 5, 1, 2, 4},
            expected_output(call).data());
}

}  // namespace

void add_rearranging(const oc_setup& setup) {
  abi::add_op(setup, "transpose", OC_EVERY_DTYPE, 0, transpose_op);
  abi::add_op(setup, "concat", OC_EVERY_DTYPE, 0, concat);
  abi::add_op(setup, "split", OC_EVERY_DTYPE, 0, split);
  abi::add_op(setup, "slice", OC_EVERY_DTYPE, 0, slice_op);
  abi::add_op(setup, "tile", OC_EVERY_DTYPE, 0, tile_op);
  abi::add_op(setup, "expand", OC_EVERY_DTYPE, 0, expand);
  abi::add_op(setup, "flip", OC_EVERY_DTYPE, 0, flip);
  abi::add_op(setup, "depth_to_space", OC_EVERY_DTYPE, 0, depth_to_space);
  abi::add_op(setup, "space_to_depth", OC_EVERY_DTYPE, 0, space_to_depth);
}

}  // namespace opconform::eigen
