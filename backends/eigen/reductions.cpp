#include "movement.hpp"
#include "ops.hpp"
#include "reduced_axes.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

using Summable = Floats::With<int32_t, int64_t, uint32_t, uint64_t>;
using Ordered = Summable::With<int8_t, uint8_t, bool>;

/// Eigen picks its vectorised reducers only when the axis is known at compile time.
using SecondAxis = Eigen::IndexList<Eigen::type2index<1>>;

constexpr auto sum = [](const auto& x) { return x.sum(SecondAxis{}); };
constexpr auto maximum = [](const auto& x) { return x.maximum(SecondAxis{}); };
constexpr auto minimum = [](const auto& x) { return x.minimum(SecondAxis{}); };

/// Leaves the axis with extent 1.
template <class Scalars>
Dense reduce_axis(const Dense& input, size_t axis, auto reducer, void* memory = nullptr) {
  Dense result = input.resized(axis, 1, memory);
  const Fold fold = input.around(axis);
  Scalars::dispatch(input.dtype(), [&]<class T>(T) {
    if (fold.inner == 1) {
      flat<T>(result) =
          reducer(TensorMap<T, 2>(static_cast<T*>(input.data()), fold.outer, fold.extent));
    } else {
      TensorMap<T, 2>(static_cast<T*>(result.data()), fold.outer, fold.inner) =
          reducer(folded<T>(input, axis));
    }
  });
  return result;
}

/// Neighbouring axes that are both reduced, or both kept, count as one.
struct MergedAxes {
  Shape shape;
  std::vector<size_t> reduced;
};

MergedAxes merge_axes(const Shape& shape, const std::vector<bool>& reduced) {
  MergedAxes merged;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (axis == 0 || reduced[axis] != reduced[axis - 1]) {
      if (reduced[axis]) merged.reduced.push_back(merged.shape.size());
      merged.shape.push_back(1);
    }
    merged.shape.back() *= shape[axis];
  }
  return merged;
}

template <class Scalars>
void add_reduction(const oc_setup& setup, const char* op, auto reducer) {
  abi::add_op(setup, op, Scalars::dtypes, 0, [reducer](const abi::Call& call) {
    const Dense input(call.input(0));
    const Dense output = expected_output(call);
    const MergedAxes merged = merge_axes(input.shape(), reduced_axes(call));
    if (merged.reduced.empty()) return copy(input, output);
    Dense partial = input.reshaped(merged.shape);
    for (const size_t axis : merged.reduced) {
      partial = reduce_axis<Scalars>(partial, axis, reducer,
                                     axis == merged.reduced.back() ? output.data() : nullptr);
    }
  });
}

/// Eigen has no softmax kernel that would widen 16-bit floats between the steps of the formula.
void softmax(const abi::Call& call) {
  const Dense input(call.input(0));
  const Dense output = expected_output(call);
  const size_t axis = axis_index(call.integer("axis", -1), input.shape().size());
  WideFloats::dispatch(input.dtype(), [&]<class T>(T) {
    const Dense peak = broadcast(reduce_axis<Ordered>(input, axis, maximum), input.shape());
    flat<T>(output) = (flat<T>(input) - flat<T>(peak)).exp();
    const Dense total = broadcast(reduce_axis<Summable>(output, axis, sum), input.shape());
    flat<T>(output) = flat<T>(output) / flat<T>(total);
  });
}

}  // namespace

void add_reductions(const oc_setup& setup) {
  add_reduction<Summable>(setup, "reduce_sum", sum);
  add_reduction<Ordered>(setup, "reduce_max", maximum);
  add_reduction<Ordered>(setup, "reduce_min", minimum);
  abi::add_op(setup, "softmax", WideFloats::dtypes, OC_IN_PLACE, softmax);
}

}  // namespace opconform::eigen
