// Eigen pads only with a constant. The other modes are built from its slice, reverse, broadcast
// and concatenate, one axis at a time.
#include <algorithm>
#include <array>

#include "cast.hpp"
#include "movement.hpp"
#include "ops.hpp"

namespace opconform::eigen {
namespace {

struct AxisPads {
  size_t axis;
  int64_t before;
  int64_t after;
};

/// Room for one element of any dtype; zero bits are a zero in each.
struct alignas(double) Fill {
  std::array<std::byte, 2 * sizeof(double)> bytes{};
};

/// `count` elements of an endless repetition of `period`, from position `first`.
Dense repeat(const Dense& period, size_t axis, int64_t first, int64_t count, void* memory) {
  const int64_t length = period.shape()[axis];
  const int64_t phase = (first % length + length) % length;
  return slice(tile(period, axis, (phase + count) / length + 1), axis, phase, count, memory);
}

/// The pads are not negative.
Dense extend(const Dense& input, AxisPads pads, std::string_view mode, const Fill& fill,
             void* memory) {
  const auto [axis, before, after] = pads;
  const int64_t extent = input.shape()[axis];
  if (mode == "constant") return pad_with(input, axis, before, after, &fill, memory);
  if (mode == "edge" || mode == "replicate") {
    const Dense head = tile(slice(input, axis, 0, 1), axis, before);
    const Dense tail = tile(slice(input, axis, extent - 1, 1), axis, after);
    return concatenate(concatenate(head, input, axis), tail, axis, memory);
  }
  const bool mirrored = mode == "reflect" && extent > 2;
  const Dense period =
      mirrored ? concatenate(input, reverse(slice(input, axis, 1, extent - 2), axis), axis) : input;
  return repeat(period, axis, -before, before + extent + after, memory);
}

/// A negative pad crops what the positive one has extended.
Dense pad_axis(const Dense& input, AxisPads pads, std::string_view mode, const Fill& fill,
               void* memory) {
  const auto [axis, before, after] = pads;
  if (before >= 0 && after >= 0) return extend(input, pads, mode, fill, memory);
  const AxisPads growth{axis, std::max<int64_t>(before, 0), std::max<int64_t>(after, 0)};
  const Dense grown = before > 0 || after > 0 ? extend(input, growth, mode, fill, nullptr) : input;
  return slice(grown, axis, growth.before - before, before + input.shape()[axis] + after, memory);
}

void pad_axes(const abi::Call& call, std::vector<AxisPads> pads, const Fill& fill) {
  Dense partial(call.input(0));
  const Dense output = expected_output(call);
  std::erase_if(pads, [](const AxisPads& each) { return each.before == 0 && each.after == 0; });
  if (pads.empty()) return copy(partial, output);
  // With the axes that shrink first, no partial result outgrows both the input and the output.
  std::ranges::partition(pads, [](const AxisPads& each) { return each.before + each.after < 0; });
  for (const AxisPads& each : pads) {
    partial = pad_axis(partial, each, call.text("mode", "constant"), fill,
                       &each == &pads.back() ? output.data() : nullptr);
  }
}

void pad(const abi::Call& call) {
  const auto rank = static_cast<size_t>(call.input(0).rank);
  const std::vector<int64_t> amounts = integers(call.input(1));
  const oc_tensor* named = call.optional_input(3);
  const std::vector<int64_t> axes = named != nullptr ? integers(*named) : std::vector<int64_t>{};
  std::vector<AxisPads> pads(amounts.size() / 2);
  for (size_t i = 0; i < pads.size(); ++i) {
    pads[i] = {axes.empty() ? i : axis_index(axes[i], rank), amounts[i], amounts[pads.size() + i]};
  }
  Fill fill;
  if (const oc_tensor* value = call.optional_input(2)) {
    copy(Dense(*value), Dense(value->dtype, {}, &fill));
  }
  pad_axes(call, std::move(pads), fill);
}

void pad3d(const abi::Call& call) {
  const std::string_view format = call.text("data_format", "NCDHW");
  const size_t width_axis = format.find_last_not_of('C');
  const std::vector<int64_t> amounts = integers(call.input(1));
  std::vector<AxisPads> pads(amounts.size() / 2);
  for (size_t i = 0; i < pads.size(); ++i) {
    pads[i] = {width_axis - i, amounts[2 * i], amounts[2 * i + 1]};
  }
  double value = call.real("value", 0);
  Fill fill;
  // A complex number starts with its real part.
  oc_dtype part = call.input(0).dtype;
  if (part == OC_COMPLEX64) part = OC_FLOAT32;
  if (part == OC_COMPLEX128) part = OC_FLOAT64;
  convert(Dense(OC_FLOAT64, {}, &value), Dense(part, {}, &fill));
  pad_axes(call, std::move(pads), fill);
}

}  // namespace

void add_padding(const oc_setup& setup) {
  abi::add_op(setup, "pad", OC_EVERY_DTYPE, 0, pad);
  abi::add_op(setup, "pad3d", OC_EVERY_DTYPE, 0, pad3d);
}

}  // namespace opconform::eigen
