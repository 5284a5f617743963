// The faults that the backend can be asked for.
#pragma once

#include <array>
#include <string_view>

namespace random_backend {

struct Fault {
  std::string_view name;
  std::string_view ops;  ///< Those in which it must be found.
  std::string_view kind = "distribution";
};

inline constexpr std::string_view every_op = "uniform,normal,randint,bernoulli,multinomial,dropout";

inline constexpr auto faults = std::to_array<Fault>({
    // Of the seed.
    {"ignored_seed", every_op, "nondeterministic"},
    {"constant_seed", every_op},
    {"seed_cut_to_16_bits", "uniform,bernoulli"},
    {"seed_is_an_offset", "uniform"},
    {"unseeded_calls_agree", "uniform,dropout"},
    // Of the order of the variates.
    {"each_value_twice", every_op},
    {"sorted", every_op},
    {"period_65536", every_op},
    {"period_100003", "uniform,bernoulli"},
    {"repeated_rows", every_op},
    {"repeated_half_when_large", "uniform,dropout"},
    {"stale_tail_when_large", "uniform,normal"},
    // Of a uniform fraction.
    {"bound_10.1", "uniform", "wrong_value"},
    {"closed_upper_bound", "uniform", "inaccurate"},
    {"short_of_the_top", "uniform"},
    {"tilt_3_percent", "uniform,randint,bernoulli,multinomial,dropout"},
    {"tilt_1_percent", "uniform,randint"},
    {"8_bits", "uniform,bernoulli,dropout"},
    {"20_bits", "uniform"},
    {"doubles_from_floats", "uniform"},
    {"randu", "uniform"},
    {"shuffled_even_spread", "uniform"},
    // Of a normal variate.
    {"scale_is_variance", "normal"},
    {"scale_1_percent_high", "normal"},
    {"mean_1_percent_high", "normal"},
    {"half_scale_when_small", "normal"},
    {"cut_at_3_sigma", "normal"},
    {"cut_at_4_sigma", "normal"},
    {"sum_of_12_uniforms", "normal"},
    {"correlated_pairs", "normal"},
    {"pairs_share_a_radius", "normal"},
    // Of integers.
    {"inclusive_high", "randint", "wrong_value"},
    {"never_the_last", "randint,multinomial"},
    {"rounded_ends", "randint"},
    {"modulo_bias", "randint"},
    {"through_a_float", "randint"},
    {"32_bits_only", "randint"},
    {"alternating_parity", "randint"},
    // Of coins and classes.
    {"inverted", "bernoulli,dropout"},
    {"chance_1_percent_high", "bernoulli,dropout"},
    {"first_row_for_all", "multinomial"},
    {"temperature_1.05", "multinomial"},
    {"no_replacement", "multinomial"},
    {"maximum_not_taken_off", "multinomial"},
    {"unscaled", "dropout", "wrong_value"},
    {"mask_of_another_draw", "dropout", "wrong_value"},
    {"tail_never_dropped", "dropout"},
    {"drops_outside_training", "dropout", "wrong_value"},
});

}  // namespace random_backend
