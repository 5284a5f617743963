#if defined(IN_FLOATS)

// A literal with a fraction is a double, which a device may lack.
#if defined(IN_FLOAT32)
#define REAL(literal) literal##f
#else
#define REAL(literal) literal
#endif

// PoCL 3.1's float64 exp overflows 2e-6 before the true result does.
FUNCTION Number exponential(Number x) { return x > 709 ? exp(x - 1) * exp((Number)1) : exp(x); }

// PoCL 3.1's float32 tanh never reaches 1, even at infinity. Past 20, every dtype rounds to it.
FUNCTION Number hyperbolic_tangent(Number x) {
  return fabs(x) > 20 ? copysign((Number)1, x) : tanh(x);
}

FUNCTION Number sigmoid(Number x) {
  const Number small = exp(-fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

FUNCTION Number softplus(Number x) { return (x < 0 ? 0 : x) + log1p(exp(-fabs(x))); }

FUNCTION Number within_unit(Number x) { return x < 0 ? 0 : x > 1 ? 1 : x; }

FUNCTION Number gelu_tanh(Number x) {
  const Number inner = REAL(0.79788456080286535588) * (x + REAL(0.044715) * (x * x * x));
  return x / 2 * (1 + hyperbolic_tangent(inner));
}

FUNCTION Number of_floats(i32 function, Number x, Number alpha, Number beta) {
  // clang-format off
  switch (function) {
    case unary_isnan: return x != x;
    case unary_isinf: return !isinf(x) ? 0 : x < 0 ? alpha : beta;
    case unary_ceil: return ceil(x);
    case unary_floor: return floor(x);
    case unary_round: return rint(x);
    case unary_trunc: return trunc(x);
    case unary_sqrt: return sqrt(x);
    case unary_rsqrt: return rsqrt(x);
    case unary_reciprocal: return 1 / x;
    case unary_exp: return exponential(x);
    case unary_expm1: return expm1(x);
    case unary_erf: return erf(x);
    case unary_log: return log(x);
    case unary_log2: return log2(x);
    case unary_log10: return log10(x);
    case unary_log1p: return log1p(x);
    case unary_sin: return sin(x);
    case unary_cos: return cos(x);
    case unary_tan: return tan(x);
    case unary_asin: return asin(x);
    case unary_acos: return acos(x);
    case unary_atan: return atan(x);
    case unary_sinh: return sinh(x);
    case unary_cosh: return cosh(x);
    case unary_tanh: return hyperbolic_tangent(x);
    case unary_asinh: return asinh(x);
    case unary_acosh: return acosh(x);
    case unary_atanh: return atanh(x);
    case unary_sigmoid: return sigmoid(x);
    case unary_softplus: return softplus(x);
    case unary_softsign: return x / (1 + fabs(x));
    case unary_hard_sigmoid: return within_unit(alpha * x + beta);
    case unary_hard_swish: return x * within_unit(x / 6 + REAL(0.5));
    case unary_swish: return x * sigmoid(alpha * x);
    case unary_mish: return x * hyperbolic_tangent(softplus(x));
    case unary_gelu: return x / 2 * (1 + erf(x * REAL(0.70710678118654752440)));
    case unary_gelu_tanh: return gelu_tanh(x);
    case unary_leaky_relu: return x < 0 ? alpha * x : x;
    case unary_elu: return x < 0 ? alpha * expm1(x) : x;
    default: return beta * (x > 0 ? x : alpha * expm1(x));  // selu
  }
  // clang-format on
}

#endif

FUNCTION Number unary(i32 function, Number x, Number alpha, Number beta) {
  // clang-format off
  switch (function) {
    case unary_abs: return magnitude(x);
    case unary_neg: return negative(x);
    case unary_sign: return x > 0 ? 1 : x < 0 ? negative(1) : x;
    case unary_relu: return x < 0 ? 0 : x;
#if defined(IN_FLOATS)
    default: return of_floats(function, x, alpha, beta);
#else
    case unary_logical_not: return x == 0;
    default: return ~x;
#endif
  }
  // clang-format on
}

KERNEL unary_kernel(i32 function, Number alpha, Number beta, GLOBAL const void* input, View view,
                    i32 dtype, GLOBAL void* output, i32 output_dtype, i64 count) {
  FOR_EACH(i, count) {
    const Number x = load(input, dtype, offset_in(&view, i));
    store_converted(output, output_dtype, i, unary(function, x, alpha, beta));
  }
}

// Either bound may be null.
KERNEL clip_kernel(GLOBAL const void* input, View view, i32 dtype, GLOBAL const void* low,
                   GLOBAL const void* high, GLOBAL void* output, i64 count) {
  FOR_EACH(i, count) {
    Number x = load(input, dtype, offset_in(&view, i));
    if (low != 0 && x < load(low, dtype, 0)) x = load(low, dtype, 0);
    if (high != 0 && x > load(high, dtype, 0)) x = load(high, dtype, 0);
    store(output, dtype, i, x);
  }
}
