// Eigen's generators draw a standard variate, which an expression then scales and shifts.
#include "ops.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

/// Eigen takes 0 to mean a fresh seed.
uint64_t seed_of(const abi::Call& call) { return static_cast<uint64_t>(call.integer("seed", 0)); }

template <class T>
T last_below(double bound) {
  const auto nearest = static_cast<T>(bound);
  if (static_cast<double>(nearest) < bound) return nearest;
  if (nearest == T(0)) return -std::numeric_limits<T>::denorm_min();
  using Bits = std::conditional_t<sizeof(T) == 2, uint16_t,
                                  std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
  const auto bits = Eigen::numext::bit_cast<Bits>(nearest);
  return Eigen::numext::bit_cast<T>(static_cast<Bits>(bound > 0 ? bits - 1 : bits + 1));
}

void uniform(const abi::Call& call) {
  const Dense output = expected_output(call);
  const double low = call.real("low", 0);
  const double high = call.real("high", 1);
  Floats::dispatch(output.dtype(), [&]<class T>(T) {
    auto values = flat<T>(output);
    const auto units = values.random(Eigen::internal::UniformRandomGenerator<T>(seed_of(call)));
    // Rounding in the shift could reach `high`, which would be no fault of the generator.
    values = (units * T(high - low) + T(low)).cwiseMin(std::max(T(low), last_below<T>(high)));
  });
}

void normal(const abi::Call& call) {
  const Dense output = expected_output(call);
  Floats::dispatch(output.dtype(), [&]<class T>(T) {
    auto values = flat<T>(output);
    const auto standard = values.random(Eigen::internal::NormalRandomGenerator<T>(seed_of(call)));
    values = standard * T(call.real("scale", 1)) + T(call.real("mean", 0));
  });
}

}  // namespace

void add_random(const oc_setup& setup) {
  abi::add_op(setup, "uniform", Floats::dtypes, 0, uniform);
  abi::add_op(setup, "normal", Floats::dtypes, 0, normal);
}

}  // namespace opconform::eigen
