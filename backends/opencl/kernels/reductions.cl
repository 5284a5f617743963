// `rows.lanes` neighbouring work-items share a row. Each folds every lanes-th element, and a tree
// in local memory folds their results. Work-items past the last row still meet every barrier.

enum Fold { fold_sum, fold_max };

#define FOR_EACH_ROW(row, rows)                                                        \
  for (i64 first = group_id() * group_size, row = (first + local_id()) / (rows).lanes; \
       first < (rows).count * (rows).lanes;                                            \
       first += group_count() * group_size, row = (first + local_id()) / (rows).lanes)

#define FOR_EACH_IN_ROW(k, row, rows) \
  for (i64 k = lane_in(&(rows)); row < (rows).count && k < (rows).length; k += (rows).lanes)

FUNCTION i32 lane_in(const Rows* rows) { return local_id() & ((i32)rows->lanes - 1); }

FUNCTION Number load_from_row(GLOBAL const void* data, i32 dtype, const Rows* rows, i64 row,
                              i64 k) {
  return load(data, dtype, offset_in(&rows->starts, row) + offset_in(&rows->along, k));
}

FUNCTION Number lowest(i32 dtype) {
#if defined(IN_FLOATS)
  return -INFINITY;
#elif defined(IN_INT64)
  return (Number)(~(u64)0 << (integer_bits(dtype) - 1));
#else
  return 0;
#endif
}

FUNCTION Number combine(enum Fold fold, Number a, Number b) {
  if (fold == fold_sum) return plus(a, b);
  return a > b || a != a ? a : b;  // A NaN wins.
}

// Every lane gets the result for its row.
FUNCTION Number fold_lanes(enum Fold fold, Number own, const Rows* rows, LOCAL Number* scratch) {
  const i32 id = local_id();
  scratch[id] = own;
  group_barrier();
  for (i32 reach = (i32)rows->lanes / 2; reach > 0; reach /= 2) {
    if (lane_in(rows) < reach) scratch[id] = combine(fold, scratch[id], scratch[id + reach]);
    group_barrier();
  }
  const Number result = scratch[id - lane_in(rows)];
  group_barrier();
  return result;
}

FUNCTION Number fold_row(enum Fold fold, GLOBAL const void* data, i32 dtype, const Rows* rows,
                         i64 row, LOCAL Number* scratch) {
  Number own = fold == fold_sum ? 0 : lowest(dtype);
  FOR_EACH_IN_ROW(k, row, *rows) own = combine(fold, own, load_from_row(data, dtype, rows, row, k));
  return fold_lanes(fold, own, rows, scratch);
}

#define REDUCTION(name, fold)                                                                \
  KERNEL name##_kernel(GLOBAL const void* data, Rows rows, i32 dtype, GLOBAL void* output) { \
    LOCAL_ARRAY Number scratch[group_size];                                                  \
    FOR_EACH_ROW(row, rows) {                                                                \
      const Number result = fold_row(fold, data, dtype, &rows, row, scratch);                \
      if (row < rows.count && lane_in(&rows) == 0) store(output, dtype, row, result);        \
    }                                                                                        \
  }

REDUCTION(reduce_sum, fold_sum)
REDUCTION(reduce_max, fold_max)

#if defined(IN_FLOATS)
// `inner` is the output's stride along a row.
KERNEL softmax_kernel(GLOBAL const void* data, Rows rows, i32 dtype, GLOBAL void* output,
                      i64 inner) {
  LOCAL_ARRAY Number scratch[group_size];
  FOR_EACH_ROW(row, rows) {
    const Number peak = fold_row(fold_max, data, dtype, &rows, row, scratch);
    Number own = 0;
    FOR_EACH_IN_ROW(k, row, rows) own += exp(load_from_row(data, dtype, &rows, row, k) - peak);
    const Number total = fold_lanes(fold_sum, own, &rows, scratch);
    FOR_EACH_IN_ROW(k, row, rows) {
      const Number weight = exp(load_from_row(data, dtype, &rows, row, k) - peak);
      store(output, dtype, (row / inner * rows.length + k) * inner + row % inner, weight / total);
    }
  }
}
#endif
