#include "cast.hpp"

#include "array_maps.hpp"
#include "ops.hpp"
#include "scalar_types.hpp"
#include "tensor_maps.hpp"

namespace opconform::eigen {
namespace {

/// Only Tensor vectorises a cast, and only between types that have packets. The other pairs run
/// the same scalar functor through either interface, and Array compiles faster.
template <class T>
constexpr bool has_packets = Eigen::internal::packet_traits<T>::Vectorizable;

}  // namespace

void convert(const Dense& from, const Dense& to) {
  Reals::dispatch(from.dtype(), [&]<class From>(From) {
    Reals::dispatch(to.dtype(), [&]<class To>(To) {
      if constexpr (has_packets<From> && has_packets<To>) {
        flat<To>(to) = flat<From>(from).template cast<To>();
      } else {
        as_array<To>(to) = as_array<From>(from).template cast<To>();
      }
    });
  });
}

std::vector<int64_t> integers(const oc_tensor& parameter) {
  std::vector<int64_t> values(static_cast<size_t>(parameter.elements));
  convert(Dense(parameter), Dense(OC_INT64, {parameter.elements}, values.data()));
  return values;
}

void add_cast(const oc_setup& setup) {
  abi::add_op(setup, "cast", Reals::dtypes, 0,
              [](const abi::Call& call) { convert(Dense(call.input(0)), expected_output(call)); });
}

}  // namespace opconform::eigen
