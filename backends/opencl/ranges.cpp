#include <cmath>

#include "checks.hpp"
#include "dtypes.hpp"
#include "number.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::opencl {
namespace {

struct Range {
  long double start = 0;
  long double end = 0;
  long double step = 1;
  bool integral = true;
};

int64_t length(const Range& range) {
  require(std::isfinite(range.start) && std::isfinite(range.end) && std::isfinite(range.step),
          "a range's arguments must be finite");
  require(range.step != 0, "a range's step cannot be zero");
  // A quotient of 64-bit integers is not exact in any float.
  if (range.integral) {
    const auto span = static_cast<__int128>(range.end) - static_cast<__int128>(range.start);
    const auto step = static_cast<__int128>(range.step);
    const __int128 steps = span / step + (span % step != 0 && (span < 0) == (step < 0) ? 1 : 0);
    require(steps <= INT64_MAX, "the range is too long");
    return steps < 0 ? 0 : static_cast<int64_t>(steps);
  }
  const long double steps = std::ceil((range.end - range.start) / range.step);
  require(steps < 0x1p63L, "the range is too long");
  return steps < 0 ? 0 : static_cast<int64_t>(steps);
}

void fill_range(Device& device, const abi::Call& call, const Range& range, oc_dtype dtype) {
  const int64_t count = length(range);
  const Arithmetic arithmetic = arithmetic_of(dtype);
  device.launch(
      {"ranges.cl", "arange", arithmetic}, groups_for(count),
      {Number(range.start, arithmetic).argument(), Number(range.step, arithmetic).argument(),
       output_memory(call, dtype, {&count, 1}), dtype, count});
}

void arange(Device& device, const abi::Call& call) {
  const oc_tensor& start = call.input(0);
  require_same_dtype(start, call.input(1));
  require_same_dtype(start, call.input(2));
  fill_range(device, call,
             {scalar(start, "start"), scalar(call.input(1), "limit"),
              scalar(call.input(2), "delta"), contains(integers, start.dtype)},
             start.dtype);
}

void paddle_arange(Device& device, const abi::Call& call) {
  Range range;
  const auto read = [&](const oc_tensor& argument, const char* role) {
    range.integral &= contains(integers, argument.dtype);
    return scalar(argument, role);
  };
  range.end = read(call.input(0), "start");
  if (const oc_tensor* end = call.optional_input(1)) {
    range.start = std::exchange(range.end, read(*end, "end"));
  }
  if (const oc_tensor* step = call.optional_input(2)) range.step = read(*step, "step");
  const oc_dtype inferred = range.integral ? OC_INT64 : OC_FLOAT32;
  fill_range(device, call, range, result_dtype(device, call, "dtype", inferred, floats | indices));
}

}  // namespace

void add_ranges(const OpTable& ops) {
  ops.add("arange", numbers, arange);
  ops.add("paddle_arange", floats | indices, paddle_arange);
}

}  // namespace opconform::opencl
