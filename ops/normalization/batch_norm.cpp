#include "ops/normalization/standardize.hpp"
#include "ops/reduction/tame.hpp"

namespace opconform::ops {
namespace {

enum Slot : uint8_t { x_slot, scale_slot, bias_slot, mean_slot, variance_slot };

bool trains(const Call& call) { return call.integer("training_mode") != 0; }
int64_t channels_of(const Shape& shape) { return shape.size() > 1 ? shape[1] : 1; }

Norm batch_norm_of(const Call& call) {
  const Shape& shape = call.input(x_slot).shape();
  call.require(!shape.empty(), "C1");
  const int64_t channels = channels_of(shape);
  for (const size_t slot : {scale_slot, mean_slot}) {
    const DType dtype = call.input(slot).dtype();
    call.require(
        std::ranges::count(dtypes::floats(), dtype) > 0 && call.input(slot + 1).dtype() == dtype,
        "C2");
  }
  for (const size_t slot : {scale_slot, bias_slot, mean_slot, variance_slot})
    call.require(call.input(slot).shape() == Shape{channels}, "C3");
  const int64_t places = shape.size() > 2 ? element_count({shape.begin() + 2, shape.end()}) : 1;
  return {{shape[0], channels, places},
          {true, false, true},
          {&call.input(scale_slot), {channels, 1}},
          {&call.input(bias_slot), {channels, 1}}};
}

Signature batch_norm_signature(const Call& call) {
  const Norm norm = batch_norm_of(call);
  call.require(call.output_count() == (trains(call) ? 3 : 1), "C4");
  Signature signature = like_input(call);
  if (!trains(call)) return signature;
  signature.outputs.resize(3, call.input(mean_slot).type());
  if (norm.slices().length() == 0) signature.standing = Standing::unsettled;
  return signature;
}

template <class Real>
void expect_batch_norm(const Call& call, const Norm& norm, Outputs outputs) {
  const Standardizer<Real> standardizer(call, norm);
  const oracles::Formula<Real>& math = standardizer.math();
  std::vector<oracles::Moments<Real>> given;
  for (int64_t channel = 0; channel < norm.view[1]; ++channel) {
    given.push_back(
        {math.read(call.input(mean_slot), channel), math.read(call.input(variance_slot), channel)});
  }
  if (!trains(call)) return standardizer.expect(outputs[0], given);

  const auto current = standardizer.moments();
  standardizer.expect(outputs[0], current);
  const auto momentum = math.finite().constant(call.real("momentum"));
  // A kernel may hold 1 - momentum instead, and derive the other from it.
  const auto kept = math.loosen(momentum, math.working().unit_roundoff());
  const auto taken =
      math.loosen(math.subtract(math.exactly(1), momentum), math.working().unit_roundoff());
  const auto blend = [&](const auto& before, const auto& now) {
    return math.add(math.multiply(before, kept), math.multiply(now, taken));
  };
  for (int64_t channel = 0; channel < norm.view[1]; ++channel) {
    const auto place = static_cast<size_t>(channel);
    math.expect(outputs[1], channel, blend(given[place].mean, current[place].mean));
    math.expect(outputs[2], channel, blend(given[place].variance, current[place].variance));
  }
}

void draw_batch_norm(Draw& draw) {
  const Shape shape = draw.shape({.least_rank = 1});
  const Shape channels{channels_of(shape)};
  const bool training = draw.flag("training_mode", false);
  draw.data(shape,
            {.terms = training ? element_count(shape) / std::max<int64_t>(channels[0], 1) : 0});
  const DType affine = draw_other_float(draw, "scale_dtype", draw.dtype());
  const DType running = draw_other_float(draw, "mean_dtype", affine);
  draw_coefficients(draw, affine, channels);
  draw_coefficients(draw, affine, channels);
  draw_coefficients(draw, running, channels);
  draw.data(running, channels, {.mostly_positive = true});
  tame(draw, 0.6, 0, 4);
  draw_epsilon(draw);
  draw.real_attribute("momentum", 0.9, {0.5, 0, 0.1, 0.9, 0.99, 1});
  if (training) draw.outputs(3, 3);
}

bool break_length(Draw& draw) {
  return break_extent(
      draw, static_cast<size_t>(draw.integer("broken_input", scale_slot, variance_slot)), 0);
}

}  // namespace

void add_batch_norm(Catalog& catalog) {
  OpSpec spec = norm_op(onnx_op("batch_norm", "BatchNormalization",
                                "standardizes each channel, by given statistics or the batch's own",
                                dtypes::floats()),
                        batch_norm_of);
  spec.inputs = {{"x"}, {"scale"}, {"b"}, {"input_mean"}, {"input_var"}};
  spec.attributes = {
      {"epsilon", default_epsilon}, {"momentum", 0.9}, AttributeSpec::flag("training_mode", false)};
  spec.rules = {{"C1", "x has a batch axis"},
                {"C2", "scale and b have one float dtype, as do input_mean and input_var"},
                {"C3", "the other inputs have one element for each channel", break_length},
                {"C4", "there are three outputs in training mode, and otherwise one"}};
  spec.draw = draw_batch_norm;
  spec.signature = batch_norm_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const Norm norm = batch_norm_of(call);
    with_type_for_norm(call, norm,
                       [&]<class Real>() { expect_batch_norm<Real>(call, norm, outputs); });
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
