#include "movement.hpp"

#include <algorithm>

#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

using Triple = Eigen::array<Eigen::Index, 3>;

Dense move_to_end(const Dense& input, size_t axis, void* memory) {
  Shape shape = input.shape();
  const auto moved = shape.begin() + static_cast<ptrdiff_t>(axis);
  std::rotate(moved, moved + 1, shape.end());
  Dense result(input.dtype(), shape, memory);
  const Fold fold = input.around(axis);
  dispatch_width(input.dtype(), [&]<class T>(T) {
    TensorMap<T, 3>(static_cast<T*>(result.data()), fold.outer, fold.inner, fold.extent) =
        folded<T>(input, axis).shuffle(Triple{0, 2, 1});
  });
  return result;
}

}  // namespace

void copy(const Dense& from, const Dense& to) {
  dispatch_width(from.dtype(), [&]<class T>(T) { flat<T>(to) = flat<T>(from); });
}

Dense slice(const Dense& input, size_t axis, int64_t first, int64_t count, void* memory) {
  Dense result = input.resized(axis, count, memory);
  dispatch_width(input.dtype(), [&]<class T>(T) {
    auto target = folded<T>(result, axis);
    target = folded<T>(input, axis).slice(Triple{0, first, 0}, Triple(target.dimensions()));
  });
  return result;
}

Dense strided_slice(const Dense& input, size_t axis, int64_t first, int64_t count, int64_t step,
                    void* memory) {
  if (step == 1) return slice(input, axis, first, count, memory);
  Dense result = input.resized(axis, count, memory);
  const Fold fold = input.around(axis);
  const Triple stop{fold.outer, first + count * step, fold.inner};
  dispatch_width(input.dtype(), [&]<class T>(T) {
    folded<T>(result, axis) =
        folded<T>(input, axis).stridedSlice(Triple{0, first, 0}, stop, Triple{1, step, 1});
  });
  return result;
}

Dense pad_with(const Dense& input, size_t axis, int64_t before, int64_t after, const void* value,
               void* memory) {
  Dense result = input.resized(axis, before + input.shape()[axis] + after, memory);
  const Eigen::array<std::pair<int64_t, int64_t>, 3> pads{{{0, 0}, {before, after}, {0, 0}}};
  dispatch_width(input.dtype(), [&]<class T>(T fill) {
    std::memcpy(&fill, value, sizeof fill);
    folded<T>(result, axis) = folded<T>(input, axis).pad(pads, fill);
  });
  return result;
}

Dense tile(const Dense& input, size_t axis, int64_t times, void* memory) {
  Dense result = input.resized(axis, input.shape()[axis] * times, memory);
  dispatch_width(input.dtype(), [&]<class T>(T) {
    folded<T>(result, axis) = folded<T>(input, axis).broadcast(Triple{1, times, 1});
  });
  return result;
}

Dense reverse(const Dense& input, size_t axis, void* memory) {
  Dense result(input.dtype(), input.shape(), memory);
  dispatch_width(input.dtype(), [&]<class T>(T) {
    folded<T>(result, axis) =
        folded<T>(input, axis).reverse(Eigen::array<bool, 3>{false, true, false});
  });
  return result;
}

Dense concatenate(const Dense& left, const Dense& right, size_t axis, void* memory) {
  Dense result = left.resized(axis, left.shape()[axis] + right.shape()[axis], memory);
  dispatch_width(left.dtype(), [&]<class T>(T) {
    folded<T>(result, axis) = folded<T>(left, axis).concatenate(folded<T>(right, axis), 1);
  });
  return result;
}

Dense transpose(const Dense& input, const std::vector<int64_t>& order, void* memory) {
  if (std::ranges::is_sorted(order)) {
    if (memory != nullptr) copy(input, Dense(input.dtype(), input.shape(), memory));
    return input;
  }
  Dense result = input;
  // The axes that already come in order need not move.
  for (auto next = std::ranges::is_sorted_until(order); next != order.end(); ++next) {
    const auto moved_before = std::count_if(std::ranges::is_sorted_until(order), next,
                                            [&](int64_t axis) { return axis < *next; });
    result = move_to_end(result, static_cast<size_t>(*next - moved_before),
                         next + 1 == order.end() ? memory : nullptr);
  }
  return result;
}

Dense broadcast(const Dense& input, const Shape& shape) {
  Shape aligned = input.shape();
  aligned.insert(aligned.begin(), shape.size() - aligned.size(), 1);
  Dense result = input.reshaped(aligned);
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (aligned[axis] != shape[axis]) result = tile(result, axis, shape[axis]);
  }
  return result;
}

}  // namespace opconform::eigen
