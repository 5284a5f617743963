#include <cmath>

#include "checks.hpp"
#include "dtypes.hpp"
#include "number.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

struct Range {
  long double start = 0;
  long double end = 0;
  long double step = 1;
};

/// A quotient of 64-bit integers is not exact in any float.
long double integer_steps(const Range& range) {
  const auto span = static_cast<__int128>(range.end) - static_cast<__int128>(range.start);
  const auto step = static_cast<__int128>(range.step);
  const bool partial_step = span % step != 0 && (span < 0) == (step < 0);
  const __int128 steps = span / step + (partial_step ? 1 : 0);
  return static_cast<long double>(steps);
}

template <class Real>
long double real_steps(const Range& range) {
  const Real span = static_cast<Real>(range.end) - static_cast<Real>(range.start);
  return std::ceil(std::isinf(span) ? (range.end - range.start) / range.step
                                    : span / static_cast<Real>(range.step));
}

/// `measure` is the arithmetic in which the length is computed.
void fill_range(Kernels& kernels, const abi::Call& call, const Range& range, oc_dtype dtype,
                Arithmetic measure) {
  for (const long double value : {range.start, range.end, range.step}) {
    require(holds(dtype, value), "{} is no finite {}", value, oc_describe_dtype(dtype).name);
  }
  require(range.step != 0, "a range's step cannot be zero");
  const long double steps = measure == Arithmetic::float32   ? real_steps<float>(range)
                            : measure == Arithmetic::float64 ? real_steps<double>(range)
                                                             : integer_steps(range);
  require(steps < 0x1p63L, "the range is too long");
  const int64_t count = steps > 0 ? static_cast<int64_t>(steps) : 0;
  const Arithmetic arithmetic = arithmetic_of(dtype);
  kernels.launch(
      {"conversion.cl", "arange", arithmetic}, groups_for(count),
      {Number(range.start, arithmetic).argument(), Number(range.step, arithmetic).argument(),
       device::output(call, dtype, {&count, 1}), dtype, count});
}

void arange(Kernels& kernels, const abi::Call& call) {
  const oc_dtype dtype = call.input(0).dtype;
  const auto read = [&](int index, const char* role) {
    require_same_dtype(call.input(0), call.input(index));
    require(call.input(index).rank == 0, "{} must have rank 0", role);
    return scalar(call.input(index), role);
  };
  fill_range(kernels, call, {read(0, "start"), read(1, "limit"), read(2, "delta")}, dtype,
             arithmetic_of(dtype));
}

void paddle_arange(Kernels& kernels, const abi::Call& call) {
  uint64_t given = 0;
  const auto read = [&](const oc_tensor& argument, const char* role) {
    given |= abi::dtype_set(argument.dtype);
    return scalar(argument, role);
  };
  Range range{.end = read(call.input(0), "start")};
  if (const oc_tensor* end = call.optional_input(1)) {
    range.start = std::exchange(range.end, read(*end, "end"));
  }
  if (const oc_tensor* step = call.optional_input(2)) range.step = read(*step, "step");
  const oc_dtype inferred = (given & floats) != 0 ? OC_FLOAT32 : OC_INT64;
  const oc_dtype dtype = result_dtype(kernels, call, "dtype", inferred, numbers);
  const bool mixed = contains(floats, dtype) && given != abi::dtype_set(dtype);
  fill_range(kernels, call, range, dtype, mixed ? Arithmetic::float64 : arithmetic_of(dtype));
}

}  // namespace

void add_ranges(const OpTable& ops) {
  ops.add("arange", numbers, arange);
  ops.add("paddle_arange", numbers, paddle_arange);
}

}  // namespace opconform::device
