// The norms over trailing axes.
#include "ops/normalization/standardize.hpp"

namespace opconform::ops {
namespace {

Broadcast coefficients(const Call& call, size_t slot) {
  const Tensor* tensor = call.optional_input(slot);
  if (tensor == nullptr) return {};
  const Shape& shape = call.input(0).shape();
  call.require(oracles::broadcast_shapes(tensor->shape(), shape) == shape, "C2");
  return {tensor, tensor->shape()};
}

Norm trailing_norm(const Call& call) {
  const Shape& shape = call.input(0).shape();
  std::vector<bool> along(shape.size(), true);
  std::fill_n(along.begin(), axis_of(call), false);
  return {shape, along, coefficients(call, 1), coefficients(call, 2), call.dtype("stash_type")};
}

Norm layer_norm_of(const Call& call) {
  Norm norm = trailing_norm(call);
  for (const Input* input : call.as_case().data_inputs())
    call.require(input->tensor.dtype() == call.input(0).dtype(), "C3");
  call.require(norm.stash == DType::float32 || norm.stash == DType::bfloat16, "C4");
  return norm;
}

Norm rms_norm_of(const Call& call) {
  Norm norm = trailing_norm(call);
  norm.centers = false;
  const DTypes floats = dtypes::floats();
  call.require(std::ranges::count(floats, call.input(1).dtype()) > 0 &&
                   std::ranges::count(floats, *norm.stash) > 0,
               "C3");
  return norm;
}

Signature layer_norm_signature(const Call& call) {
  const Norm norm = layer_norm_of(call);
  Signature signature = like_input(call);
  signature.outputs.resize(static_cast<size_t>(std::clamp(call.output_count(), 1, 3)),
                           {*norm.stash, reduced_shape(norm.view, norm.along, true)});
  if (norm.slices().length() == 0) signature.standing = Standing::unsettled;
  return signature;
}

Signature rms_norm_signature(const Call& call) {
  const Norm norm = rms_norm_of(call);
  const Tensor& scale = call.input(1);
  // ONNX says both that the scale broadcasts to the input and that it does to the normalized
  // shape, and its formula cannot multiply two dtypes.
  const bool settled = scale.rank() <= std::ranges::count(norm.along, true) &&
                       scale.dtype() == call.input(0).dtype() && norm.slices().length() > 0;
  return {{{scale.dtype(), norm.view}}, settled ? Standing::valid : Standing::unsettled};
}

void expect_layer_norm(const Call& call, Outputs outputs) {
  const Norm norm = layer_norm_of(call);
  with_type_for_norm(call, norm, [&]<class Real>() {
    const Standardizer<Real> standardizer(call, norm);
    const auto moments = standardizer.moments();
    standardizer.expect(outputs[0], moments);
    for (size_t which = 1; which < outputs.size(); ++which) {
      int64_t slice = 0;
      for (const auto& [mean, variance] : moments) {
        standardizer.math().expect(outputs[which], slice++,
                                   which == 1 ? mean : standardizer.inverse_deviation(variance));
      }
    }
  });
}

/// Adds the input, and returns the first normalized axis.
size_t draw_input(Draw& draw) {
  const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
  const size_t axis = draw.axis_attribute("axis", static_cast<int>(shape.size()), -1);
  draw.data(shape, {.terms = element_count({shape.begin() + static_cast<int>(axis), shape.end()})});
  draw_epsilon(draw);
  return axis;
}

void draw_broadcast(Draw& draw, DType dtype, size_t axis) {
  const Shape& shape = draw.call().inputs[0]->tensor.shape();
  const auto slot = static_cast<int>(draw.call().inputs.size());
  draw_coefficients(draw, dtype,
                    draw.chance({"broadcasts", -1, slot}, 0.3)
                        ? draw.broadcastable_to(shape, slot)
                        : Shape(shape.begin() + static_cast<int>(axis), shape.end()));
}

bool break_broadcast(Draw& draw) {
  const auto& inputs = draw.call().inputs;
  const size_t slot = inputs.size() > 2 && draw.chance("breaks_bias", 0.5) ? 2 : 1;
  draw.reshape_input(slot, {inputs[0]->tensor.shape().back()});
  return break_extent(draw, slot, 0);
}

OpSpec trailing_op(const char* name, const char* onnx_name, const char* summary,
                   Norm (*norm_of)(const Call&)) {
  OpSpec spec = norm_op(onnx_op(name, onnx_name, summary, dtypes::floats()), norm_of);
  spec.verdict += stash_verdict;
  spec.tolerates = {{"ignored_stash_type", stash_excuse}};
  spec.inputs = {{"x"}, {"scale"}};
  spec.attributes = {
      {"axis", int64_t{-1}}, {"epsilon", default_epsilon}, {"stash_type", "float32"}};
  spec.rules = {axis_rule(), {"C2", "the other inputs broadcast to x", break_broadcast}};
  return spec;
}

}  // namespace

void add_layer_norm(Catalog& catalog) {
  OpSpec layer =
      trailing_op("layer_norm", "LayerNormalization",
                  "standardizes over trailing axes, then scales and shifts", layer_norm_of);
  layer.inputs.push_back({"b", Role::data, true});
  layer.rules.push_back({"C3", "the inputs have one dtype"});
  layer.rules.push_back({"C4", "stash_type is float32 or bfloat16"});
  layer.draw = [](Draw& draw) {
    const size_t axis = draw_input(draw);
    draw_broadcast(draw, draw.dtype(), axis);
    if (draw.present("b")) draw_broadcast(draw, draw.dtype(), axis);
    draw_stash_type(draw, {DType::float32, DType::bfloat16});
    if (draw.chance("saves_statistics", 0.4)) draw.outputs(1, 3);
  };
  layer.signature = layer_norm_signature;
  layer.reference = expect_layer_norm;
  catalog.add(std::move(layer));

  OpSpec rms =
      trailing_op("rms_norm", "RMSNormalization",
                  "divides by the root mean square over trailing axes, then scales", rms_norm_of);
  rms.verdict =
      "Within what x / sqrt(mean(x^2) + epsilon) * scale can give when each step rounds. A NaN "
      "makes its slice NaN. A slice whose formula overflows is unspecified, unless --strict.";
  rms.verdict += stash_verdict;
  rms.rules.push_back({"C3", "scale and stash_type are floats of 16 bits or more"});
  rms.draw = [](Draw& draw) {
    const size_t axis = draw_input(draw);
    draw_broadcast(draw, draw_other_float(draw, "scale_dtype", draw.dtype()), axis);
    draw_stash_type(draw, {DType::float32, DType::float64, DType::float16, DType::bfloat16});
  };
  rms.signature = rms_norm_signature;
  rms.tolerates.emplace_back("low_precision_inputs",
                             "a wider scale, cut to 11 bits, moves a result less than the rounding "
                             "to 16 bits that the standard has after the first stage");
  catalog.add(std::move(rms));
}

}  // namespace opconform::ops
