// Declares ops that are one Array expression.
#pragma once

#include "array_maps.hpp"
#include "scalar_types.hpp"

namespace opconform::eigen {

/// All have one shape.
using ArrayKernel = std::function<void(const std::vector<Dense>& operands, const Dense& result)>;

/// Broadcasts the inputs, and runs `kernel` into output 0.
void run_elementwise(const abi::Call& call, const ArrayKernel& kernel);

void add_elementwise(const oc_setup& setup, const char* op, uint64_t dtypes, ArrayKernel kernel);

template <class Expression>
void assign(const Dense& result, const Expression& expression) {
  as_array<typename Expression::Scalar>(result) = expression;
}

template <class Scalars>
void add_unary(const oc_setup& setup, const char* op, auto expression) {
  add_elementwise(setup, op, Scalars::dtypes, [expression](const auto& in, const Dense& result) {
    Scalars::dispatch(in[0].dtype(),
                      [&]<class T>(T) { assign(result, expression(as_array<T>(in[0]))); });
  });
}

/// More operands than two are folded from the left, and one is copied.
template <class Scalars>
void add_binary(const oc_setup& setup, const char* op, auto expression) {
  add_elementwise(setup, op, Scalars::dtypes, [expression](const auto& in, const Dense& result) {
    if (in.back().dtype() != in[0].dtype()) throw abi::Unsupported("Eigen does not mix dtypes");
    Scalars::dispatch(in[0].dtype(), [&]<class T>(T) {
      if (in.size() == 1) assign(result, as_array<T>(in[0]));
      for (size_t i = 1; i < in.size(); ++i) {
        assign(result, expression(as_array<T>(i == 1 ? in[0] : result), as_array<T>(in[i])));
      }
    });
  });
}

}  // namespace opconform::eigen
