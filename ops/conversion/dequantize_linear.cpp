#include "ops/conversion/granularity.hpp"
#include "ops/conversion/hull.hpp"

namespace opconform::ops {
namespace {

using enum DType;

const DTypes& targets() {
  static const DTypes list{float32, float16, bfloat16};
  return list;
}

DType target_of(const Call& call) {
  return call.has("output_dtype") ? call.dtype("output_dtype") : call.input(1).dtype();
}

void draw_dequantize(Draw& draw) {
  const Shape shape = draw.shape();
  const Shape scale_shape = draw_granularity(draw, shape);
  const DType scale_dtype =
      draw.chance("scale_of_any_dtype", 0.7)
          ? draw.dtype_among("scale_dtype", {float32, float16, bfloat16, float8_e8m0fnu})
          : float32;
  draw.data(shape);
  const double tiny = 8 * info(scale_dtype).format.min_subnormal();
  const double fitting = draw.chance("subnormal_results", 0.1) ? tiny : 0.05;
  draw.parameter(draw_scale(draw, "x_scale", scale_dtype, scale_shape, fitting));
  if (draw.present("x_zero_point", 0.75)) {
    draw.parameter(draw.dtype() == int32
                       ? Tensor(int32, scale_shape)
                       : draw_zero_point(draw, "x_zero_point", draw.dtype(), scale_shape));
  }
  if (scale_dtype == float8_e8m0fnu || draw.present("output_dtype", 0.2))
    draw.set("output_dtype", std::string(name(draw.dtype_among("output_dtype", targets()))));
}

Signature dequantize_signature(const Call& call) {
  const Standing standing = check_granularity(call);
  const DType dtype = call.input(0).dtype();
  const DType scale = call.input(1).dtype();
  const Tensor* zero_point = call.optional_input(2);
  call.require((scale == float8_e8m0fnu || std::ranges::count(targets(), scale) > 0) &&
                   std::ranges::count(targets(), target_of(call)) > 0,
               "C4");
  call.require(zero_point == nullptr || zero_point->dtype() == dtype, "C5");
  // The standard supposes that these have none.
  const bool unusual = (dtype == int32 || is_float(dtype)) && has_offset(call);
  return {{{target_of(call), call.input(0).shape()}}, unusual ? Standing::unsettled : standing};
}

/// Each factor may first be rounded to float32 or to the output's dtype, and the product to
/// float32.
void add_rounded_products(Hull& hull, double difference, double scale, const FloatFormat& format) {
  const double single = static_cast<float>(difference);
  hull.add(format.nearest(single * scale));
  if (format.precision == float32_format.precision) return;
  for (const double left : {single, format.nearest(single)}) {
    for (const double right : {scale, format.nearest(scale)})
      hull.add(format.nearest(double{static_cast<float>(left * right)}));
  }
}

void expect_dequantized(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  Output& output = outputs[0];
  if (x.dtype() == int32 && has_offset(call)) return output.unspecified(x.size());
  const FloatFormat& format = output.format();
  ScaledRuns(call).for_each([&](const ScaledRun& run) {
    const bool may_flush = call.allowances().flush_subnormals && format.is_subnormal(run.scale);
    for (int64_t i = run.begin; i < run.end; ++i) {
      const double difference = x.real(i) - run.zero_point;
      // Only an int32 has so many bits that a double must round its product.
      const double ideal = x.dtype() == int32 ? format.nearest(Number{difference} * run.scale)
                                              : format.nearest(difference * run.scale);
      Hull hull(ideal);
      if (output.got().real(i) != ideal) add_rounded_products(hull, difference, run.scale, format);
      if (may_flush) hull.add(0 * difference);
      output.expect(i, hull.acceptable());
    }
  });
}

}  // namespace

void add_dequantize_linear(Catalog& catalog) {
  OpSpec spec = onnx_op("dequantize_linear", "DequantizeLinear", "(x - zero point) * scale",
                        quantized_dtypes() + DTypes{int32});
  spec.verdict =
      "The product, correctly rounded; its factors may first be rounded to float32 or to the "
      "output's dtype, and it may be rounded by way of float32. A zero has either sign.";
  spec.inputs = {{"x"}, {"x_scale", Role::parameter}, {"x_zero_point", Role::parameter, true}};
  spec.attributes = {{"output_dtype", "float32", {}, optional}};
  add_granularity(spec);
  spec.rules.push_back(
      {"C4",
       "the output is float32, float16 or bfloat16, and the scale one of these or float8_e8m0fnu"});
  spec.rules.push_back({"C5", "the zero point has the dtype of x"});
  spec.features.push_back(
      {"mixed", "1 if the output's dtype is not the scale's",
       [](const Call& call) { return target_of(call) != call.input(1).dtype(); }});
  spec.draw = draw_dequantize;
  spec.signature = dequantize_signature;
  spec.reference = expect_dequantized;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
