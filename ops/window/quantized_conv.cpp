#include "ops/contraction/quantized.hpp"
#include "ops/window/convolution.hpp"

namespace opconform::ops {
namespace {

constexpr ConvolutionForm integer_form{};
constexpr ConvolutionForm scaled_form{.weights = 3, .bias = 8};

/// Whether it has one value, or one for each output channel.
bool fits_channels(const Tensor* parameter, const Convolution& geometry) {
  return is_single(parameter) || parameter->shape() == Shape{geometry.output_channels()};
}

Shape draw_channel_shape(Draw& draw, const ConvolutionShapes& shapes) {
  return draw.chance("per_channel", 0.3) ? Shape{shapes.output_channels} : Shape();
}

/// Visits the exact sums, once the zero points are taken off.
void for_each_sum(const Convolution& geometry, const Tensor& x, const Tensor* x_zero,
                  const Tensor& w, const Tensor* w_zero, const ConvolvedVisitor<double>& visit) {
  if (element_count(geometry.window.output_shape(geometry.batch, geometry.output_channels())) == 0)
    return;
  Shape by_channel(w.shape().size(), 1);
  if (!is_single(w_zero)) by_channel[0] = w.shape()[0];
  const Tensor images = centered(x, x_zero, {});
  const Tensor filters = centered(w, w_zero, by_channel);
  const oracles::Contraction contraction(images, filters, {});
  Convolver(geometry, contraction, images, filters).for_each_sum(geometry.window, visit);
}

OpSpec conv_integer() {
  OpSpec spec = onnx_op("conv_integer", "ConvInteger",
                        "a convolution of 8-bit integers, less their zero points", byte_integers());
  spec.verdict = integer_product_verdict;
  spec.inputs = {{"x"},
                 {"w"},
                 {"x_zero_point", Role::parameter, true},
                 {"w_zero_point", Role::parameter, true}};
  spec.rules = {
      {"C1", "w is int8 or uint8, and each zero point has the dtype of its tensor"},
      {"C8", "x_zero_point has one value; w_zero_point has one, or one for each output channel",
       [](Draw& draw) { return break_parameter_count(draw, {3}); }}};
  declare_convolution(spec, integer_form);
  declare_quantized_features(spec, 1);
  spec.features.push_back(zero_point_feature("per_channel", 3));
  spec.draw = [](Draw& draw) {
    const ConvolutionShapes shapes = draw_convolution(draw, Sliding::convolution);
    draw.data(shapes.x);
    const DType weights =
        draw.data(draw.dtype_among("second_dtype", byte_integers()), shapes.w).dtype();
    draw_optional_zero_point(draw, "x_zero_point", draw.dtype(), {});
    draw_optional_zero_point(draw, "w_zero_point", weights, draw_channel_shape(draw, shapes));
  };
  spec.signature = [](const Call& call) {
    call.require(is_quantized(call.input(0), call.optional_input(2), byte_integers()) &&
                     is_quantized(call.input(1), call.optional_input(3), byte_integers()),
                 "C1");
    const Convolution geometry(call, integer_form);
    call.require(
        is_single(call.optional_input(2)) && fits_channels(call.optional_input(3), geometry), "C8");
    return geometry.signature(DType::int32);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    for_each_sum(Convolution(call, integer_form), call.input(0), call.optional_input(2),
                 call.input(1), call.optional_input(3),
                 [&](int64_t index, int64_t, int64_t, const oracles::Terms<double>& terms) {
                   expect_accumulator(outputs[0], index, terms);
                 });
  };
  return spec;
}

void draw_qlinear_conv(Draw& draw) {
  const ConvolutionShapes shapes = draw_convolution(draw, Sliding::convolution);
  draw_quantized(draw, draw.dtype(), shapes.x, {"x_scale", "x_zero_point"}, DType::float32, {});
  const DType weights = draw.dtype_among("second_dtype", byte_integers());
  draw_quantized(draw, weights, shapes.w, {"w_scale", "w_zero_point"}, DType::float32,
                 draw_channel_shape(draw, shapes));
  draw_output_quantization(draw, byte_integers(), shapes.terms);
  if (draw.present("b", 0.6)) draw.data(DType::int32, {shapes.output_channels}, {.terms = 1 << 16});
}

Signature qlinear_conv_signature(const Call& call) {
  const Tensor* bias = call.optional_input(8);
  call.require(has_quantized_dtypes(call, byte_integers(), {DType::float32}) &&
                   (!bias || bias->dtype() == DType::int32),
               "C1");
  const Convolution geometry(call, scaled_form);
  const auto single = [&](size_t slot) { return is_single(&call.input(slot)); };
  call.require(single(1) && single(2) && single(6) && single(7) &&
                   fits_channels(&call.input(4), geometry) &&
                   fits_channels(&call.input(5), geometry),
               "C8");
  Signature signature = geometry.signature(call.input(7).dtype());
  // The text wants each pair to have one shape, yet ONNX Runtime's quantiser writes these.
  if (call.input(4).size() != call.input(5).size())
    signature.standing = std::max(signature.standing, Standing::unsettled);
  return signature;
}

OpSpec qlinear_conv() {
  OpSpec spec = onnx_op("qlinear_conv", "QLinearConv", "a convolution from and to quantised values",
                        byte_integers());
  spec.verdict =
      std::string(requantized_verdict) + " The standard does not say how a tie rounds here.";
  spec.inputs = quantized_inputs("x", "w");
  spec.inputs.push_back({"b", Role::data, true});
  spec.rules = {
      {"C1",
       "w and y_zero_point are int8 or uint8, each other zero point has the dtype of its tensor, "
       "the scales are float32, and b is int32"},
      {"C8",
       "each scale and zero point has one value; those of w may have one for each output channel",
       [](Draw& draw) { return break_parameter_count(draw, {4, 5}); }}};
  declare_convolution(spec, scaled_form);
  declare_quantized_features(spec, 3);
  spec.features.push_back(zero_point_feature("per_channel", 5));
  spec.draw = draw_qlinear_conv;
  spec.signature = qlinear_conv_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const Tensor* bias = call.optional_input(8);
    const Tensor& w_scale = call.input(4);
    Requantizer requantizer(call, Ties::either_way);
    for_each_sum(Convolution(call, scaled_form), call.input(0), &call.input(2), call.input(3),
                 &call.input(5),
                 [&](int64_t index, int64_t, int64_t map, oracles::Terms<double>& terms) {
                   if (bias != nullptr) terms.add(bias->real(map));
                   requantizer.expect(outputs[0], index, terms, call.input(1).real(0),
                                      w_scale.real(w_scale.size() == 1 ? 0 : map));
                 });
  };
  return spec;
}

}  // namespace

void add_quantized_conv(Catalog& catalog) {
  catalog.add(conv_integer());
  catalog.add(qlinear_conv());
}

}  // namespace opconform::ops
