FUNCTION Number finished(i32 finish, Number folded, i64 length) {
#if defined(IN_FLOATS)
  if (finish == finish_root) return sqrt(folded);
  if (finish == finish_logarithm) return log(folded);
#else
  if (length == 0) return folded;
#endif
  return finish == finish_mean ? folded / (Number)length : folded;
}

KERNEL reduce_kernel(i32 term, i32 fold, i32 finish, GLOBAL const void* data, Rows rows, i32 dtype,
                     GLOBAL void* output) {
  LOCAL_ARRAY Number scratch[group_size];
  FOR_EACH_ROW(row, rows) {
    const Number folded = fold_row(fold, term, 0, data, dtype, &rows, row, scratch);
    if (leads(&rows, row)) store(output, dtype, row, finished(finish, folded, rows.length));
  }
}

// Each lane looks for the extreme among its own elements, and the leader picks among the lanes.
KERNEL locate_kernel(i32 fold, i32 wants_last, GLOBAL const void* data, Rows rows, i32 dtype,
                     GLOBAL i64* output) {
  LOCAL_ARRAY Number scratch[group_size];
  LOCAL_ARRAY i64 places[group_size];
  FOR_EACH_ROW(row, rows) {
    const Number extreme = fold_row(fold, term_plain, 0, data, dtype, &rows, row, scratch);
    i64 place = wants_last ? -1 : rows.length;
    FOR_EACH_IN_ROW(k, row, rows) {
      const Number x = load_from_row(data, dtype, &rows, row, k);
      if (x == extreme || x != x) place = wants_last ? k : min(place, k);
    }
    places[local_id()] = place;
    group_barrier();
    if (leads(&rows, row)) {
      for (i32 lane = 1; lane < rows.lanes; ++lane) {
        const i64 other = places[local_id() + lane];
        place = wants_last ? max(place, other) : min(place, other);
      }
      output[row] = place;
    }
    group_barrier();
  }
}

#if defined(IN_FLOATS)
KERNEL logsumexp_kernel(GLOBAL const void* data, Rows rows, i32 dtype, GLOBAL void* output) {
  LOCAL_ARRAY Number scratch[group_size];
  FOR_EACH_ROW(row, rows) {
    const Number peak = fold_row(fold_max, term_plain, 0, data, dtype, &rows, row, scratch);
    const Number shift = isinf(peak) ? 0 : peak;
    const Number total =
        fold_row(fold_sum, term_exponential, shift, data, dtype, &rows, row, scratch);
    if (leads(&rows, row)) store(output, dtype, row, shift + log(total));
  }
}
#endif
