// Every bug of kernels/, with the smallest case that shows it, worked out from its code.
#pragma once

#include <cstdint>
#include <vector>

namespace opconform::planted {

struct Bug {
  const char* name;
  const char* op;
  const char* dtype;
  const char* kind;
  int64_t elements;  ///< Summed over the data inputs; of the output if there are none.
  int64_t rank;      ///< Likewise; the lowest among cases of that many elements.
};

// clang-format off
inline const std::vector<Bug> bugs{
    {"exp_drops_tail",                 "exp",        "float32", "unwritten_output", 9, 1},
    {"exp_last_lane_repeats",          "exp",        "float32", "wrong_value",      15, 1},
    {"exp_8_ulp_off",                  "exp",        "float32", "inaccurate",       1, 0},
    {"exp_flushes_to_zero",            "exp",        "float32", "inaccurate",       1, 0},
    {"exp_clamps_in_vectors",          "exp",        "float32", "wrong_value",      8, 1},
    {"exp_bad_table_range",            "exp",        "float32", "wrong_value",      1, 0},
    {"exp_overflows_early",            "exp",        "float32", "wrong_value",      1, 0},
    {"exp_threads_drop_remainder",     "exp",        "float32", "unwritten_output", 65537, 1},
    {"exp_16_bit_index",               "exp",        "float32", "wrong_value",      65537, 1},
    {"exp_reads_whole_vector",         "exp",        "float32", "out_of_bounds",    1, 0},
    {"exp_writes_whole_vector",        "exp",        "float32", "out_of_bounds",    9, 1},
    {"exp_uses_input_as_scratch",      "exp",        "float32", "input_modified",   32, 1},
    {"exp_aligned_load",               "exp",        "float32", "crash",            8, 1},
    {"exp_ignores_strides",            "exp",        "float32", "wrong_value",      2, 1},
    {"exp_through_float",              "exp",        "float64", "wrong_value",      1, 0},
    {"exp_bad_half_entry",             "exp",        "float16", "wrong_value",      1, 0},
    {"tanh_overflows",                 "tanh",       "float32", "wrong_value",      1, 0},
    {"tanh_cancels",                   "tanh",       "float32", "wrong_value",      1, 0},
    {"tanh_loses_zero_sign",           "tanh",       "float32", "wrong_value",      1, 0},
    {"tanh_rereads_in_place",          "tanh",       "float32", "wrong_value",      1, 0},
    {"sqrt_by_reciprocal",             "sqrt",       "float32", "wrong_value",      8, 1},
    {"sqrt_of_magnitude",              "sqrt",       "float32", "wrong_value",      1, 0},
    {"sqrt_repeats_lone_last",         "sqrt",       "float32", "wrong_value",      5, 1},
    {"sqrt_races",                     "sqrt",       "float32", "nondeterministic", 1024, 1},
    // [3,1] + [3] has nine results.
    {"add_drops_tail",                 "add",        "float32", "unwritten_output", 6, 3},
    {"add_fast_path_drops_tail",       "add",        "float32", "unwritten_output", 18, 2},
    {"add_through_double",             "add",        "int64",   "wrong_value",      2, 0},
    {"add_has_five_axes",              "add",        "float32", "crash",            2, 6},
    {"add_truncates_half",             "add",        "float16", "wrong_value",      2, 0},
    {"add_misreads_channels_last",     "add",        "float32", "wrong_value",      3, 3},
    // [0,1] + [0].
    {"add_broadcasts_by_maximum",      "add",        "float32", "wrong_shape",      0, 3},
    {"mul_skips_zero",                 "mul",        "float32", "wrong_value",      2, 0},
    {"mul_through_float",              "mul",        "int32",   "wrong_value",      2, 0},
    {"div_by_reciprocal",              "div",        "float32", "wrong_value",      2, 0},
    {"div_floors",                     "div",        "int32",   "wrong_value",      2, 0},
    {"div_by_zero_unchecked",          "div",        "int32",   "crash",            2, 0},
    {"div_swaps_scalar",               "div",        "float32", "wrong_value",      3, 1},
    {"cast_rounds_twice",              "cast",       "float64", "wrong_value",      1, 0},
    {"cast_takes_low_word",            "cast",       "int64",   "wrong_value",      1, 0},
    {"cast_rounds_to_integer",         "cast",       "float32", "wrong_value",      1, 0},
    {"cast_tests_low_byte",            "cast",       "int32",   "wrong_value",      1, 0},
    {"cast_ignores_float64",           "cast",       "float32", "wrong_dtype",      0, 1},
    {"assign_copies_whole_pages",      "assign",     "float32", "unwritten_output", 1025, 1},
    {"assign_streams_badly",           "assign",     "float32", "wrong_value",      1 << 20, 1},
    {"assign_mistakes_zero_stride",    "assign",     "float32", "out_of_bounds",    2, 1},
    {"assign_looks_behind",            "assign",     "float32", "out_of_bounds",    2, 1},
    {"sum_drops_tail",                 "reduce_sum", "float32", "wrong_value",      17, 1},
    {"sum_loses_one_after_2048",       "reduce_sum", "float32", "wrong_value",      2049, 1},
    {"sum_counts_in_half",             "reduce_sum", "float32", "wrong_value",      65505, 1},
    {"sum_accumulates_in_half",        "reduce_sum", "float16", "inaccurate",       3, 1},
    {"sum_keeps_negative_axis",        "reduce_sum", "float32", "wrong_shape",      0, 1},
    {"sum_ignores_noop",               "reduce_sum", "float32", "wrong_shape",      0, 1},
    {"sum_skips_empty",                "reduce_sum", "float32", "unwritten_output", 0, 1},
    {"sum_in_32_bits",                 "reduce_sum", "int64",   "wrong_value",      1, 0},
    {"sum_long_rows_in_32_bits",       "reduce_sum", "int64",   "wrong_value",      32769, 1},
    {"sum_assumes_sorted_axes",        "reduce_sum", "float32", "wrong_shape",      0, 2},
    {"sum_column_tile",                "reduce_sum", "float32", "wrong_value",      8, 2},
    {"sum_skips_bad_axis",             "reduce_sum", "float32", "accepts_invalid",  0, 1},
    {"max_starts_at_zero",             "reduce_max", "float32", "wrong_value",      1, 0},
    {"max_starts_at_lowest",           "reduce_max", "float32", "wrong_value",      1, 0},
    {"max_compares_signed_halves",     "reduce_max", "int64",   "wrong_value",      2, 1},
    {"max_skips_lone_last",            "reduce_max", "float32", "wrong_value",      33, 1},
    {"max_long_rows_start_at_zero",    "reduce_max", "float32", "wrong_value",      32769, 1},
    {"max_long_rows_drop_tail",        "reduce_max", "float32", "wrong_value",      32769, 1},
    {"softmax_long_rows_keep_maximum", "softmax",    "float32", "wrong_value",      16385, 1},
    {"softmax_long_rows_drop_tail",    "softmax",    "float32", "wrong_value",      16385, 1},
    {"softmax_keeps_maximum",          "softmax",    "float32", "wrong_value",      1, 1},
    {"softmax_maximum_starts_at_zero", "softmax",    "float32", "wrong_value",      1, 1},
    {"softmax_ignores_axis",           "softmax",    "float32", "wrong_value",      2, 2},
    {"softmax_sums_one_block",         "softmax",    "float32", "wrong_value",      1025, 1},
    {"softmax_spoils_mask",            "softmax",    "float32", "wrong_value",      2, 1},
    {"softmax_adds_epsilon",           "softmax",    "float32", "inaccurate",       1, 1},
    {"matmul_drops_k_tail",            "matmul",     "float32", "wrong_value",      10, 2},
    {"matmul_uses_tf32",               "matmul",     "float32", "inaccurate",       2, 2},
    {"matmul_accumulates_in_half",     "matmul",     "float16", "inaccurate",       4, 2},
    {"matmul_lone_row_in_tile",        "matmul",     "float32", "wrong_value",      10, 3},
    {"matmul_column_index_wraps",      "matmul",     "float32", "wrong_value",      66, 3},
    {"matmul_reuses_first_batch",      "matmul",     "float32", "wrong_value",      3, 4},
    {"matmul_misreads_transposed",     "matmul",     "float32", "wrong_value",      6, 3},
    {"matmul_skips_empty_k",           "matmul",     "float32", "unwritten_output", 0, 2},
    {"matmul_overwrites_panel",        "matmul",     "float32", "wrong_value",      514, 2},
    {"matmul_tiles_overwrite_panel",   "matmul",     "float32", "wrong_value",      8224, 4},
    {"matmul_skips_zero",              "matmul",     "float32", "wrong_value",      2, 2},
    // [32,33] times [33,32].
    {"matmul_blocked_path_odd_k",      "matmul",     "float32", "wrong_value",      2112, 4},
    {"pad_reflect_repeats_edge",       "pad",        "float32", "wrong_value",      2, 1},
    {"pad_wraps_once",                 "pad",        "float32", "wrong_value",      2, 1},
    {"pad_wrap_never_ends",            "pad",        "float32", "hang",             3, 1},
    {"pad_edge_has_three_axes",        "pad",        "float32", "crash",            1, 4},
    {"pad_ignores_value",              "pad",        "float32", "wrong_value",      0, 1},
    {"pad_value_through_float",        "pad",        "int64",   "wrong_value",      0, 1},
    {"pad_crops_from_the_end",         "pad",        "float32", "wrong_value",      1, 1},
    {"pad_mirrors_negative_axis",      "pad",        "float32", "wrong_shape",      0, 2},
    {"pad3d_mixes_up_one_pair",        "pad3d",      "float32", "wrong_value",      2, 5},
    {"pad3d_forgets_nlc",              "pad3d",      "float32", "wrong_shape",      0, 3},
    {"pad3d_truncates_value",          "pad3d",      "float32", "wrong_value",      0, 3},
    // From 2^24 in steps of 1, the first four are within the roundings that are allowed.
    {"arange_accumulates",             "arange",     "float32", "wrong_value",      5, 1},
    {"arange_32_bit_offset",           "arange",     "int64",   "wrong_value",      2, 1},
    {"arange_length_rounds_down",      "arange",     "int32",   "wrong_shape",      1, 1},
    {"arange_length_in_double",        "arange",     "int64",   "wrong_shape",      2, 1},
    {"arange_only_counts_up",          "arange",     "int32",   "wrong_shape",      1, 1},
    {"empty_scalar_has_one_axis",      "empty",      "float32", "wrong_shape",      1, 0},
};
// clang-format on

}  // namespace opconform::planted
