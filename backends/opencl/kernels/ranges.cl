KERNEL arange_kernel(Number start, Number step, GLOBAL void* output, i32 dtype, i64 count) {
  FOR_EACH(i, count) store_converted(output, dtype, i, plus(start, times((Number)i, step)));
}
