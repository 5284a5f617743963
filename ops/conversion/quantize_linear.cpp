#include "ops/conversion/granularity.hpp"
#include "ops/conversion/narrowing.hpp"
#include "ops/conversion/quantizing.hpp"

namespace opconform::ops {
namespace {

using enum DType;

const DTypes& scale_dtypes() {
  static const DTypes list{float32, float16, bfloat16, int32, float8_e8m0fnu};
  return list;
}

const DTypes& targets() {
  static const DTypes list = quantized_dtypes();
  return list;
}

DType target_of(const Call& call) {
  const Tensor* zero_point = call.optional_input(2);
  return zero_point != nullptr ? zero_point->dtype() : call.dtype("output_dtype");
}

/// An exponent alone cannot hold a quotient.
DType precision_of(const Call& call) {
  const DType dtype = call.has("precision") ? call.dtype("precision") : call.input(1).dtype();
  if (dtype != float8_e8m0fnu) return dtype;
  return is_float(call.input(0).dtype()) ? call.input(0).dtype() : float32;
}

void draw_quantize(Draw& draw) {
  const Shape shape = draw.shape();
  const Shape scale_shape = draw_granularity(draw, shape);
  const DType to = draw.chance("to_any", 0.65) ? draw.dtype_among("output_dtype", targets())
                                               : draw.dtype_among("output_dtype", {int8, uint8});
  const DType scale_dtype = draw.chance("scale_of_any_dtype", 0.2)
                                ? draw.dtype_among("scale_dtype", scale_dtypes())
                            : draw.dtype() == int32 ? float32
                                                    : draw.dtype();
  const DTypeInfo& type = info(to);
  Tensor scale = draw_scale(draw, "y_scale", scale_dtype, scale_shape,
                            16 / static_cast<double>(type.highest - type.lowest));
  std::optional<Tensor> zero_point;
  if (draw.present("y_zero_point", 0.8))
    zero_point = draw_zero_point(draw, "y_zero_point", to, scale_shape);

  // Ties, the ends of the range, and where a quotient leaves an int32.
  const auto offset = static_cast<double>(zero_point && scale.size() > 0 ? zero_point->real(0) : 0);
  std::array thresholds{0.5,
                        1.5,
                        2.5,
                        static_cast<double>(type.highest) - offset + 0.5,
                        offset - static_cast<double>(type.lowest) + 0.5,
                        0x1p31};
  for (double& each : thresholds) each *= scale.size() > 0 ? std::abs(scale.real(0)) : 1;
  draw.data(shape,
            {.thresholds = is_float(draw.dtype()) ? std::span(thresholds) : std::span<double>()});
  draw.parameter(std::move(scale));
  if ((!zero_point && to != uint8) || draw.present("output_dtype", 0.15))
    draw.set("output_dtype", std::string(name(to)));
  if (zero_point) draw.parameter(std::move(*zero_point));
  if (is_float8(to)) draw.flag("saturate", true);
  if (draw.present("precision", 0.1))
    draw.set("precision", std::string(name(draw.dtype_among("precision", dtypes::floats()))));
}

Signature quantize_signature(const Call& call) {
  const Standing standing = check_granularity(call);
  const DType to = target_of(call);
  call.require(std::ranges::count(scale_dtypes(), call.input(1).dtype()) > 0 &&
                   std::ranges::count(targets(), to) > 0 && info(precision_of(call)).size > 1 &&
                   !is_complex(precision_of(call)),
               "C4");
  call.require(!call.has("output_dtype") || call.dtype("output_dtype") == to, "C5");
  // The standard says that an input of rank 1 is quantized per tensor, but not what else it is.
  const bool unsettled = (call.input(0).rank() == 1 && call.input(1).rank() > 0) ||
                         (call.integer("saturate") == 0 && !is_float8(to));
  return {{{to, call.input(0).shape()}}, unsettled ? Standing::unsettled : standing};
}

void expect_quantized(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  const Quantizer quantizer(call, target_of(call), precision_of(call),
                            call.integer("saturate") != 0);
  ScaledRuns(call).for_each([&](const ScaledRun& run) {
    for (int64_t i = run.begin; i < run.end; ++i)
      quantizer.expect(outputs[0], i, x.real(i), run.scale, run.zero_point);
  });
}

/// Over the elements that are numbers.
Number largest_quotient(const Call& call) {
  const Tensor& x = call.input(0);
  double largest = 0;
  ScaledRuns(call).for_each([&](const ScaledRun& run) {
    for (int64_t i = run.begin; i < run.end; ++i)
      largest = std::max(largest, std::abs(x.real(i) / run.scale));
  });
  return std::min(largest, float64_format.max);
}

}  // namespace

void add_quantize_linear(Catalog& catalog) {
  OpSpec spec = onnx_op("quantize_linear", "QuantizeLinear",
                        "x / scale, rounded, plus a zero point, saturated to a narrow dtype",
                        {float32, float16, bfloat16, int32});
  spec.verdict =
      "The quotient is computed in the stated precision, in float32 or exactly, and may be 2.5 "
      "float32 ULP off unless the scale is a power of two. It is rounded to nearest even, and the "
      "zero point is added; for a float dtype the sum is rounded as in cast. NaN is unspecified "
      "where the dtype has none.";
  spec.inputs = {{"x"}, {"y_scale", Role::parameter}, {"y_zero_point", Role::parameter, true}};
  spec.attributes = {{"output_dtype", "uint8", {}, optional},
                     {"precision", "float32", {}, optional},
                     AttributeSpec::flag("saturate", true)};
  add_granularity(spec);
  spec.rules.push_back(
      {"C4", "the scale, the output and precision are of dtypes that the op takes"});
  spec.rules.push_back({"C5", "output_dtype is that of the zero point"});
  spec.features.push_back({"output_bits", "the width of the output's dtype",
                           [](const Call& call) { return info(target_of(call)).bits; }});
  spec.features.push_back(
      {"output_precision", "its significand bits; 0 for an integer",
       [](const Call& call) { return info(target_of(call)).format.precision; }});
  spec.features.push_back({"quotient", "the largest magnitude of x / y_scale", largest_quotient});
  spec.draw = draw_quantize;
  spec.signature = quantize_signature;
  spec.reference = expect_quantized;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
