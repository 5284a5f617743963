// What a kernel is asked to compute. One kernel serves a whole family, so that a device compiles a
// few programs and not hundreds; all its work-items take the same branch.

// clang-format off
enum Unary {
  unary_abs, unary_neg, unary_sign, unary_relu, unary_logical_not, unary_bitwise_not,
  unary_isnan, unary_isinf, unary_ceil, unary_floor, unary_round, unary_trunc,
  unary_sqrt, unary_rsqrt, unary_reciprocal, unary_exp, unary_expm1, unary_erf,
  unary_log, unary_log2, unary_log10, unary_log1p,
  unary_sin, unary_cos, unary_tan, unary_asin, unary_acos, unary_atan,
  unary_sinh, unary_cosh, unary_tanh, unary_asinh, unary_acosh, unary_atanh,
  unary_sigmoid, unary_softplus, unary_softsign, unary_hard_sigmoid, unary_hard_swish,
  unary_swish, unary_mish, unary_gelu, unary_gelu_tanh, unary_leaky_relu, unary_elu, unary_selu
};

enum Binary {
  binary_add, binary_sub, binary_mul, binary_div,
  binary_equal, binary_greater, binary_greater_equal, binary_less, binary_less_equal,
  binary_and, binary_or, binary_xor, binary_atan2, binary_hypot, binary_copysign
};
// clang-format on

// A reduction is finish(fold of term(x)).
enum Term { term_plain, term_magnitude, term_square, term_exponential };
enum Fold { fold_sum, fold_product, fold_max, fold_min };
enum Finish { finish_plain, finish_mean, finish_root, finish_logarithm };
