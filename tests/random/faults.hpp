// The faults that the backend can be asked for.
#pragma once

#include <array>
#include <string_view>

namespace random_backend {

struct Fault {
  std::string_view name;
  std::string_view ops;       ///< Those in which it must be found.
  std::string_view quick_op;  ///< The one of them that every test run tries, if any.
  std::string_view kind = "distribution";
};

inline constexpr std::string_view every_op = "uniform,normal,randint,bernoulli,multinomial,dropout";

inline constexpr auto faults = std::to_array<Fault>({
    // Of the seed.
    {"ignored_seed", every_op, "uniform", "nondeterministic"},
    {"constant_seed", every_op, "normal"},
    {"seed_cut_to_16_bits", "uniform,bernoulli", "uniform"},
    {"seed_is_an_offset", "uniform", "uniform"},
    {"unseeded_calls_agree", "uniform,dropout", "uniform"},
    // Of the order of the variates.
    {"each_value_twice", every_op, "uniform"},
    {"sorted", every_op, "uniform"},
    {"period_65536", every_op, "uniform"},
    {"period_100003", "uniform,bernoulli", "uniform"},
    {"repeated_rows", every_op, "multinomial"},
    {"repeated_half_when_large", "uniform,dropout", "dropout"},
    {"stale_tail_when_large", "uniform,normal", ""},
    // Of a uniform fraction.
    {"bound_10.1", "uniform", "uniform", "wrong_value"},
    {"closed_upper_bound", "uniform", "uniform", "inaccurate"},
    {"short_of_the_top", "uniform", ""},
    {"tilt_3_percent", "uniform,randint,bernoulli,multinomial,dropout", "uniform"},
    {"tilt_1_percent", "uniform,randint", "uniform"},
    {"8_bits", "uniform,bernoulli,dropout", "uniform"},
    {"20_bits", "uniform", "uniform"},
    {"doubles_from_floats", "uniform", "uniform"},
    {"randu", "uniform", "uniform"},
    {"shuffled_even_spread", "uniform", "uniform"},
    // Of a normal variate.
    {"scale_is_variance", "normal", "normal"},
    {"scale_1_percent_high", "normal", ""},
    {"mean_1_percent_high", "normal", ""},
    {"half_scale_when_small", "normal", "normal"},
    {"cut_at_3_sigma", "normal", "normal"},
    {"cut_at_4_sigma", "normal", "normal"},
    {"sum_of_12_uniforms", "normal", ""},
    {"correlated_pairs", "normal", "normal"},
    {"pairs_share_a_radius", "normal", "normal"},
    // Of integers.
    {"inclusive_high", "randint", "randint", "wrong_value"},
    {"never_the_last", "randint,multinomial", "multinomial"},
    {"rounded_ends", "randint", "randint"},
    {"modulo_bias", "randint", "randint"},
    {"through_a_float", "randint", "randint"},
    {"32_bits_only", "randint", "randint"},
    {"alternating_parity", "randint", "randint"},
    // Of coins and classes.
    {"inverted", "bernoulli,dropout", "bernoulli"},
    {"chance_1_percent_high", "bernoulli,dropout", ""},
    {"first_row_for_all", "multinomial", "multinomial"},
    {"temperature_1.05", "multinomial", ""},
    {"no_replacement", "multinomial", "multinomial"},
    {"maximum_not_taken_off", "multinomial", "multinomial"},
    {"unscaled", "dropout", "dropout", "wrong_value"},
    {"mask_of_another_draw", "dropout", "dropout", "wrong_value"},
    {"tail_never_dropped", "dropout", "dropout"},
    {"drops_outside_training", "dropout", "dropout", "wrong_value"},
});

}  // namespace random_backend
