#include "ops/activation/activation.hpp"

namespace opconform::ops {

OpSpec activation_shell(OpSpec spec, const Activation& activation) {
  spec = unary(std::move(spec));
  spec.verdict =
      "Within what the stable form of this formula can give when each step rounds, in float32 for "
      "16-bit floats. Unless --strict, its tails need only absolute accuracy, and it is "
      "unspecified "
      "where a step overflows. An infinity follows the formula, unless that is indeterminate. " +
      std::string(activation.branches ? "NaN is unspecified." : "NaN gives NaN.");
  for (const Coefficient& each : activation.coefficients)
    spec.attributes.push_back({each.name, each.by_default});
  spec.draw = [activation](Draw& draw) {
    const Shape shape = draw.shape();
    std::vector<double> thresholds = activation.thresholds;
    for (const auto& [name, by_default, usual] : activation.coefficients)
      thresholds.push_back(
          std::abs(draw.real_attribute(name, by_default, {usual[0], usual[1], usual[2]})));
    draw.data(shape, {.thresholds = thresholds});
  };
  return spec;
}

}  // namespace opconform::ops
