#if defined(IN_FLOATS)

// `inner` is the output's stride along a row.
KERNEL softmax_kernel(i32 logarithm, GLOBAL const void* data, Rows rows, i32 dtype,
                      GLOBAL void* output, i64 inner) {
  LOCAL_ARRAY Number scratch[group_size];
  FOR_EACH_ROW(row, rows) {
    const Number peak = fold_row(fold_max, term_plain, 0, data, dtype, &rows, row, scratch);
    const Number total =
        fold_row(fold_sum, term_exponential, peak, data, dtype, &rows, row, scratch);
    FOR_EACH_IN_ROW(k, row, rows) {
      const Number below = load_from_row(data, dtype, &rows, row, k) - peak;
      store(output, dtype, (row / inner * rows.length + k) * inner + row % inner,
            logarithm ? below - log(total) : exp(below) / total);
    }
  }
}

// Without `centers` it is the RMS norm. `bias`, `means` and `inverse_deviations` may be null.
KERNEL layer_norm_kernel(i32 centers, Number epsilon, GLOBAL const void* data, Rows rows,
                         GLOBAL const void* scale, View scale_view, GLOBAL const void* bias,
                         View bias_view, i32 dtype, GLOBAL void* output, i32 stash_dtype,
                         GLOBAL void* means, GLOBAL void* inverse_deviations) {
  LOCAL_ARRAY Number scratch[group_size];
  FOR_EACH_ROW(row, rows) {
    const Number sum = fold_row(fold_sum, term_plain, 0, data, dtype, &rows, row, scratch);
    const Number mean = centers ? sum / rows.length : 0;
    const Number squares = fold_row(fold_sum, term_square, mean, data, dtype, &rows, row, scratch);
    const Number inverse = 1 / sqrt(squares / rows.length + epsilon);
    FOR_EACH_IN_ROW(k, row, rows) {
      const i64 at = row * rows.length + k;
      const Number standard = (load_from_row(data, dtype, &rows, row, k) - mean) * inverse;
      const Number scaled = standard * load(scale, dtype, offset_in(&scale_view, at));
      store(output, dtype, at,
            bias != 0 ? scaled + load(bias, dtype, offset_in(&bias_view, at)) : scaled);
    }
    if (leads(&rows, row) && means != 0) store_converted(means, stash_dtype, row, mean);
    if (leads(&rows, row) && inverse_deviations != 0) {
      store_converted(inverse_deviations, stash_dtype, row, inverse);
    }
  }
}

#endif
