#include "ops/conversion/quantizing.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::ops {
namespace {

constexpr double steps = 255;

/// Of the data and zero together; NaN if some element is.
struct Bounds {
  explicit Bounds(const Tensor& x) {
    for (int64_t i = 0; i < x.size() && !std::isnan(low); ++i) {
      low = std::min(x.real(i), low);
      high = std::max(x.real(i), high);
    }
  }

  double width() const { return high - low; }

  double low = 0;
  double high = 0;
};

void expect_dynamic(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  const Bounds bounds(x);
  const double ideal = bounds.width() / steps;
  const double least_scale = call.allowances().flush_subnormals ? float32_format.min_normal
                                                                : float32_format.min_subnormal();
  // The standard's formulas divide by a scale of zero, infinity or NaN.
  if (!(ideal >= least_scale && bounds.width() <= float32_format.max)) {
    for (Output& output : outputs) output.unspecified(output.size());
    return;
  }
  // The subtraction rounds too.
  const double limit = 1 + oracles::ulp_limits::divide.single;
  const Acceptable scales = Acceptable::within_ulps(float32_format, ideal, limit);
  // The other outputs only mean something with the scale and the zero point that came with them.
  const double scale =
      outputs[1].admits(0, scales) ? outputs[1].got().real(0) : float32_format.nearest(ideal);
  outputs[1].expect(0, scales);
  const Quantizer quantizer(call, DType::uint8, DType::float32, true);
  quantizer.expect(outputs[2], 0, -bounds.low, scale, 0);
  const double zero_point = outputs[2].got().real(0);
  for (int64_t i = 0; i < x.size(); ++i)
    quantizer.expect(outputs[0], i, x.real(i), scale, zero_point);
}

}  // namespace

void add_dynamic_quantize_linear(Catalog& catalog) {
  OpSpec spec =
      onnx_op("dynamic_quantize_linear", "DynamicQuantizeLinear",
              "x in uint8, with the scale and zero point that fit its range", {DType::float32});
  spec.verdict =
      "The scale is within 3.5 ULP of the range over 255. The zero point and the elements are "
      "judged as in quantize_linear, with the scale and zero point that the kernel returned. All "
      "is unspecified if the range is zero, infinite or NaN, or the scale underflows.";
  spec.inputs = {{"x"}};
  spec.features = {{"range", "the width of the range of the data and zero",
                    [](const Call& call) { return Bounds(call.input(0)).width(); }}};
  spec.draw = [](Draw& draw) {
    // A range of 255 or 510 gives a scale that divides exactly, so that ties are met.
    static constexpr std::array thresholds{127.5, 255.0, 510.0};
    draw.data(draw.shape(), {.thresholds = thresholds, .terms = 2});
    draw.call().outputs = 3;
  };
  spec.signature = [](const Call& call) {
    const Tensor& x = call.input(0);
    return Signature{{{DType::uint8, x.shape()}, {DType::float32, {}}, {DType::uint8, {}}},
                     x.size() == 0 ? Standing::unsettled : Standing::valid};
  };
  spec.reference = expect_dynamic;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
