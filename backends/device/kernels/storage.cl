// Between the dtype in memory and Number, the type that this program computes in.

#if defined(IN_FLOAT32)
typedef float Number;
#elif defined(IN_FLOAT64)
typedef double Number;
#elif defined(IN_INT64)
typedef i64 Number;
#else
typedef u64 Number;
#endif

#if defined(IN_FLOAT32) || defined(IN_FLOAT64)
#define IN_FLOATS 1
typedef Number Wrapping;
#else
typedef u64 Wrapping;  // Signed overflow is undefined.
#endif

#define ELEMENT(type, data, at) (((GLOBAL type*)(data))[at])

// Shares `count` indices among all work-items.
#define FOR_EACH(i, count) \
  for (i64 i = group_id() * group_size + local_id(); i < (count); i += group_count() * group_size)

FUNCTION i64 offset_in(const View* view, i64 index) {
  i64 offset = 0;
  for (i64 axis = view->rank - 1; axis > 0; --axis) {
    offset += index % view->extent[axis] * view->stride[axis];
    index /= view->extent[axis];
  }
  return offset + index * view->stride[0];
}

FUNCTION Number plus(Number a, Number b) { return (Number)((Wrapping)a + (Wrapping)b); }
FUNCTION Number minus(Number a, Number b) { return (Number)((Wrapping)a - (Wrapping)b); }
FUNCTION Number times(Number a, Number b) { return (Number)((Wrapping)a * (Wrapping)b); }
FUNCTION Number negative(Number x) { return (Number)(-(Wrapping)x); }

FUNCTION Number magnitude(Number x) {
#if defined(IN_FLOATS)
  return fabs(x);
#else
  return x < 0 ? negative(x) : x;
#endif
}

FUNCTION i32 integer_bits(i32 dtype) {
  if (dtype == dtype_int64 || dtype == dtype_uint64) return 64;
  if (dtype == dtype_int32 || dtype == dtype_uint32) return 32;
  return dtype == dtype_int16 || dtype == dtype_uint16 ? 16 : 8;
}

FUNCTION void store_integer(GLOBAL void* data, i32 dtype, i64 at, u64 x) {
  switch (integer_bits(dtype)) {
    case 8:
      ELEMENT(u8, data, at) = (u8)x;
      break;
    case 16:
      ELEMENT(u16, data, at) = (u16)x;
      break;
    case 32:
      ELEMENT(u32, data, at) = (u32)x;
      break;
    default:
      ELEMENT(u64, data, at) = x;
  }
}

// Rounds to the nearest float16 or bfloat16, ties to even.
FUNCTION u16 narrow(float x, i32 dtype) {
  if (dtype == dtype_float16) return half_from_float(x);
  const u32 bits = float_bits(x);
  return (u16)(isnan(x) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

FUNCTION float widen(u16 bits, i32 dtype) {
  if (dtype != dtype_float16) return float_from_bits((u32)bits << 16);
  // NVIDIA's conversion drops the sign of a NaN.
  return float_from_bits(float_bits(float_from_half(bits)) | (u32)(bits & 0x8000) << 16);
}

// `dtype` is one of those that compute in Number.
FUNCTION Number load(GLOBAL const void* data, i32 dtype, i64 at) {
#if defined(IN_FLOAT32)
  if (dtype != dtype_float32) return widen(ELEMENT(const u16, data, at), dtype);
#elif defined(IN_INT64)
  if (dtype == dtype_int8) return ELEMENT(const i8, data, at);
  if (dtype == dtype_int16) return ELEMENT(const i16, data, at);
  if (dtype == dtype_int32) return ELEMENT(const i32, data, at);
#elif defined(IN_UINT64)
  if (dtype == dtype_uint8 || dtype == dtype_bool) return ELEMENT(const u8, data, at);
  if (dtype == dtype_uint16) return ELEMENT(const u16, data, at);
  if (dtype == dtype_uint32) return ELEMENT(const u32, data, at);
#endif
  return ELEMENT(const Number, data, at);
}

// `dtype` is one of those that compute in Number.
FUNCTION void store(GLOBAL void* data, i32 dtype, i64 at, Number x) {
#if defined(IN_FLOAT32)
  if (dtype == dtype_float32) {
    ELEMENT(float, data, at) = x;
  } else {
    ELEMENT(u16, data, at) = narrow(x, dtype);
  }
#elif defined(IN_FLOAT64)
  ELEMENT(double, data, at) = x;
#else
  store_integer(data, dtype, at, (u64)x);
#endif
}

// The last bit of the result says whether anything was dropped, so that a second rounding, to 16
// bits, gives what a single one would.
FUNCTION float round_to_odd(Number x) {
#if defined(IN_FLOATS)
  const float nearest = (float)x;
  const u32 bits = float_bits(nearest);
  if (nearest == x || !isfinite(nearest) || (bits & 1) != 0) return nearest;
  return float_from_bits(fabs(x) > fabs(nearest) ? bits + 1 : bits - 1);
#else
  // Of the two neighbours that have 24 bits, this picks the odd one for either sign.
  const u64 last_kept = (u64)1 << max(0, 64 - 24 - leading_zeros(x > 0 ? x : ~x));
  const u64 dropped = (u64)x & (last_kept - 1);
  return (float)(Number)(dropped == 0 ? (u64)x : ((u64)x - dropped) | last_kept);
#endif
}

// An integer's two's complement. A float is truncated, and is zero if no 64-bit integer holds it.
FUNCTION u64 truncated(Number x) {
#if defined(IN_FLOATS)
  if (x < 0) return x >= -0x1p63f ? (u64)(i64)x : 0;
  return x < 0x1p64f ? (u64)x : 0;
#else
  return (u64)x;
#endif
}

// `dtype` is any number or bool.
FUNCTION void store_converted(GLOBAL void* data, i32 dtype, i64 at, Number x) {
  switch (dtype) {
    case dtype_bool:
      ELEMENT(u8, data, at) = x != 0;
      break;
    case dtype_float16:
    case dtype_bfloat16:
      ELEMENT(u16, data, at) = narrow(round_to_odd(x), dtype);
      break;
    case dtype_float32:
      ELEMENT(float, data, at) = (float)x;
      break;
#if defined(HAS_FLOAT64)
    case dtype_float64:
      ELEMENT(double, data, at) = (double)x;
      break;
#endif
    default:
      store_integer(data, dtype, at, truncated(x));
  }
}
