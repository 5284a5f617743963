// Zero beyond the edges, so that a partial tile needs no code of its own.
FUNCTION Number entry(GLOBAL const void* data, i32 dtype, const Matrices* matrices, i64 start,
                      i64 row, i64 column) {
  if (row >= matrices->rows || column >= matrices->columns) return 0;
  return load(data, dtype, start + row * matrices->row_stride + column * matrices->column_stride);
}

// A work-group computes one square tile of the result, from tiles staged in local memory.
KERNEL matmul_kernel(GLOBAL const void* a, Matrices left, GLOBAL const void* b, Matrices right,
                     i32 dtype, GLOBAL void* output, i64 tiles, i64 tiles_down, i64 tiles_across) {
  LOCAL_ARRAY Number left_tile[tile_size][tile_size];
  LOCAL_ARRAY Number right_tile[tile_size][tile_size];
  const i32 y = local_id() / tile_size;
  const i32 x = local_id() % tile_size;
  for (i64 tile = group_id(); tile < tiles; tile += group_count()) {
    const i64 matrix = tile / tiles_across / tiles_down;
    const i64 row = tile / tiles_across % tiles_down * tile_size + y;
    const i64 column = tile % tiles_across * tile_size + x;
    const i64 left_start = offset_in(&left.starts, matrix);
    const i64 right_start = offset_in(&right.starts, matrix);
    Number sum = 0;
    for (i64 depth = 0; depth < left.columns; depth += tile_size) {
      left_tile[y][x] = entry(a, dtype, &left, left_start, row, depth + x);
      right_tile[y][x] = entry(b, dtype, &right, right_start, depth + y, column);
      group_barrier();
      for (i32 k = 0; k < tile_size; ++k) sum = plus(sum, times(left_tile[y][k], right_tile[k][x]));
      group_barrier();
    }
    if (row < left.rows && column < right.columns) {
      store(output, dtype, (matrix * left.rows + row) * right.columns + column, sum);
    }
  }
}
