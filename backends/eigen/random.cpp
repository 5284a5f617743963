#include "ops.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

/// Eigen's generators draw a standard variate, which an expression then scales and shifts.
template <template <class> class Generator>
void draw(const abi::Call& call, double scale, double shift) {
  const Dense output = expected_output(call);
  // Eigen takes seed 0 to mean a fresh one.
  const auto seed = static_cast<uint64_t>(call.integer("seed", 0));
  Floats::dispatch(output.dtype(), [&]<class T>(T) {
    auto values = flat<T>(output);
    values = values.random(Generator<T>(seed)) * static_cast<T>(scale) + static_cast<T>(shift);
  });
}

}  // namespace

void add_random(const oc_setup& setup) {
  abi::add_op(setup, "uniform", Floats::dtypes, 0, [](const abi::Call& call) {
    const double low = call.real("low", 0);
    draw<Eigen::internal::UniformRandomGenerator>(call, call.real("high", 1) - low, low);
  });
  abi::add_op(setup, "normal", Floats::dtypes, 0, [](const abi::Call& call) {
    draw<Eigen::internal::NormalRandomGenerator>(call, call.real("scale", 1), call.real("mean", 0));
  });
}

}  // namespace opconform::eigen
