#define UNARY(name, write, expression)                                                      \
  KERNEL name##_kernel(GLOBAL const void* input, View view, i32 dtype, GLOBAL void* output, \
                       i32 output_dtype, i64 count) {                                       \
    FOR_EACH(i, count) {                                                                    \
      const Number x = load(input, dtype, offset_in(&view, i));                             \
      write(output, output_dtype, i, expression);                                           \
    }                                                                                       \
  }

#define BINARY(name, expression)                                                          \
  KERNEL name##_kernel(GLOBAL const void* left, View left_view, GLOBAL const void* right, \
                       View right_view, i32 dtype, GLOBAL void* output, i64 count,        \
                       GLOBAL i32* divided_by_zero) {                                     \
    FOR_EACH(i, count) {                                                                  \
      const Number a = load(left, dtype, offset_in(&left_view, i));                       \
      const Number b = load(right, dtype, offset_in(&right_view, i));                     \
      store(output, dtype, i, expression);                                                \
    }                                                                                     \
  }

FUNCTION Number quotient(Number a, Number b, GLOBAL i32* divided_by_zero) {
#if !defined(IN_FLOATS)
  if (b == 0) {
    raise_flag(divided_by_zero);
    return 0;
  }
#endif
#if defined(IN_INT64)
  if (b == -1) return times(a, b);  // Dividing the lowest integer would trap.
#endif
  return a / b;
}

BINARY(add, plus(a, b))
BINARY(mul, times(a, b))
BINARY(div, quotient(a, b, divided_by_zero))
UNARY(cast, store_converted, x)

#if defined(IN_FLOATS)
// PoCL 3.1's float64 exp overflows 2e-6 before the true result does.
FUNCTION Number exponential(Number x) { return x > 709 ? exp(x - 1) * exp((Number)1) : exp(x); }

// PoCL 3.1's float32 tanh never reaches 1, even at infinity. Past 20, every dtype rounds to it.
FUNCTION Number hyperbolic_tangent(Number x) {
  return fabs(x) > 20 ? copysign((Number)1, x) : tanh(x);
}

UNARY(exp, store, exponential(x))
UNARY(sqrt, store, sqrt(x))
UNARY(tanh, store, hyperbolic_tangent(x))
#endif
