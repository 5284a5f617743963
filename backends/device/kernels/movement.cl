// These kernels move bits, and know a dtype only by its width in bytes.

FUNCTION void move(GLOBAL const void* from, i64 source, GLOBAL void* to, i64 target, i32 width) {
  switch (width) {
    case 1:
      ELEMENT(u8, to, target) = ELEMENT(const u8, from, source);
      break;
    case 2:
      ELEMENT(u16, to, target) = ELEMENT(const u16, from, source);
      break;
    case 4:
      ELEMENT(u32, to, target) = ELEMENT(const u32, from, source);
      break;
    case 8:
      ELEMENT(u64, to, target) = ELEMENT(const u64, from, source);
      break;
    default:
      ELEMENT(u64, to, 2 * target) = ELEMENT(const u64, from, 2 * source);
      ELEMENT(u64, to, 2 * target + 1) = ELEMENT(const u64, from, 2 * source + 1);
  }
}

KERNEL assign_kernel(GLOBAL const void* input, View view, i32 width, GLOBAL void* output,
                     i64 count) {
  FOR_EACH(i, count) move(input, offset_in(&view, i), output, i, width);
}

FUNCTION i64 wrapped(i64 index, i64 period) { return (index % period + period) % period; }

// The index that stands in for one that may lie outside its axis, or -1 for the fill value.
FUNCTION i64 source_index(i64 mode, i64 index, i64 extent) {
  if (index >= 0 && index < extent) return index;
  if (mode == pad_constant) return -1;
  if (mode == pad_edge || extent == 1) return index < 0 ? 0 : extent - 1;
  if (mode == pad_wrap) return wrapped(index, extent);
  const i64 phase = wrapped(index, 2 * (extent - 1));
  return phase < extent ? phase : 2 * (extent - 1) - phase;
}

KERNEL pad_kernel(GLOBAL const void* input, Padding padding, i32 width, GLOBAL const void* fill,
                  GLOBAL void* output, i64 count) {
  FOR_EACH(i, count) {
    i64 offset = 0;
    i64 rest = i;
    for (i64 axis = padding.rank - 1; axis >= 0 && offset >= 0; --axis) {
      const i64 index = source_index(
          padding.mode, rest % padding.padded[axis] - padding.before[axis], padding.extent[axis]);
      offset = index < 0 ? -1 : offset + index * padding.stride[axis];
      rest /= padding.padded[axis];
    }
    move(offset < 0 ? fill : input, offset < 0 ? 0 : offset, output, i, width);
  }
}

KERNEL where_kernel(GLOBAL const u8* condition, View condition_view, GLOBAL const void* x,
                    View x_view, GLOBAL const void* y, View y_view, i32 width, GLOBAL void* output,
                    i64 count) {
  FOR_EACH(i, count) {
    const bool holds = condition[offset_in(&condition_view, i)] != 0;
    move(holds ? x : y, holds ? offset_in(&x_view, i) : offset_in(&y_view, i), output, i, width);
  }
}

KERNEL check_indices_kernel(GLOBAL const void* indices, View view, i32 dtype, i64 extent, i64 count,
                            GLOBAL i32* outside) {
  FOR_EACH(i, count) {
    const i64 index = load(indices, dtype, offset_in(&view, i));
    if (index < -extent || index >= extent) raise_flag(outside);
  }
}

// `others` walks the data along every axis but the indexed one, which has `extent` and `stride`.
KERNEL gather_kernel(GLOBAL const void* data, View others, i64 extent, i64 stride,
                     GLOBAL const void* indices, View which, i32 index_dtype, i32 width,
                     GLOBAL void* output, i64 count) {
  FOR_EACH(i, count) {
    const i64 index = load(indices, index_dtype, offset_in(&which, i));
    const i64 along = index < 0 ? index + extent : index;
    move(data, offset_in(&others, i) + along * stride, output, i, width);
  }
}
