#include "ops/random/sampling.hpp"
#include "oracles/statistics/discrete_laws.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::ops {
namespace {

bool trains(const Call& call) {
  const Tensor* mode = call.optional_input(2);
  return mode != nullptr && mode->real(0) != 0;
}

/// The share that is dropped: none outside training.
double ratio_of(const Call& call) {
  const Tensor* ratio = call.optional_input(1);
  return !trains(call) ? 0 : ratio != nullptr ? ratio->real(0) : 0.5;
}

void draw_dropout(Draw& draw) {
  static constexpr std::array usual{0.5, 0.1, 0.3, 0.9, 0.25, 0.01, 0.75, 0.001, 0.99, 0.0};
  draw.data(draw.shape());
  Random& random = draw.random();
  // With no mask, a zero hides whether it was dropped.
  if (is_large(draw)) refill_data(draw, [&] { return random.sign() * random.uniform(0.5, 4); });
  const double wanted = is_large(draw)
                            ? usual[static_cast<size_t>(draw.turn().ordinal) % (usual.size() - 1)]
                        : random.chance(0.8) ? random.among(usual)
                                             : random.uniform(0, 0.99);
  if (draw.present("ratio", wanted == 0.5 ? 0.4 : 1)) {
    const DType dtype = draw.chance("ratio_like_data", 0.3) ? draw.dtype() : DType::float32;
    const Number ratio = draw.value("ratio", dtype == DType::float64 ? DType::float32 : dtype, 0.5,
                                    [&] { return wanted; });
    if (ratio < 0 || ratio >= 1 || std::isnan(ratio)) throw generators::Rejected();
    draw.parameter(Tensor::scalar(dtype, ratio));
  } else {
    draw.omit();
  }
  if (draw.present("training_mode", is_large(draw) ? 1 : 0.92)) {
    const int64_t training =
        draw.integer("training_mode", 0, 1, [&] { return is_large(draw) || random.chance(0.9); });
    draw.parameter(Tensor::scalar(DType::boolean, training));
  }
  draw.call().outputs = draw.chance("mask", 0.5) ? 2 : 1;
}

Signature dropout_signature(const Call& call) {
  const Tensor* ratio = call.optional_input(1);
  const Tensor* mode = call.optional_input(2);
  call.require(ratio == nullptr || (ratio->rank() == 0 && is_float(ratio->dtype())), "C1");
  call.require(mode == nullptr || mode->type() == TensorType{DType::boolean, {}}, "C2");
  call.require(ratio_of(call) >= 0 && ratio_of(call) < 1, "C3");
  Signature signature = like_input(call);
  if (call.as_case().outputs > 1)
    signature.outputs.push_back({DType::boolean, call.input(0).shape()});
  return signature;
}

/// The relative error of 1 / (1 - ratio) times an element, before that is rounded to the dtype.
double scaling_error(const Call& call) {
  const DType dtype = call.input(0).dtype();
  const Tensor* ratio = call.optional_input(1);
  const bool wide = dtype == DType::float64 && (ratio == nullptr || ratio->dtype() == dtype);
  const DType working = wide ? DType::float64 : DType::float32;
  // A subtraction and a division; then 1 - ratio and the scale may each be stored in 16 bits.
  return (1 + oracles::ulp_limits::divide.of(working)) * info(working).format.epsilon +
         (info(dtype).size == 2 ? info(dtype).format.epsilon : 0);
}

template <class Real>
void expect_training(const Call& call, Outputs outputs) {
  const Tensor& data = call.input(0);
  Output& output = outputs[0];
  const FloatFormat& format = output.format();
  const Real scale = 1 / (1 - Real{ratio_of(call)});
  const double error = scaling_error(call);
  for (int64_t i = 0; i < data.size(); ++i) {
    const double x = data.real(i);
    const Real scaled = scale * x;
    const Real radius = std::abs(scaled) * error;
    // The standard multiplies by the mask, which makes NaN of an infinity; most kernels select.
    const Acceptable dropped{.nan = !(std::abs(scaled) + radius <= format.max)};
    bool kept = !dropped.admits(output.got().real(i));
    if (outputs.size() > 1) {
      outputs[1].expect_integer_between(i, 0, 1);
      kept = outputs[1].got().integer(i) != 0;
    }
    if (!kept || (call.allowances().flush_subnormals && format.is_subnormal(x) &&
                  output.admits(i, dropped))) {
      output.expect(i, dropped);
    } else if (!std::isfinite(x)) {
      output.expect(i, Acceptable::exactly(x));
    } else {
      Acceptable acceptable = Acceptable::between(format, scaled, scaled - radius, scaled + radius);
      acceptable.by_policy = true;
      output.expect(i, acceptable);
    }
  }
}

void expect_dropout(const Call& call, Outputs outputs) {
  const Tensor& data = call.input(0);
  if (ratio_of(call) > 0) {
    return oracles::with_wider_type(data.dtype(),
                                    [&]<class Real>() { expect_training<Real>(call, outputs); });
  }
  outputs[0].expect_copy(0, data, 0, data.size());
  for (int64_t i = 0; outputs.size() > 1 && i < data.size(); ++i) outputs[1].expect_integer(i, 1);
}

std::optional<Failure> test_dropout(Sample& sample) {
  const double ratio = ratio_of(sample.call);
  if (ratio == 0) return std::nullopt;
  const Tensor& data = sample.call.input(0);
  std::vector<double> kept(static_cast<size_t>(data.size()), 1 - ratio);
  if (sample.outputs.size() == 1) {
    // Zeros and flushed subnormals look dropped, and what overflows may be NaN either way.
    const FloatFormat& format = info(data.dtype()).format;
    for (int64_t i = 0; i < data.size(); ++i) {
      const double magnitude = std::abs(data.real(i));
      if (magnitude >= format.min_normal && magnitude < format.max / 2 * (1 - ratio)) continue;
      kept[static_cast<size_t>(i)] = not_a_number;
    }
  }
  return test_law(sample, statistics::CoinLaw(std::move(kept), "elements are kept"),
                  sample.outputs.size() - 1);
}

std::vector<Tensor> simulate_dropout(const Call& call) {
  const Tensor& data = call.input(0);
  const double ratio = ratio_of(call);
  std::vector<Tensor> outputs{data, Tensor(DType::boolean, data.shape())};
  Random random = stream_for(call);
  for (int64_t i = 0; i < data.size(); ++i) {
    const bool kept = !random.chance(ratio);
    outputs[0].set_real(i, kept ? data.real(i) / (1 - ratio) : 0);
    outputs[1].set_integer(i, kept ? 1 : 0);
  }
  outputs.resize(static_cast<size_t>(call.as_case().outputs));
  return outputs;
}

}  // namespace

