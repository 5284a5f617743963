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

FUNCTION Number binary(i32 function, Number a, Number b, GLOBAL i32* divided_by_zero) {
  // clang-format off
  switch (function) {
    case binary_add: return plus(a, b);
    case binary_sub: return minus(a, b);
    case binary_mul: return times(a, b);
    case binary_equal: return a == b;
    case binary_greater: return a > b;
    case binary_greater_equal: return a >= b;
    case binary_less: return a < b;
    case binary_less_equal: return a <= b;
#if defined(IN_FLOATS)
    case binary_atan2: return atan2(a, b);
    case binary_hypot: return hypot(a, b);
    case binary_copysign: return copysign(a, b);
#else
    case binary_and: return a & b;
    case binary_or: return a | b;
    case binary_xor: return a ^ b;
#endif
    default: return quotient(a, b, divided_by_zero);
  }
  // clang-format on
}

KERNEL binary_kernel(i32 function, GLOBAL const void* left, View left_view,
                     GLOBAL const void* right, View right_view, i32 dtype, GLOBAL void* output,
                     i32 output_dtype, i64 count, GLOBAL i32* divided_by_zero) {
  FOR_EACH(i, count) {
    const Number a = load(left, dtype, offset_in(&left_view, i));
    const Number b = load(right, dtype, offset_in(&right_view, i));
    store_converted(output, output_dtype, i, binary(function, a, b, divided_by_zero));
  }
}
