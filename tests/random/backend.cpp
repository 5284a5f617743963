// The six random ops, with the options generator=NAME and fault=NAME.
#include <algorithm>
#include <numeric>

#include "elements.hpp"
#include "faults.hpp"
#include "variates.hpp"

namespace random_backend {
namespace {

using opconform::abi::Call;

/// shift + scale * variate, with the generator's roundings.
template <class T>
T scale_and_shift(const Habits& habits, double variate, double scale, double shift) {
  if (habits.computes_in_dtype) return nearest<T>(variate) * nearest<T>(scale) + nearest<T>(shift);
  const double value =
      habits.computes_in_float && sizeof(T) < 8
          ? static_cast<float>(variate) * static_cast<float>(scale) + static_cast<float>(shift)
          : variate * scale + shift;
  return habits.truncates ? toward_zero<T>(value) : nearest<T>(value);
}

void uniform(const Call& call, Variates& variates) {
  const oc_tensor& wanted = call.expected();
  const Habits habits = variates.generator().habits();
  const double low = call.real("low", 0);
  double high = call.real("high", 1);
  if (variates.has("bound_10.1") && low == -5 && high == 10) high = 10.1;
  with_float_type(wanted.dtype, [&]<class T>(T) {
    const T bound = nearest<T>(high);
    const bool open = !variates.has("closed_upper_bound") && nearest<T>(low) < bound;
    const T instead = habits.wraps_high_to_low ? nearest<T>(low) : step_down(bound);
    T* output = call.output<T>(wanted.dtype, opconform::abi::shape(wanted));
    for (const double unit : variates.units(wanted.dtype)) {
      const T value = scale_and_shift<T>(habits, unit, high - low, low);
      *output++ = open && value >= bound ? instead : value;
    }
  });
}

void normal(const Call& call, Variates& variates) {
  const oc_tensor& wanted = call.expected();
  const Habits habits = variates.generator().habits();
  double mean = call.real("mean", 0);
  double scale = call.real("scale", 1);
  if (variates.has("scale_is_variance") && scale > 0.1) scale = std::sqrt(scale);
  if (variates.has("scale_1_percent_high")) scale *= 1.01;
  if (variates.has("mean_1_percent_high")) mean += scale / 100;
  if (variates.has("half_scale_when_small") && wanted.elements < 64) scale /= 2;
  with_float_type(wanted.dtype, [&]<class T>(T) {
    T* output = call.output<T>(wanted.dtype, opconform::abi::shape(wanted));
    for (const double gaussian : variates.gaussians(wanted.dtype)) {
      *output++ = scale_and_shift<T>(habits, gaussian, scale, mean);
    }
  });
}

void randint(const Call& call, Variates& variates) {
  const auto low = static_cast<uint64_t>(call.integer("low", 0));
  uint64_t count = static_cast<uint64_t>(call.integer("high", 0)) - low;
  if (variates.has("inclusive_high") && count < UINT64_MAX) ++count;
  if (variates.has("never_the_last") && count > 1) --count;
  const std::vector<uint64_t> offsets = variates.integers_below(count);
  write_integers(call, [&](size_t i) { return low + offsets[i]; });
}

/// A probability is compared with a fraction of 23 bits or more, whatever its own dtype.
oc_dtype dtype_of_fractions(const oc_tensor& input) {
  return input.dtype == OC_FLOAT64 ? OC_FLOAT64 : OC_FLOAT32;
}

/// A fault that leaves the certain outcomes alone, so that only statistics can find it.
double distorted(double probability, const Variates& variates) {
  if (probability == 0 || probability == 1) return probability;
  if (variates.has("inverted")) return 1 - probability;
  return variates.has("chance_1_percent_high") ? probability * 1.01 : probability;
}

void bernoulli(const Call& call, Variates& variates) {
  const std::vector<double> probabilities = read_reals(call.input(0));
  const std::vector<double> units = variates.units(dtype_of_fractions(call.input(0)));
  write_integers(call, [&](size_t i) { return units[i] < distorted(probabilities[i], variates); });
}

size_t largest_with_noise(std::span<const double> logits, Generator& generator) {
  size_t best = 0;
  double highest = -HUGE_VAL;
  for (size_t i = 0; i < logits.size(); ++i) {
    const double noisy = logits[i] - std::log(-std::log(generator.unit(OC_FLOAT64)));
    if (noisy <= highest) continue;
    highest = noisy;
    best = i;
  }
  return best;
}

template <class Real>
void search_running_sum(std::span<const double> logits, std::span<double> units,
                        const Variates& variates) {
  const double peak = variates.has("maximum_not_taken_off") ? 0 : std::ranges::max(logits);
  const double temperature = variates.has("temperature_1.05") ? 1.05 : 1;
  std::vector<Real> weights(logits.size());
  std::ranges::transform(logits, weights.begin(), [&](double logit) {
    return std::exp(static_cast<Real>((logit - peak) / temperature));
  });
  const auto possible = [](double logit) { return logit > -HUGE_VAL; };
  const auto first = std::ranges::find_if(logits, possible) - logits.begin();
  if (variates.has("never_the_last") && first + 1 < std::ssize(logits)) weights.back() = 0;
  std::vector<Real> sums(weights.size());
  std::partial_sum(weights.begin(), weights.end(), sums.begin());
  const bool removes =
      variates.has("no_replacement") && units.size() <= logits.size() && logits.size() < 1000;
  for (double& unit : units) {
    auto drawn = std::ranges::upper_bound(sums, unit * sums.back()) - sums.begin();
    if (drawn == std::ssize(sums)) drawn = first;
    unit = static_cast<double>(drawn);
    if (!removes) continue;
    weights[static_cast<size_t>(drawn)] = 0;
    std::partial_sum(weights.begin(), weights.end(), sums.begin());
  }
}

void multinomial(const Call& call, Variates& variates) {
  const oc_tensor& input = call.input(0);
  const auto classes = static_cast<size_t>(input.shape[1]);
  const auto samples = static_cast<size_t>(call.expected().shape[1]);
  std::vector<double> logits = read_reals(input);
  if (variates.has("first_row_for_all") && std::ranges::count(logits, -HUGE_VAL) == 0) {
    for (size_t i = classes; i < logits.size(); ++i) logits[i] = logits[i - classes];
  }
  const Habits habits = variates.generator().habits();
  // Each fraction is replaced by the class that it picks.
  std::vector<double> drawn = variates.units(dtype_of_fractions(input));
  for (size_t row = 0; row < static_cast<size_t>(input.shape[0]); ++row) {
    const auto own = std::span(logits).subspan(row * classes, classes);
    const auto results = std::span(drawn).subspan(row * samples, samples);
    if (habits.adds_gumbel_noise && variates.faultless() && classes <= 4) {
      for (double& each : results)
        each = static_cast<double>(largest_with_noise(own, variates.generator()));
    } else if (habits.computes_in_float || variates.has("maximum_not_taken_off")) {
      search_running_sum<float>(own, results, variates);
    } else {
      search_running_sum<double>(own, results, variates);
    }
  }
  write_integers(call, [&](size_t i) { return static_cast<int64_t>(drawn[i]); });
}

void dropout(const Call& call, Variates& variates) {
  const oc_tensor* mode = call.optional_input(2);
  const bool trains = (mode != nullptr && opconform::abi::values<bool>(*mode)[0]) ||
                      variates.has("drops_outside_training");
  const oc_tensor* given = call.optional_input(1);
  const double ratio = !trains ? 0 : given != nullptr ? read_reals(*given)[0] : 0.5;
  const std::vector<double> data = read_reals(call.input(0));
  std::vector<double> units = variates.units(dtype_of_fractions(call.input(0)));
  if (variates.has("tail_never_dropped"))
    std::ranges::fill(std::span(units).last(units.size() % 8), 1);
  const double threshold = distorted(ratio, variates);
  const bool in_float =
      variates.generator().habits().computes_in_float && call.input(0).dtype != OC_FLOAT64;
  const double scale = variates.has("unscaled") ? 1
                       : in_float               ? 1 / (1 - static_cast<float>(ratio))
                                                : 1 / (1 - ratio);
  // Multiplying by the mask and selecting differ in the sign of zero, and for infinities.
  write_reals(call, [&](size_t i) {
    return units[i] >= threshold ? data[i] * scale : in_float ? data[i] * 0 : 0;
  });
  if (call.raw().expected_count < 2) return;
  if (variates.has("mask_of_another_draw")) units = variates.units(OC_FLOAT32);
  write_integers(call, [&](size_t i) { return units[i] >= threshold; }, 1);
}

void declare(const oc_setup& setup) {
  const auto option = [&](const char* key, const char* otherwise) {
    const char* value = setup.option(&setup, key);
    return value != nullptr ? value : otherwise;
  };
  const char* name = option("generator", "xoshiro");
  const std::string_view fault = option("fault", "");
  if (!fault.empty() && std::ranges::count(faults, fault, &Fault::name) == 0) {
    throw std::invalid_argument("there is no fault '" + std::string(fault) + "'");
  }
  const std::shared_ptr<Generator> generator = make_generator(name);
  setup.identify(&setup, "random", name, "cpu");
  const auto add = [&](const char* op, auto kernel) {
    opconform::abi::add_op(setup, op, OC_EVERY_DTYPE, 0, [=](const Call& call) {
      Variates variates(*generator, fault, call);
      kernel(call, variates);
    });
  };
  add("uniform", uniform);
  add("normal", normal);
  add("randint", randint);
  add("bernoulli", bernoulli);
  add("multinomial", multinomial);
  add("dropout", dropout);
}

}  // namespace
}  // namespace random_backend

oc_status opconform_backend(const oc_setup* setup) {
  return opconform::abi::start(setup, random_backend::declare);
}
