// The constants and argument structs that the host and the kernels share. Every field is 64 bits
// wide, so that all compilers lay them out alike.

enum { most_axes = 8, tile_size = 8, group_size = tile_size * tile_size };

// Maps a row-major index to an offset in elements.
typedef struct {
  i64 rank;
  i64 extent[most_axes];
  i64 stride[most_axes];
} View;

// The slices that a reduction combines.
typedef struct {
  View starts;
  View along;
  i64 count;
  i64 length;
  i64 lanes;  // The work-items that share a row: a power of two, at most group_size.
} Rows;

typedef struct {
  View starts;
  i64 rows;
  i64 row_stride;
  i64 columns;
  i64 column_stride;
} Matrices;

enum PadMode { pad_constant, pad_reflect, pad_edge, pad_wrap };

typedef struct {
  i64 rank;
  i64 mode;
  i64 extent[most_axes];
  i64 stride[most_axes];
  i64 before[most_axes];
  i64 padded[most_axes];
} Padding;
