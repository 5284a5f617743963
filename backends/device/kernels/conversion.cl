KERNEL arange_kernel(Number start, Number step, GLOBAL void* output, i32 dtype, i64 count) {
  FOR_EACH(i, count) store_converted(output, dtype, i, plus(start, times((Number)i, step)));
}

KERNEL cast_kernel(GLOBAL const void* input, View view, i32 dtype, GLOBAL void* output,
                   i32 output_dtype, i64 count) {
  FOR_EACH(i, count) {
    store_converted(output, output_dtype, i, load(input, dtype, offset_in(&view, i)));
  }
}
