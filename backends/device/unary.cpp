#include "checks.hpp"
#include "dtypes.hpp"
#include "number.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

struct Function {
  Unary which;
  double alpha = 0;
  double beta = 0;
};

void map(Kernels& kernels, const abi::Call& call, const Function& function) {
  const oc_tensor& x = call.input(0);
  const Arithmetic arithmetic = arithmetic_of(x.dtype);
  const bool classifies = function.which == unary_isnan || function.which == unary_isinf;
  const oc_dtype result = classifies ? OC_BOOL : x.dtype;
  kernels.launch({"unary.cl", "unary", arithmetic}, groups_for(x.elements),
                 {function.which, Number(function.alpha, arithmetic).argument(),
                  Number(function.beta, arithmetic).argument(), device::input(x), view_of(x),
                  x.dtype, device::output(call, result, abi::shape(x)), result, x.elements});
}

void cast(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& x = call.input(0);
  if (call.dtype("to", OC_NO_DTYPE) >= OC_FLOAT8_E4M3FN) {
    throw abi::Unsupported("no kernel casts to a float8, or to 4 or 2 bits");
  }
  const oc_dtype result = result_dtype(kernels, call, "to", OC_NO_DTYPE, numbers_and_bool);
  kernels.launch({"conversion.cl", "cast", arithmetic_of(x.dtype)}, groups_for(x.elements),
                 {device::input(x), view_of(x), x.dtype,
                  device::output(call, result, abi::shape(x)), result, x.elements});
}

void clip(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& x = call.input(0);
  for (const oc_tensor* bound : {call.optional_input(1), call.optional_input(2)}) {
    if (bound == nullptr) continue;
    require_same_dtype(x, *bound);
    require(bound->rank == 0, "a bound must have rank 0");
  }
  kernels.launch({"unary.cl", "clip", arithmetic_of(x.dtype)}, groups_for(x.elements),
                 {device::input(x), view_of(x), x.dtype, input_or_null(call.optional_input(1)),
                  input_or_null(call.optional_input(2)),
                  device::output(call, x.dtype, abi::shape(x)), x.elements});
}

Function gelu(const abi::Call& call) {
  const std::string_view form = call.text("approximate", "none");
  require(form == "none" || form == "tanh", "there is no approximation '{}'", form);
  return {form == "tanh" ? unary_gelu_tanh : unary_gelu};
}

Function is_infinite(const abi::Call& call) {
  const auto detects = [&](const char* name) { return call.integer(name, 1) != 0 ? 1.0 : 0.0; };
  return {unary_isinf, detects("detect_negative"), detects("detect_positive")};
}

void add_with_attributes(const OpTable& ops) {
  using abi::Call;
  const auto add = [&](const char* op, Function (*read)(const Call&)) {
    ops.add(
        op, floats, [read](Kernels& kernels, const Call& call) { map(kernels, call, read(call)); },
        OC_IN_PLACE);
  };
  add("isinf", is_infinite);
  add("gelu", gelu);
  add("swish", [](const Call& call) { return Function{unary_swish, call.real("alpha", 1)}; });
  add("elu", [](const Call& call) { return Function{unary_elu, call.real("alpha", 1)}; });
  add("leaky_relu",
      [](const Call& call) { return Function{unary_leaky_relu, call.real("alpha", 0.01)}; });
  add("hard_sigmoid", [](const Call& call) {
    return Function{unary_hard_sigmoid, call.real("alpha", 0.2), call.real("beta", 0.5)};
  });
  add("selu", [](const Call& call) {
    return Function{unary_selu, call.real("alpha", 1.67326319217681884765625),
                    call.real("gamma", 1.05070102214813232421875)};
  });
}

struct Row {
  const char* op;
  Unary function;
  uint64_t dtypes = floats;
};

// clang-format off
constexpr Row without_attributes[] = {
    {"abs", unary_abs, numbers}, {"sign", unary_sign, numbers},
    {"neg", unary_neg, floats | signed_integers}, {"relu", unary_relu, floats | signed_integers},
    {"logical_not", unary_logical_not, truths}, {"bitwise_not", unary_bitwise_not, integers},
    {"isnan", unary_isnan}, {"erf", unary_erf},
    {"ceil", unary_ceil}, {"floor", unary_floor}, {"round", unary_round}, {"trunc", unary_trunc},
    {"sqrt", unary_sqrt}, {"rsqrt", unary_rsqrt}, {"reciprocal", unary_reciprocal},
    {"exp", unary_exp}, {"expm1", unary_expm1},
    {"log", unary_log}, {"log2", unary_log2}, {"log10", unary_log10}, {"log1p", unary_log1p},
    {"sin", unary_sin}, {"cos", unary_cos}, {"tan", unary_tan},
    {"asin", unary_asin}, {"acos", unary_acos}, {"atan", unary_atan},
    {"sinh", unary_sinh}, {"cosh", unary_cosh}, {"tanh", unary_tanh},
    {"asinh", unary_asinh}, {"acosh", unary_acosh}, {"atanh", unary_atanh},
    {"sigmoid", unary_sigmoid}, {"softplus", unary_softplus}, {"softsign", unary_softsign},
    {"hard_swish", unary_hard_swish}, {"mish", unary_mish}};
// clang-format on

}  // namespace

void add_unary(const OpTable& ops) {
  for (const Row& row : without_attributes) {
    ops.add(
        row.op, row.dtypes,
        [&row](Kernels& kernels, const abi::Call& call) { map(kernels, call, {row.function}); },
        OC_IN_PLACE);
  }
  add_with_attributes(ops);
  ops.add("clip", numbers, clip, OC_IN_PLACE);
  ops.add("cast", numbers_and_bool, cast);
}

}  // namespace opconform::device
