#include <numbers>

#include "ops/movement/moving.hpp"
#include "oracles/summation.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::ops {
namespace {

/// The window is the sum of weights[k] * cos(k * angle).
using Weights = std::array<double, 3>;

Signature window_signature(const Call& call) {
  const Tensor& size = call.input(0);
  call.require(size.rank() == 0 && is_index_dtype(size.dtype()), "C1");
  call.require(size.integer(0) >= 0, "C2");
  const DType dtype = call.dtype("output_datatype");
  call.require(std::ranges::count(call.spec().dtypes, dtype) > 0, "C3");
  return {{{dtype, size.integers()}}};
}

void expect_window(const Call& call, Output& output, const Weights& weights) {
  const int64_t period = output.size() - (call.integer("periodic") != 0 ? 0 : 1);
  if (period == 0) return output.unspecified(output.size());
  const bool is_short = is_float(output.dtype()) && info(output.dtype()).size == 2;
  const double unit =
      (is_short ? oracles::working_format(output.dtype(), call.allowances()) : float32_format)
          .unit_roundoff();
  // The angle is rounded in 2 pi, the size, the index and a product, and by a division.
  const double angle_error =
      oracles::accumulated_error(4, unit) + 2 * unit * oracles::ulp_limits::divide.single;
  // A term is rounded in its cosine, its weight, their product and two additions.
  const double term_error = 2 * unit * oracles::ulp_limits::cos.single + 4 * unit;
  for (int64_t i = 0; i < output.size(); ++i) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(period);
    double ideal = weights[0];
    double error = 3 * unit * weights[0];
    for (size_t k = 1; k < weights.size() && weights[k] != 0; ++k) {
      const double multiple = static_cast<double>(k) * angle;
      const double cosine = std::cos(multiple);
      const double drift = multiple * angle_error;
      ideal += weights[k] * cosine;
      error += std::abs(weights[k]) * (drift * (std::sqrt(1 - cosine * cosine) + drift) +
                                       term_error * (std::abs(cosine) + drift));
    }
    if (is_integral(output.dtype())) {
      output.expect_integer_between(i, static_cast<int>(ideal - error),
                                    static_cast<int>(ideal + error));
    } else {
      Acceptable acceptable =
          Acceptable::between(output.format(), ideal, ideal - error, ideal + error);
      acceptable.by_policy = true;
      output.expect(i, acceptable);
    }
  }
}

OpSpec window(std::string name, const std::string& onnx_name, std::string summary,
              Weights weights) {
  OpSpec spec = onnx_op(std::move(name), onnx_name, std::move(summary), dtypes::numbers());
  spec.verdict =
      "Within the rounding of ONNX's own formula, which works in float32 for every dtype and then "
      "casts. A symmetric window of one point divides 0 by 0, and is unspecified.";
  spec.inputs = {{"size", Role::parameter}};
  spec.attributes = {AttributeSpec::flag("periodic", true), {"output_datatype", "float32"}};
  spec.rules = {{"C1", "size is a scalar of int32 or int64"},
                {"C2", "size is not negative"},
                {"C3", "output_datatype is an integer, or a float of 16 bits or more"}};
  spec.draw = [](Draw& draw) {
    const int64_t size = draw.shape({.least_rank = 1, .most_rank = 1})[0];
    draw.parameter(Tensor::scalar(draw_index_dtype(draw), size));
    draw.flag("periodic", true);
    draw.output_dtype("output_datatype", DType::float32);
  };
  for (const char* fault : {"zeros", "ignored_periodic"})
    spec.tolerates.emplace_back(
        fault, "cast to an integer all is 0 but the peak, which may round to just under 1");
  spec.tolerates.emplace_back("too_many_ulps",
                              "ONNX's own formula works in float32, even for float64");
  spec.signature = window_signature;
  spec.reference = [weights](const Call& call, Outputs outputs) {
    expect_window(call, outputs[0], weights);
  };
  return spec;
}

}  // namespace

void add_cosine_windows(Catalog& catalog) {
  catalog.add(
      window("hann_window", "HannWindow", "0.5 - 0.5 cos(a), over one turn", {0.5, -0.5, 0}));
  catalog.add(window("hamming_window", "HammingWindow", "25/46 - 21/46 cos(a), over one turn",
                     {25.0 / 46, -21.0 / 46, 0}));
  catalog.add(window("blackman_window", "BlackmanWindow",
                     "0.42 - 0.5 cos(a) + 0.08 cos(2a), over one turn", {0.42, -0.5, 0.08}));
}

}  // namespace opconform::ops
