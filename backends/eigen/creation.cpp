#include "cast.hpp"
#include "movement.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

template <class T>
T scalar_or(const oc_tensor* scalar, T otherwise) {
  if (scalar != nullptr) convert(Dense(*scalar), Dense(dtype_of<T>, {}, &otherwise));
  return otherwise;
}

/// LinSpaced takes a count and both ends, so it supplies the indices of start + i * step. They are
/// 64 bits wide, because a narrow dtype cannot count the elements of a long range.
void fill_range(const abi::Call& call, const oc_tensor* start, const oc_tensor* step) {
  const Dense output = expected_output(call);
  const int64_t count = output.elements();
  const bool real = (Floats::dtypes & OC_DTYPE_BIT(output.dtype())) != 0;
  Types<double, int64_t>::dispatch(real ? OC_FLOAT64 : OC_INT64, [&]<class T>(T) {
    const auto indices = Eigen::ArrayX<T>::LinSpaced(count, 0, static_cast<T>(count - 1));
    Eigen::ArrayX<T> values = scalar_or<T>(start, 0) + indices * scalar_or<T>(step, 1);
    convert(Dense(dtype_of<T>, {count}, values.data()), output);
  });
}

/// Eigen allocates a Tensor of that shape, and has the last word on its extents.
void empty(const abi::Call& call) {
  constexpr size_t rank = 8;
  const abi::Extents shape = call.integers("shape");
  if (shape.size() > rank) throw abi::Unsupported("a rank above 8");
  Eigen::DSizes<Eigen::Index, rank> extents;
  std::fill_n(extents.data(), rank, 1);
  std::ranges::copy(shape, extents.data());
  const Eigen::Tensor<uint8_t, rank, Eigen::RowMajor> tensor(extents);
  call.output(call.dtype("dtype", OC_FLOAT32), {tensor.dimensions().data(), shape.size()});
}

}  // namespace

void add_creation(const oc_setup& setup) {
  abi::add_op(setup, "empty", OC_EVERY_DTYPE, 0, empty);
  abi::add_op(setup, "assign", OC_EVERY_DTYPE, 0,
              [](const abi::Call& call) { copy(Dense(call.input(0)), expected_output(call)); });
  abi::add_op(setup, "arange", Numbers::dtypes, 0,
              [](const abi::Call& call) { fill_range(call, &call.input(0), &call.input(2)); });
  abi::add_op(setup, "paddle_arange", Numbers::dtypes, 0, [](const abi::Call& call) {
    const bool has_start = call.optional_input(1) != nullptr;
    fill_range(call, has_start ? &call.input(0) : nullptr, call.optional_input(2));
  });
}

}  // namespace opconform::eigen
