#include "elementwise.hpp"
#include "ops.hpp"

namespace opconform::eigen {
namespace {

using Flags = Types<bool>;

void isinf(const abi::Call& call) {
  if (call.integer("detect_negative", 1) == 0 || call.integer("detect_positive", 1) == 0) {
    throw abi::Unsupported("Eigen's isInf finds both infinities");
  }
  run_elementwise(call, [](const std::vector<Dense>& in, const Dense& result) {
    Floats::dispatch(in[0].dtype(),
                     [&]<class T>(T) { assign(result, as_array<T>(in[0]).isInf()); });
  });
}

void select(const std::vector<Dense>& in, const Dense& result) {
  dispatch_width(result.dtype(), [&]<class T>(T) {
    assign(result, as_array<bool>(in[0]).select(as_array<T>(in[1]), as_array<T>(in[2])));
  });
}

}  // namespace

void add_logic(const oc_setup& setup) {
  add_binary<Reals>(setup, "equal", std::equal_to{});
  add_binary<Numbers>(setup, "less", std::less{});
  add_binary<Numbers>(setup, "less_or_equal", std::less_equal{});
  add_binary<Numbers>(setup, "greater", std::greater{});
  add_binary<Numbers>(setup, "greater_or_equal", std::greater_equal{});
  add_binary<Flags>(setup, "And", std::logical_and{});
  add_binary<Flags>(setup, "Or", std::logical_or{});
  add_binary<Flags>(setup, "Xor", std::bit_xor{});
  add_unary<Flags>(setup, "Not", std::logical_not{});
  add_elementwise(setup, "where", OC_EVERY_DTYPE, select);
  abi::add_op(setup, "isinf", Floats::dtypes, 0, isinf);
}

}  // namespace opconform::eigen
