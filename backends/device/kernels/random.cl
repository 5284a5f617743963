// Element i depends only on the seed and on i, through Random123's Philox4x32-10.

typedef struct {
  u64 first;
  u64 second;
} RandomBits;

FUNCTION RandomBits random_bits(u64 seed, i64 index, u32 attempt) {
  const philox4x32_key_t key = {{(u32)seed, (u32)(seed >> 32)}};
  const philox4x32_ctr_t counter = {{(u32)index, (u32)(index >> 32), attempt, 0}};
  const philox4x32_ctr_t words = philox4x32_R(philox4x32_rounds, counter, key);
  const RandomBits bits = {(u64)words.v[0] << 32 | words.v[1], (u64)words.v[2] << 32 | words.v[3]};
  return bits;
}

#if defined(IN_FLOATS)

// In [0, 1), with every bit of Number's significand random.
FUNCTION Number unit(u64 bits) {
#if defined(IN_FLOAT32)
  return (float)(bits >> 40) * 0x1p-24f;
#else
  return (double)(bits >> 11) * 0x1p-53;
#endif
}

FUNCTION Number random_unit(u64 seed, i64 index) { return unit(random_bits(seed, index, 0).first); }

// The largest value of `dtype` that is less than `bound`.
FUNCTION Number last_below(Number bound, i32 dtype) {
  const Number before = nextafter(bound, (Number)-INFINITY);
  if (dtype == dtype_float32 || dtype == dtype_float64) return before;
  const u16 bits = narrow((float)before, dtype);
  if (widen(bits, dtype) < bound) return widen(bits, dtype);
  return widen(bits == 0 ? 0x8001 : bits >= 0x8000 ? bits + 1 : bits - 1, dtype);
}

// `drawn` is null, or holds a library's samples of (0, 1].
KERNEL uniform_kernel(u64 seed, GLOBAL const Number* drawn, Number low, Number high,
                      GLOBAL void* output, i32 dtype, i64 count) {
  const Number top = fmax(low, last_below(high, dtype));
  const Number scale = isinf(high - low) ? 2 : 1;
  FOR_EACH(i, count) {
    const Number share = drawn != 0 ? 1 - drawn[i] : random_unit(seed, i);
    const Number x = scale * (low / scale + share * (high / scale - low / scale));
    store(output, dtype, i, fmin(x, top));
  }
}

// The Box-Muller transform. The radius keeps all its bits near 0, where the tails come from.
FUNCTION Number random_normal(u64 seed, i64 index) {
  const RandomBits bits = random_bits(seed, index, 0);
  const Number radius = sqrt(-2 * log((Number)(bits.first | 1) * 0x1p-64f));
  return radius * cospi(2 * unit(bits.second));
}

// `drawn` is null, or holds a library's standard normal samples.
KERNEL normal_kernel(u64 seed, GLOBAL const Number* drawn, Number mean, Number scale,
                     GLOBAL void* output, i32 dtype, i64 count) {
  FOR_EACH(i, count) {
    store(output, dtype, i, mean + scale * (drawn != 0 ? drawn[i] : random_normal(seed, i)));
  }
}

KERNEL bernoulli_kernel(u64 seed, GLOBAL const void* input, View view, i32 dtype,
                        GLOBAL void* output, i32 output_dtype, i64 count, GLOBAL i32* invalid) {
  FOR_EACH(i, count) {
    const Number probability = load(input, dtype, offset_in(&view, i));
    if (!(probability >= 0 && probability <= 1)) raise_flag(invalid);
    store_converted(output, output_dtype, i, random_unit(seed, i) < probability ? 1 : 0);
  }
}

// `mask` may be null.
KERNEL dropout_kernel(u64 seed, GLOBAL const void* input, View view, i32 dtype, Number ratio,
                      Number scale, GLOBAL void* output, GLOBAL u8* mask, i64 count) {
  FOR_EACH(i, count) {
    const u8 kept = random_unit(seed, i) >= ratio;
    store(output, dtype, i, load(input, dtype, offset_in(&view, i)) * kept * scale);
    if (mask != 0) mask[i] = kept;
  }
}

// The running sums of each row's weights.
KERNEL cumulative_weights_kernel(GLOBAL const void* logits, View view, i32 dtype, i64 batch,
                                 i64 classes, GLOBAL Number* sums, GLOBAL i32* invalid) {
  FOR_EACH(row, batch) {
    const i64 end = (row + 1) * classes;
    Number peak = -INFINITY;
    for (i64 i = row * classes; i < end; ++i) {
      peak = fmax(peak, load(logits, dtype, offset_in(&view, i)));
    }
    Number sum = 0;
    for (i64 i = row * classes; i < end; ++i) {
      sum += exp(load(logits, dtype, offset_in(&view, i)) - peak);
      sums[i] = sum;
    }
    if (isnan(sum)) raise_flag(invalid);
  }
}

// Finds the first class whose running sum passes a uniform share of the total.
KERNEL multinomial_kernel(u64 seed, GLOBAL const Number* sums, i64 classes, i64 samples,
                          GLOBAL void* output, i32 dtype, i64 count) {
  FOR_EACH(i, count) {
    GLOBAL const Number* row = sums + i / samples * classes;
    const Number share = random_unit(seed, i) * row[classes - 1];
    i64 first = 0;
    for (i64 last = classes - 1; first < last;) {
      const i64 middle = first + (last - first) / 2;
      if (row[middle] > share) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    store_integer(output, dtype, i, (u64)first);
  }
}

#else

// Rejecting what lies past `span` leaves no modulo bias.
KERNEL randint_kernel(u64 seed, i64 low, u64 span, GLOBAL void* output, i32 dtype, i64 count) {
  const u64 mask = ~(u64)0 >> leading_zeros(span);
  FOR_EACH(i, count) {
    u64 drawn = span;
    for (u32 attempt = 0; drawn >= span; ++attempt) {
      drawn = random_bits(seed, i, attempt).first & mask;
    }
    store_integer(output, dtype, i, (u64)low + drawn);
  }
}

#endif
