#include "tests/planted/kernels/kernels.hpp"

namespace opconform::planted {
namespace {

__extension__ using Wide = __int128;

template <class T>
void integer_range(const Call& call, T start, T limit, T delta) {
  const Wide span = delta > 0 ? Wide{limit} - start : Wide{start} - limit;
  const Wide step = delta > 0 ? Wide{delta} : -Wide{delta};
  auto length = static_cast<int64_t>(
      span <= 0 ? 0 : (span + (bug("arange_length_rounds_down") ? 0 : step - 1)) / step);
  if (bug("arange_length_in_double") && span > 0)
    length = static_cast<int64_t>(std::ceil(static_cast<double>(span) / static_cast<double>(step)));
  if (bug("arange_only_counts_up") && delta < 0) length = 0;
  const bool narrow = bug("arange_32_bit_offset");
  T* y = call.output<T>(call.input(0).dtype, Dims{length});
  for (int64_t i = 0; i < length; ++i) {
    const Wide offset = Wide{i} * delta;
    y[i] = static_cast<T>(start + (narrow ? static_cast<int32_t>(offset) : offset));
  }
}

template <class T, class A>
void real_range(const Call& call, A start, A limit, A delta) {
  const A quotient = std::ceil((limit - start) / delta);
  require(std::isfinite(limit - start), "the span overflows");
  const int64_t length = quotient > 0 ? static_cast<int64_t>(quotient) : 0;
  T* y = call.output<T>(call.input(0).dtype, Dims{length});
  const bool accumulates = bug("arange_accumulates");
  A running = start;
  for (int64_t i = 0; i < length; ++i, running += delta) {
    const auto count = static_cast<A>(i);
    const A value = settings.wide    ? static_cast<A>(start + static_cast<long double>(i) * delta)
                    : settings.fused ? std::fma(count, delta, start)
                                     : start + count * delta;
    y[i] = static_cast<T>(accumulates ? running : value);
  }
}

template <class T>
void run_arange(const Call& call) {
  const auto argument = [&](int index) { return abi::values<T>(call.input(index))[0]; };
  require(argument(2) != 0, "the step is zero");
  if constexpr (std::is_integral_v<T>) {
    integer_range(call, argument(0), argument(1), argument(2));
  } else {
    real_range<T, Working<T>>(call, argument(0), argument(1), argument(2));
  }
}

void run_empty(const Call& call) {
  Dims shape = dims(call.integers("shape"));
  require(std::ranges::all_of(shape, [](int64_t extent) { return extent >= 0; }),
          "an extent is negative");
  if (bug("empty_scalar_has_one_axis") && shape.empty()) shape = {1};
  call.output(call.dtype("dtype", OC_FLOAT32), shape);
}

}  // namespace

void add_creation(const oc_setup& setup) {
  abi::add_op(setup, "arange", numbers, all_abilities, [](const Call& call) {
    with_number(call.input(0).dtype, [&]<class T>() { run_arange<T>(call); });
  });
  abi::add_op(setup, "empty", OC_EVERY_DTYPE, all_abilities, run_empty);
}

}  // namespace opconform::planted
