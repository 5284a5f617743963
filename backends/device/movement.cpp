#include "movement.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "checks.hpp"
#include "dtypes.hpp"
#include "number.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

/// In the order of PadMode.
using ModeNames = std::array<std::string_view, 4>;

/// Room for one element of any dtype; zero bits are a zero in each.
using Fill = std::array<uint64_t, 2>;

void assign(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& x = call.input(0);
  copy(kernels, x, view_of(x), device::output(call, x.dtype, abi::shape(x)));
}

void transpose(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& x = call.input(0);
  Shape order(static_cast<size_t>(x.rank));
  std::iota(order.rbegin(), order.rend(), 0);
  if (call.attribute("perm") != nullptr) {
    const abi::Extents perm = call.integers("perm");
    require(std::ranges::is_permutation(perm, order), "perm must name each axis once");
    order.assign(perm.begin(), perm.end());
  }
  Shape shape;
  View view{};
  for (const int64_t axis : order) {
    shape.push_back(x.shape[axis]);
    append_axis(view, x.shape[axis], x.strides[axis]);
  }
  copy(kernels, x, view, device::output(call, x.dtype, shape));
}

void empty(Kernels& /*kernels*/, const abi::Call& call) {
  const oc_dtype dtype = call.dtype("dtype", OC_FLOAT32);
  require_dtype(dtype, OC_EVERY_DTYPE, "the result");
  call.output(dtype, shape_attribute(call));
}

Padding unpadded(const abi::Call& call, const ModeNames& modes) {
  const oc_tensor& x = call.input(0);
  const std::string_view mode = call.text("mode", "constant");
  const auto* found = std::ranges::find(modes, mode);
  require(found != modes.end(), "there is no mode '{}'", mode);
  require_supported_rank(static_cast<size_t>(x.rank));
  Padding padding{.rank = x.rank, .mode = found - modes.begin()};
  std::ranges::copy(abi::shape(x), padding.extent);
  std::ranges::copy(abi::shape(x), padding.padded);
  std::ranges::copy(abi::strides(x), padding.stride);
  return padding;
}

void pad_axis(Padding& padding, size_t axis, int64_t before, int64_t after) {
  int64_t& padded = padding.padded[axis];
  require(!__builtin_add_overflow(padded, before, &padded) &&
              !__builtin_add_overflow(padded, after, &padded) && padded >= 0,
          "pads {} and {} leave axis {} no valid extent", before, after, axis);
  require(padding.mode == pad_constant || padding.extent[axis] > 0 || padded == 0,
          "axis {} has no element to repeat", axis);
  padding.before[axis] = before;
}

void launch_pad(Kernels& kernels, const abi::Call& call, const Padding& padding, const Fill& fill) {
  const oc_tensor& x = call.input(0);
  const abi::Extents shape(padding.padded, static_cast<size_t>(padding.rank));
  const int64_t count = product(shape);
  kernels.launch(mover("pad"), groups_for(count),
                 {device::input(x),
                  padding,
                  width_of(x.dtype),
                  {Argument::Use::read, std::as_bytes(std::span(fill))},
                  device::output(call, x.dtype, shape),
                  count});
}

void pad(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& data = call.input(0);
  Padding padding = unpadded(call, {"constant", "reflect", "edge", "wrap"});
  std::vector<size_t> axes(static_cast<size_t>(data.rank));
  std::iota(axes.begin(), axes.end(), 0);
  if (const oc_tensor* named = call.optional_input(3)) {
    axes = checked_axes(*named, indices, data.rank);
  }
  const auto pads = integer_list(call.input(1), abi::dtype_set(OC_INT64), "pads");
  require(pads.size() == 2 * axes.size(), "{} pads for {} axes", pads.size(), axes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    pad_axis(padding, axes[i], pads[i], pads[axes.size() + i]);
  }
  Fill fill{};
  if (const oc_tensor* value = call.optional_input(2)) {
    require_same_dtype(data, *value);
    require(value->elements == 1, "constant_value must be a scalar");
    std::memcpy(fill.data(), value->data, oc_describe_dtype(value->dtype).size);
  }
  launch_pad(kernels, call, padding, fill);
}

/// By the cast kernel. A complex number starts with its real part.
Fill converted(Kernels& kernels, double value, oc_dtype dtype) {
  if (dtype == OC_COMPLEX64) dtype = OC_FLOAT32;
  if (dtype == OC_COMPLEX128) dtype = OC_FLOAT64;
  const oc_dtype source =
      contains(kernels.arithmetic_dtypes(), OC_FLOAT64) ? OC_FLOAT64 : OC_FLOAT32;
  const Number number(value, arithmetic_of(source));
  Fill fill{};
  kernels.launch(
      {"conversion.cl", "cast", arithmetic_of(source)}, 1,
      {Argument(Argument::Use::read, number.bytes()), View{}, source,
       Argument(Argument::Use::written, std::as_bytes(std::span(fill))), dtype, int64_t{1}});
  return fill;
}

void pad3d(Kernels& kernels, const abi::Call& call) {
  constexpr std::array formats{"NCDHW", "NDHWC", "NCHW", "NHWC", "NCL", "NLC"};
  const oc_tensor& x = call.input(0);
  const std::string_view format = call.text("data_format", "NCDHW");
  require(std::ranges::count(formats, format) == 1, "there is no data format '{}'", format);
  require(abi::shape(x).size() == format.size(), "{} is no format of rank {}", format, x.rank);
  Padding padding = unpadded(call, {"constant", "reflect", "replicate", "circular"});
  const auto pads = integer_list(call.input(1), abi::dtype_set(OC_INT32), "pads");
  require(pads.size() == 2 * (format.size() - 2), "{} pads for {}", pads.size(), format);
  for (size_t i = 0; i < pads.size() / 2; ++i) {
    const size_t axis = format.find_last_not_of('C') - i;
    const int64_t widest = std::max(pads[2 * i], pads[2 * i + 1]);
    require(padding.mode != pad_reflect || widest <= 0 || widest < x.shape[axis],
            "a reflection of {} is not shorter than axis {}", widest, axis);
    pad_axis(padding, axis, pads[2 * i], pads[2 * i + 1]);
  }
  const double value = call.real("value", 0);
  require(!contains(integers, x.dtype) || holds(x.dtype, value), "{} is no {}", value,
          oc_describe_dtype(x.dtype).name);
  launch_pad(kernels, call, padding,
             padding.mode == pad_constant ? converted(kernels, value, x.dtype) : Fill{});
}

}  // namespace

void copy(Kernels& kernels, const oc_tensor& from, const View& view, const Argument& to) {
  const int64_t count = std::ssize(to.bytes) / width_of(from.dtype);
  kernels.launch(mover("assign"), groups_for(count),
                 {device::input(from), view, width_of(from.dtype), to, count});
}

void add_movement(const OpTable& ops) {
  ops.add_mover("transpose", OC_EVERY_DTYPE, transpose);
  ops.add_mover("assign", OC_EVERY_DTYPE, assign, OC_IN_PLACE);
  ops.add_mover("empty", OC_EVERY_DTYPE, empty);
  ops.add_mover("pad", OC_EVERY_DTYPE, pad);
  ops.add("pad3d", OC_EVERY_DTYPE, pad3d);
}

}  // namespace opconform::device
