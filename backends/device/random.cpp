#include <random>

#include "checks.hpp"
#include "dtypes.hpp"
#include "number.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

KernelName sampler(std::string_view function, Arithmetic arithmetic) {
  return {"random.cl", function, arithmetic};
}

uint64_t seed_of(const abi::Call& call) {
  static std::mt19937_64 fresh_seeds(std::random_device{}());
  return call.attribute("seed") ? static_cast<uint64_t>(call.integer("seed", 0)) : fresh_seeds();
}

/// Draws from a law of two real parameters, by the kernel that has the op's name. That kernel
/// scales and rounds standard samples, which are its own unless a library has drawn them.
void draw_reals(Kernels& kernels, const abi::Call& call, Law law, double first, double second) {
  const abi::Extents shape = shape_attribute(call);
  const oc_dtype dtype = result_dtype(kernels, call, "dtype", OC_FLOAT32, floats);
  require(holds(dtype, first) && holds(dtype, second), "{} and {} must be finite in {}", first,
          second, oc_describe_dtype(dtype).name);
  const Arithmetic arithmetic = arithmetic_of(dtype);
  const int64_t count = product(shape);
  const Argument output = device::output(call, dtype, shape);
  const uint64_t seed = seed_of(call);
  std::vector<std::byte> drawn;
  if (uses_library(call) && count > 0) {
    drawn = kernels.libraries().random->draw(law, arithmetic == Arithmetic::float64, seed, count);
  }
  kernels.launch(sampler(call.raw().op, arithmetic), groups_for(count),
                 {seed, Argument(Argument::Use::read, drawn), Number(first, arithmetic).argument(),
                  Number(second, arithmetic).argument(), output, dtype, count});
}

void uniform(Kernels& kernels, const abi::Call& call) {
  const double low = call.real("low", 0);
  const double high = call.real("high", 1);
  require(low <= high, "low {} is above high {}", low, high);
  draw_reals(kernels, call, Law::uniform, low, high);
}

void normal(Kernels& kernels, const abi::Call& call) {
  const double scale = call.real("scale", 1);
  require(scale >= 0, "scale {} is negative", scale);
  draw_reals(kernels, call, Law::normal, call.real("mean", 0), scale);
}

void randint(Kernels& kernels, const abi::Call& call) {
  require(call.attribute("high") != nullptr, "high is missing");
  const int64_t low = call.integer("low", 0);
  const int64_t high = call.integer("high", 0);
  require(low < high, "[{}, {}) is empty", low, high);
  const abi::Extents shape = shape_attribute(call);
  const oc_dtype dtype = result_dtype(kernels, call, "dtype", OC_INT64, integers);
  require(holds(dtype, low) && holds(dtype, high - 1), "[{}, {}) does not fit {}", low, high,
          oc_describe_dtype(dtype).name);
  const int64_t count = product(shape);
  kernels.launch(sampler("randint", Arithmetic::uint64), groups_for(count),
                 {seed_of(call), low, static_cast<uint64_t>(high) - static_cast<uint64_t>(low),
                  device::output(call, dtype, shape), dtype, count});
}

void bernoulli(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& input = call.input(0);
  const oc_dtype dtype = result_dtype(kernels, call, "dtype", input.dtype, numbers_and_bool);
  Flag invalid;
  kernels.launch(
      sampler("bernoulli", arithmetic_of(input.dtype)), groups_for(input.elements),
      {seed_of(call), device::input(input), view_of(input), input.dtype,
       device::output(call, dtype, abi::shape(input)), dtype, input.elements, invalid.argument()});
  require(!invalid.raised(), "a probability lies outside [0, 1]");
}

void multinomial(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& logits = call.input(0);
  require(logits.rank == 2, "the input must have rank 2");
  const int64_t batch = logits.shape[0];
  const int64_t classes = logits.shape[1];
  const int64_t samples = call.integer("sample_size", 1);
  require(classes > 0, "there is no class to draw");
  require(samples >= 0, "sample_size {} is negative", samples);
  const oc_dtype dtype = result_dtype(kernels, call, "dtype", OC_INT32, indices);
  const Arithmetic arithmetic = arithmetic_of(logits.dtype);

  const std::vector<double> room_for_sums(static_cast<size_t>(logits.elements));
  const auto sums = std::as_bytes(std::span(room_for_sums));
  Flag invalid;
  kernels.launch(sampler("cumulative_weights", arithmetic), groups_for(batch),
                 {device::input(logits), view_of(logits), logits.dtype, batch, classes,
                  Argument(Argument::Use::written, sums), invalid.argument()});
  require(!invalid.raised(), "a row of logits is no distribution");

  const Shape shape{batch, samples};
  const int64_t count = product(shape);
  kernels.launch(sampler("multinomial", arithmetic), groups_for(count),
                 {seed_of(call), Argument(Argument::Use::read, sums), classes, samples,
                  device::output(call, dtype, shape), dtype, count});
}

void dropout(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& data = call.input(0);
  const oc_tensor* given_ratio = call.optional_input(1);
  const oc_tensor* training = call.optional_input(2);
  if (given_ratio != nullptr) require_dtype(given_ratio->dtype, floats, "ratio");
  if (training != nullptr) require_dtype(training->dtype, abi::dtype_set(OC_BOOL), "training_mode");
  long double ratio = given_ratio != nullptr ? scalar(*given_ratio, "ratio") : 0.5;
  if (training == nullptr || scalar(*training, "training_mode") == 0) ratio = 0;
  require(ratio >= 0 && ratio < 1, "ratio {} lies outside [0, 1)", ratio);

  const Arithmetic arithmetic = arithmetic_of(data.dtype);
  const Argument output = device::output(call, data.dtype, abi::shape(data));
  const Argument mask = output_or_null(call, OC_BOOL, abi::shape(data), 1);
  kernels.launch(sampler("dropout", arithmetic), groups_for(data.elements),
                 {seed_of(call), device::input(data), view_of(data), data.dtype,
                  Number(ratio, arithmetic).argument(),
                  Number(1 / (1 - ratio), arithmetic).argument(), output, mask, data.elements});
}

}  // namespace

void add_random(const OpTable& ops) {
  ops.add("uniform", floats, uniform);
  ops.add("normal", floats, normal);
  if (const RandomLibrary* library = ops.libraries().random) {
    for (const char* op : {"uniform", "normal"}) ops.add_library(op, library->name());
  }
  ops.add("randint", integers, randint);
  ops.add("bernoulli", floats, bernoulli);
  ops.add("multinomial", floats, multinomial);
  ops.add("dropout", floats, dropout, OC_IN_PLACE);
}

}  // namespace opconform::device
