#include "movement.hpp"

#include <complex>

#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

using Triple = Eigen::array<Eigen::Index, 3>;

/// Moving an element needs only its width. Where Eigen has a packet of that width, the type is one
/// that uses it.
void dispatch_width(const Dense& tensor, const auto& kernel) {
  switch (oc_describe_dtype(tensor.dtype()).size) {
    case 1:
      return kernel(uint8_t{});
    case 2:
      return kernel(uint16_t{});
    case 4:
      return kernel(float{});
    case 8:
      return kernel(double{});
    default:
      return kernel(std::complex<double>{});
  }
}

}  // namespace

void copy(const Dense& from, const Dense& to) {
  dispatch_width(from, [&]<class T>(T) { flat<T>(to) = flat<T>(from); });
}

Dense slice(const Dense& input, size_t axis, int64_t first, int64_t count, void* memory) {
  Dense result = input.resized(axis, count, memory);
  dispatch_width(input, [&]<class T>(T) {
    auto target = folded<T>(result, axis);
    target = folded<T>(input, axis).slice(Triple{0, first, 0}, Triple(target.dimensions()));
  });
  return result;
}

Dense pad_with(const Dense& input, size_t axis, int64_t before, int64_t after, const void* value,
               void* memory) {
  Dense result = input.resized(axis, before + input.shape()[axis] + after, memory);
  const Eigen::array<std::pair<int64_t, int64_t>, 3> pads{{{0, 0}, {before, after}, {0, 0}}};
  dispatch_width(input, [&]<class T>(T fill) {
    std::memcpy(&fill, value, sizeof fill);
    folded<T>(result, axis) = folded<T>(input, axis).pad(pads, fill);
  });
  return result;
}

Dense tile(const Dense& input, size_t axis, int64_t times) {
  Dense result = input.resized(axis, input.shape()[axis] * times, nullptr);
  dispatch_width(input, [&]<class T>(T) {
    folded<T>(result, axis) = folded<T>(input, axis).broadcast(Triple{1, times, 1});
  });
  return result;
}

Dense reverse(const Dense& input, size_t axis) {
  Dense result(input.dtype(), input.shape());
  dispatch_width(input, [&]<class T>(T) {
    folded<T>(result, axis) =
        folded<T>(input, axis).reverse(Eigen::array<bool, 3>{false, true, false});
  });
  return result;
}

Dense concatenate(const Dense& left, const Dense& right, size_t axis, void* memory) {
  Dense result = left.resized(axis, left.shape()[axis] + right.shape()[axis], memory);
  dispatch_width(left, [&]<class T>(T) {
    folded<T>(result, axis) = folded<T>(left, axis).concatenate(folded<T>(right, axis), 1);
  });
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