void add_dropout(Catalog& catalog) {
  OpSpec spec = onnx_op("dropout", "Dropout",
                        "in training, zeroes a random share of the data and scales up the rest",
                        dtypes::floats());
  spec.verdict =
      "Outside training, or at ratio 0, an exact copy and a mask of ones. Otherwise each element "
      "is "
      "0 or data / (1 - ratio), as the mask says; the scale may be computed in float32 and stored "
      "in the dtype. A dropped infinity or NaN is 0 or NaN.";
  spec.inputs = {
      {"data"}, {"ratio", Role::parameter, true}, {"training_mode", Role::parameter, true}};
  spec.rules = {{"C1", "ratio is a float scalar"},
                {"C2", "training_mode is a bool scalar"},
                {"C3", "in training, ratio lies in [0, 1)", [](Draw& draw) {
                   // Not 1, which most libraries take to mean that all is dropped.
                   const double ratio = draw.chance("negative_ratio", 0.5) ? -0.5 : 1.5;
                   draw.call().inputs.resize(1);
                   draw.parameter(Tensor::scalar(DType::float32, ratio));
                   draw.parameter(Tensor::scalar(DType::boolean, 1));
                   return draw.call().inputs[0]->tensor.size() > 0;
                 }}};
  spec.features = {{"mask", "1 if the mask is asked for",
                    [](const Call& call) { return call.as_case().outputs - 1; }}};
  spec.draw = draw_dropout;
  spec.signature = dropout_signature;
  spec.reference = expect_dropout;
  spec.propagate = [](const Call&, const std::vector<Marks>& inputs) { return inputs[0]; };
  spec.statistics = test_dropout;
  spec.simulate = simulate_dropout;
  spec.in_place = true;
  make_random(spec);
  spec.repeatable = [seeded = std::move(spec.repeatable)](const Call& call) {
    return seeded(call) || ratio_of(call) == 0;
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
