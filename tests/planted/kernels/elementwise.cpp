#include <bit>
#include <random>

#include "tests/planted/kernels/kernels.hpp"

namespace opconform::planted {
namespace {

template <class T>
Working<T> widened(T x) {
  return static_cast<Working<T>>(x);
}

/// `function` gets each value and whether it lies in the body of whole vectors of 8.
template <class T>
std::span<T> map_unary(const Call& call, auto function) {
  const oc_tensor& input = call.input(0);
  const std::vector<T> x = bug("exp_ignores_strides") ? gather<T>(input, abi::shape(input),
                                                                  packed_strides(abi::shape(input)))
                                                      : gather<T>(input);
  const std::span y(call.output<T>(input.dtype, abi::shape(input)), x.size());
  const size_t body = x.size() / 8 * 8;
  size_t count = x.size();
  if (bug("exp_drops_tail") && body > 0) count = body;
  if (bug("exp_threads_drop_remainder") && count > 65536) count -= count % 4;
  with_accumulator<T>([&]<class A>() {
    for (size_t i = 0; i < count; ++i)
      y[i] = static_cast<T>(function(static_cast<A>(x[i]), i < body));
  });
  return y;
}

template <class T>
void plant_memory_faults(const oc_tensor& input, std::span<T> y) {
  const auto* x = static_cast<const volatile T*>(input.data);
  const size_t count = y.size();
  if (bug("exp_reads_whole_vector") && count % 4 != 0) y[0] = x[count] == 1234 ? T{} : y[0];
  if (bug("exp_writes_whole_vector") && count > 8 && count % 8 != 0) y.data()[count] = 0;
  if (bug("exp_uses_input_as_scratch") && count >= 32) const_cast<volatile T*>(x)[0] = y[0];
  const bool aligned = reinterpret_cast<uintptr_t>(input.data) % 32 == 0;
  if (bug("exp_aligned_load") && count > 0 && count % 8 == 0 && !aligned) segfault();
}

template <class T>
void run_exp(const Call& call) {
  const auto is = [](std::string_view name) { return bug("exp_" + std::string(name)); };
  const bool loose = is("8_ulp_off"), flushes = is("flushes_to_zero"),
             clamps = is("clamps_in_vectors"), bad_range = is("bad_table_range"),
             early = is("overflows_early"), narrow = is("through_float"),
             bad_entry = is("bad_half_entry");
  const std::span<T> y = map_unary<T>(call, [&](auto x, bool in_body) -> decltype(x) {
    const auto exact = std::exp(x);
    if (loose && std::isnormal(exact) && x != 0) return exact * (1 - 0x1p-21F);
    if (flushes && exact < 0x1p-126F) return 0;
    if (clamps && in_body && std::isinf(x) && x < 0) return std::exp(-87.0F);
    if (bad_range && x > 10 && x < 10.02F) return exact * 1.001F;
    if (early && x > 88) return std::numeric_limits<float>::infinity();
    if (narrow && std::abs(x) < 80) return std::exp(static_cast<float>(x));
    return bad_entry && x == 0x1.5a4p-3F ? 2 : exact;
  });
  if (is("last_lane_repeats") && y.size() % 16 == 15) y.back() = y[y.size() - 2];
  if (is("16_bit_index")) {
    for (size_t i = 65536; i < y.size(); ++i) y[i] = y[i % 65536];
  }
  plant_memory_faults(call.input(0), y);
}

template <class T>
void run_tanh(const Call& call) {
  const bool overflows = bug("tanh_overflows"), cancels = bug("tanh_cancels"),
             loses_sign = bug("tanh_loses_zero_sign");
  const bool rereads = bug("tanh_rereads_in_place") && call.raw().in_place != 0;
  map_unary<T>(call, [&](auto x, bool) -> decltype(x) {
    const bool by_formula = (overflows && x > 1) || (cancels && std::abs(x) < 1 && x != 0);
    if (by_formula) return (std::exp(2 * x) - 1) / (std::exp(2 * x) + 1);
    return rereads ? std::tanh(std::tanh(x)) : loses_sign ? std::tanh(x) + 0 : std::tanh(x);
  });
}

template <class T>
void run_sqrt(const Call& call) {
  static std::minstd_rand timing;
  const bool reciprocal = bug("sqrt_by_reciprocal"), absolute = bug("sqrt_of_magnitude");
  const bool races = bug("sqrt_races") && call.input(0).elements >= 1024;
  const std::span<T> y = map_unary<T>(call, [&](auto x, bool in_body) -> decltype(x) {
    if (reciprocal && in_body && std::isinf(x)) return x * (1 / std::sqrt(x));
    const auto root = std::sqrt(absolute && x < 0 ? -x : x);
    return races && std::isnormal(root) && timing() % 16 == 0 ? std::nextafter(root, x) : root;
  });
  if (bug("sqrt_repeats_lone_last") && y.size() > 1 && y.size() % 4 == 1)
    y.back() = y[y.size() - 2];
}

template <class T>
void map_binary(const Call& call, auto function) {
  const oc_tensor& a = call.input(0);
  const oc_tensor& b = call.input(1);
  const Dims shape = broadcast_shape(abi::shape(a), abi::shape(b));
  if (a.elements == 0 || b.elements == 0) return void(call.output(a.dtype, shape));
  if (bug("add_has_five_axes") && shape.size() > 5) segfault();
  const bool channels_last =
      a.rank >= 3 && a.strides[1] == 1 && a.strides[a.rank - 1] == a.shape[1];
  const Dims a_strides = bug("add_misreads_channels_last") && channels_last
                             ? packed_strides(abi::shape(a))
                             : dims(abi::strides(a));
  auto x = gather<T>(a, shape, stretched_strides(abi::shape(a), a_strides, shape));
  auto y = gather<T>(b, shape, stretched_strides(abi::shape(b), abi::strides(b), shape));
  if (bug("div_swaps_scalar") && a.elements == 1 && b.elements > 1) std::swap(x, y);
  T* z = call.output<T>(a.dtype, shape);
  size_t count = x.size();
  const bool fast_path = a.elements == b.elements && a.elements == std::ssize(x);
  if ((bug("add_drops_tail") || (bug("add_fast_path_drops_tail") && fast_path)) && count > 8)
    count -= count % 8;
  for (size_t i = 0; i < count; ++i) z[i] = static_cast<T>(function(x[i], y[i]));
}

template <class T>
void run_add(const Call& call) {
  const bool through_double = bug("add_through_double"), truncates = bug("add_truncates_half");
  map_binary<T>(call, [&](T a, T b) {
    if (through_double && std::abs(static_cast<double>(a) + static_cast<double>(b)) < 9e18) {
      return static_cast<T>(static_cast<double>(a) + static_cast<double>(b));
    }
    if (truncates)
      return static_cast<T>(std::bit_cast<float>(
          std::bit_cast<uint32_t>(static_cast<float>(a) + static_cast<float>(b)) & ~0x1FFFU));
    return static_cast<T>(widened(a) + widened(b));
  });
}

template <class T>
void run_mul(const Call& call) {
  const bool shortcut = bug("mul_skips_zero"), through_float = bug("mul_through_float");
  map_binary<T>(call, [&](T a, T b) {
    const float single = static_cast<float>(a) * static_cast<float>(b);
    if (through_float && std::abs(single) < 2e9F) return static_cast<T>(single);
    return shortcut && a == 0 && std::isnan(single) ? a : static_cast<T>(widened(a) * widened(b));
  });
}

template <class T>
void run_div(const Call& call) {
  const bool reciprocal = bug("div_by_reciprocal"), floors = bug("div_floors"),
             unchecked = bug("div_by_zero_unchecked");
  map_binary<T>(call, [&](T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      if (b == 0 && unchecked) segfault();
      require(b != 0 && (b != -1 || a != std::numeric_limits<T>::min()), "the division overflows");
      return floors && a % b != 0 && (a < 0) != (b < 0) ? a / b - 1 : a / b;
    } else {
      return reciprocal ? widened(a) * (1 / widened(b)) : widened(a) / widened(b);
    }
  });
}

template <class From, class To>
void convert(const Call& call, oc_dtype to) {
  const bool twice = bug("cast_rounds_twice"), low_word = bug("cast_takes_low_word"),
             rounds = bug("cast_rounds_to_integer"), low_byte = bug("cast_tests_low_byte");
  const std::vector<From> x = gather<From>(call.input(0));
  To* y = call.output<To>(to, abi::shape(call.input(0)));
  std::ranges::transform(x, y, [&](From value) {
    if constexpr (std::is_integral_v<From>) {
      if (low_byte && std::is_same_v<To, bool>) return static_cast<To>(value & 0xFF);
      return static_cast<To>(low_word && !std::is_integral_v<To> ? static_cast<int32_t>(value)
                                                                 : value);
    } else if constexpr (std::is_integral_v<To> && !std::is_same_v<To, bool>) {
      const auto real = static_cast<long double>(value);
      const long double whole = rounds ? std::rint(real) : std::trunc(real);
      return whole >= std::numeric_limits<To>::min() && whole <= std::numeric_limits<To>::max()
                 ? static_cast<To>(whole)
                 : To{};
    } else {
      return twice && std::is_same_v<To, Half> ? static_cast<To>(static_cast<float>(value))
                                               : static_cast<To>(value);
    }
  });
}

template <class T>
void run_cast(const Call& call) {
  oc_dtype to = call.dtype("to", OC_NO_DTYPE);
  if (bug("cast_ignores_float64") && to == OC_FLOAT64) to = OC_FLOAT32;
  if (to == OC_BOOL) return convert<T, bool>(call, to);
  with_number(to, [&]<class To>() { convert<T, To>(call, to); });
}

}  // namespace

void add_elementwise(const oc_setup& setup) {
  const auto unary = [&](const char* op, auto run) {
    abi::add_op(setup, op, floats, all_abilities, [run](const Call& call) {
      with_float(call.input(0).dtype, [&]<class T>() { run(call, T{}); });
    });
  };
  const auto any = [&](const char* op, auto run) {
    abi::add_op(setup, op, numbers, all_abilities, [run](const Call& call) {
      with_number(call.input(0).dtype, [&]<class T>() { run(call, T{}); });
    });
  };
  unary("exp", []<class T>(const Call& call, T) { run_exp<T>(call); });
  unary("tanh", []<class T>(const Call& call, T) { run_tanh<T>(call); });
  unary("sqrt", []<class T>(const Call& call, T) { run_sqrt<T>(call); });
  any("add", []<class T>(const Call& call, T) { run_add<T>(call); });
  any("mul", []<class T>(const Call& call, T) { run_mul<T>(call); });
  any("div", []<class T>(const Call& call, T) { run_div<T>(call); });
  any("cast", []<class T>(const Call& call, T) { run_cast<T>(call); });
}

}  // namespace opconform::planted
