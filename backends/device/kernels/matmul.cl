// The terms of each sum that are staged between two barriers.
enum { tile_depth = 64 };

FUNCTION Number entry(GLOBAL const void* data, i32 dtype, const Matrices* matrices, i64 start,
                      i64 row, i64 column) {
  return load(data, dtype, start + row * matrices->row_stride + column * matrices->column_stride);
}

// alpha * a b + beta * c, where `c` may be null. A work-group computes one square tile of the
// result, from tiles staged in local memory.
KERNEL matmul_kernel(GLOBAL const void* a, Matrices left, GLOBAL const void* b, Matrices right,
                     GLOBAL const void* c, View addend, Number alpha, Number beta, i32 dtype,
                     GLOBAL void* output, i64 tiles, i64 tiles_down, i64 tiles_across) {
  LOCAL_ARRAY Number left_tile[tile_size][tile_depth];
  LOCAL_ARRAY Number right_tile[tile_depth][tile_size];
  const i32 y = local_id() / tile_size;
  const i32 x = local_id() % tile_size;
  for (i64 tile = group_id(); tile < tiles; tile += group_count()) {
    const i64 matrix = tile / tiles_across / tiles_down;
    const i64 row = tile / tiles_across % tiles_down * tile_size + y;
    const i64 column = tile % tiles_across * tile_size + x;
    const i64 left_start = offset_in(&left.starts, matrix);
    const i64 right_start = offset_in(&right.starts, matrix);
    const bool inside = row < left.rows && column < right.columns;
    Number sum = 0;
    for (i64 depth = 0; depth < left.columns; depth += tile_depth) {
      const i32 terms = (i32)min(left.columns - depth, (i64)tile_depth);
      for (i32 k = x; row < left.rows && k < terms; k += tile_size) {
        left_tile[y][k] = entry(a, dtype, &left, left_start, row, depth + k);
      }
      for (i32 k = y; column < right.columns && k < terms; k += tile_size) {
        right_tile[k][x] = entry(b, dtype, &right, right_start, depth + k, column);
      }
      group_barrier();
      for (i32 k = 0; inside && k < terms; ++k) {
        sum = plus(sum, times(left_tile[y][k], right_tile[k][x]));
      }
      group_barrier();
    }
    if (inside) {
      const i64 at = (matrix * left.rows + row) * right.columns + column;
      sum = times(alpha, sum);
      if (c != 0) sum = plus(sum, times(beta, load(c, dtype, offset_in(&addend, at))));
      store(output, dtype, at, sum);
    }
  }
}
