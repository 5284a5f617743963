// `rows.lanes` neighbouring work-items share a row. Each folds every lanes-th element, and a tree
// in local memory folds their results. Work-items past the last row still meet every barrier.

#define FOR_EACH_ROW(row, rows)                                                        \
  for (i64 first = group_id() * group_size, row = (first + local_id()) / (rows).lanes; \
       first < (rows).count * (rows).lanes;                                            \
       first += group_count() * group_size, row = (first + local_id()) / (rows).lanes)

#define FOR_EACH_IN_ROW(k, row, rows) \
  for (i64 k = lane_in(&(rows)); row < (rows).count && k < (rows).length; k += (rows).lanes)

FUNCTION i32 lane_in(const Rows* rows) { return local_id() & ((i32)rows->lanes - 1); }

// One work-item of each row stores its result.
FUNCTION bool leads(const Rows* rows, i64 row) { return row < rows->count && lane_in(rows) == 0; }

FUNCTION Number load_from_row(GLOBAL const void* data, i32 dtype, const Rows* rows, i64 row,
                              i64 k) {
  return load(data, dtype, offset_in(&rows->starts, row) + offset_in(&rows->along, k));
}

FUNCTION Number identity(i32 fold, i32 dtype) {
  if (fold == fold_sum) return 0;
  if (fold == fold_product) return 1;
#if defined(IN_FLOATS)
  return fold == fold_max ? -INFINITY : INFINITY;
#elif defined(IN_INT64)
  const Number lowest = (Number)(~(u64)0 << (integer_bits(dtype) - 1));
  return fold == fold_max ? lowest : ~lowest;
#else
  return fold == fold_max ? 0 : dtype == dtype_bool ? 1 : ~(u64)0;
#endif
}

FUNCTION Number combine(i32 fold, Number a, Number b) {
  if (fold == fold_sum) return plus(a, b);
  if (fold == fold_product) return times(a, b);
  return (fold == fold_max ? a > b : a < b) || a != a ? a : b;  // A NaN wins.
}

FUNCTION Number term_of(i32 term, Number x) {
#if defined(IN_FLOATS)
  if (term == term_exponential) return exp(x);
#endif
  return term == term_magnitude ? magnitude(x) : term == term_square ? times(x, x) : x;
}

// Folds term(x - shift). Every lane gets the result for its row.
FUNCTION Number fold_row(i32 fold, i32 term, Number shift, GLOBAL const void* data, i32 dtype,
                         const Rows* rows, i64 row, LOCAL Number* scratch) {
  const i32 id = local_id();
  Number own = identity(fold, dtype);
  FOR_EACH_IN_ROW(k, row, *rows) {
    const Number x = load_from_row(data, dtype, rows, row, k);
    own = combine(fold, own, term_of(term, minus(x, shift)));
  }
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
