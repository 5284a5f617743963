#include "ops/contraction/quantized.hpp"

namespace opconform::ops {
namespace {

bool overflows_accumulator(const oracles::Terms<double>& terms) {
  const DTypeInfo& type = info(DType::int32);
  return (terms.magnitude + terms.sum) / 2 > type.highest ||
         (terms.sum - terms.magnitude) / 2 < type.lowest;
}

bool is_power_of_two(double x) { return std::abs(x) == std::ldexp(1.0, std::ilogb(x)); }

double largest_magnitude(const Tensor& values) {
  double largest = 0;
  for (int64_t i = 0; i < values.size(); ++i) largest = std::max(largest, std::abs(values.real(i)));
  return largest;
}

/// A list of zero points goes round the dtype in equal steps, so that two choices make it.
void draw_zero_point(Draw& draw, const char* name, DType dtype, const Shape& shape) {
  Tensor zero_point(dtype, shape);
  if (is_integral(dtype)) {
    const auto low = static_cast<int64_t>(info(dtype).lowest);
    const auto high = static_cast<int64_t>(info(dtype).highest);
    Random& random = draw.random();
    const int64_t first = draw.integer(name, low, high, [&] {
      return random.among<int64_t>({0, 0, low, high, (low + high + 1) / 2, random.between(0, 8),
                                    random.between(low, high), random.between(low, high)});
    });
    const int slot = static_cast<int>(draw.call().inputs.size());
    const int64_t step =
        zero_point.size() < 2
            ? 0
            : draw.integer(
                  {"zero_point_step", -1, slot}, 0, 255,
                  [&] {
                    return draw.where(name) ? 0
                                            : random.among<int64_t>({0, 1, random.between(2, 255)});
                  });
    for (int64_t i = 0; i < zero_point.size(); ++i) zero_point.set_integer(i, first + step * i);
  }
  draw.parameter(std::move(zero_point));
}

double draw_scale(Draw& draw, const char* name, DType dtype, auto sample) {
  const auto scale = static_cast<double>(draw.value(name, dtype, 1, sample));
  if (!(scale > 0 && std::isfinite(scale))) throw generators::Rejected();
  return scale;
}

/// Of the first few hundred values, less their first zero point.
double root_mean_square(const Tensor& values, const Tensor& zero_point) {
  const int64_t count = zero_point.size() == 0 ? 0 : std::min<int64_t>(values.size(), 256);
  double squares = 1;
  for (int64_t i = 0; i < count; ++i) {
    const double value = values.real(i) - zero_point.real(0);
    if (std::isfinite(value)) squares += value * value;
  }
  return std::sqrt(squares / static_cast<double>(count + 1));
}

}  // namespace

bool is_quantized(const Tensor& values, const Tensor* zero_point, const DTypes& dtypes) {
  return std::ranges::count(dtypes, values.dtype()) > 0 &&
         (zero_point == nullptr || zero_point->dtype() == values.dtype());
}

std::vector<InputSpec> quantized_inputs(const std::string& left, const std::string& right) {
  return {{left},
          {left + "_scale", Role::parameter},
          {left + "_zero_point", Role::parameter},
          {right},
          {right + "_scale", Role::parameter},
          {right + "_zero_point", Role::parameter},
          {"y_scale", Role::parameter},
          {"y_zero_point", Role::parameter}};
}

bool has_quantized_dtypes(const Call& call, const DTypes& values, const DTypes& scales) {
  const DType scale = call.input(1).dtype();
  return is_quantized(call.input(0), &call.input(2), values) &&
         is_quantized(call.input(3), &call.input(5), values) &&
         is_quantized(call.input(7), nullptr, values) && std::ranges::count(scales, scale) > 0 &&
         call.input(4).dtype() == scale && call.input(6).dtype() == scale;
}

void declare_quantized_features(OpSpec& spec, size_t right) {
  spec.features.insert(
      spec.features.end(),
      {{"second_signed", "1 if the second operand's dtype has a sign, else 0",
        [right](const Call& call) { return info(call.input(right).dtype()).lowest < 0; }},
       {"largest_product", "of a stored value of each operand, in magnitude",
        [right](const Call& call) {
          // A convolution pads with the first zero point.
          const Tensor* pad = call.optional_input(2);
          return std::max(largest_magnitude(call.input(0)), pad ? largest_magnitude(*pad) : 0) *
                 largest_magnitude(call.input(right));
        }}});
}

spec::DerivedFeature zero_point_feature(const char* name, size_t slot) {
  return {name, "1 if there is a zero point for each, else 0",
          [slot](const Call& call) { return !is_single(call.optional_input(slot)); }};
}

Tensor centered(const Tensor& values, const Tensor* zero_point, const Shape& as) {
  Tensor result(DType::float64, values.shape());
  Walk walk(values.shape(), oracles::broadcast_strides(as, values.shape()));
  for (int64_t i = 0; i < values.size(); ++i, walk.advance())
    result.set_real(i, values.real(i) - (zero_point ? zero_point->real(walk.offset()) : 0));
  return result;
}

void expect_accumulator(Output& output, int64_t index, const oracles::Terms<double>& terms) {
  if (overflows_accumulator(terms)) return output.unspecified();
  output.expect_integer(index, static_cast<int64_t>(terms.sum));
}

Requantizer::Requantizer(const Call& call, Ties ties)
    : scale_format_(info(call.input(6).dtype()).format),
      ties_(ties),
      sums_integers_(is_integral(call.input(0).dtype()) && is_integral(call.input(3).dtype())),
      output_scale_(call.input(6).real(0)),
      zero_point_(call.input(7).real(0)) {}

void Requantizer::rescale(double left_scale, double right_scale) {
  left_scale_ = left_scale;
  right_scale_ = right_scale;
  multiplier_ = left_scale * right_scale / output_scale_;
  const auto [least, most] =
      std::minmax({std::abs(left_scale * right_scale), std::abs(left_scale / output_scale_),
                   std::abs(right_scale / output_scale_), std::abs(multiplier_)});
  if (!(least > 0 && most <= scale_format_.max && std::isfinite(multiplier_))) {
    relative_error_ = infinity;
  } else if (least >= scale_format_.min_normal && is_power_of_two(left_scale) &&
             is_power_of_two(right_scale) && is_power_of_two(output_scale_)) {
    relative_error_ = 0;
  } else {
    // Two operations or a reciprocal more make the multiplier, and one applies it.
    relative_error_ = oracles::accumulated_error(4, scale_format_.unit_roundoff()) +
                      scale_format_.min_subnormal() / least;
  }
}

void Requantizer::expect(Output& output, int64_t index, const oracles::Terms<double>& terms,
                         double left_scale, double right_scale) {
  if (left_scale != left_scale_ || right_scale != right_scale_) rescale(left_scale, right_scale);
  if (relative_error_ == infinity || terms.non_finite != 0 || !std::isfinite(zero_point_) ||
      (sums_integers_ && overflows_accumulator(terms)))
    return output.unspecified();
  const double unit = float32_format.unit_roundoff();
  const double ideal = terms.sum * multiplier_;
  double error = relative_error_ * std::abs(ideal);
  if (!sums_integers_)
    error +=
        oracles::accumulated_error(terms.nonzero, unit) * terms.magnitude * std::abs(multiplier_);
  // The sum may pass through float32, and so may the result with its zero point.
  const bool settled = ties_ == Ties::to_even && error == 0 &&
                       static_cast<float>(ideal + zero_point_) == ideal + zero_point_;
  if (!settled) error += unit * (2 * std::abs(ideal) + std::abs(zero_point_));

  const DTypeInfo& type = info(output.dtype());
  const auto saturated = [&](double x) {
    return std::clamp(x, static_cast<double>(type.lowest), static_cast<double>(type.highest));
  };
  if (is_integral(output.dtype())) {
    const auto at = [&](double x) {
      return static_cast<int64_t>(saturated(std::nearbyint(x) + zero_point_));
    };
    if (output.is_recording()) return output.expect_integer(index, at(ideal));
    return output.expect_integer_between(index, at(ideal - error), at(ideal + error));
  }
  const auto at = [&](double x) { return type.format.nearest(saturated(x + zero_point_)); };
  const double low = at(ideal - error);
  const double high = at(ideal + error);
  output.expect(index, {.ideal = at(ideal), .low = low, .high = high, .radius = high - low});
}

void draw_quantized(Draw& draw, DType dtype, const Shape& shape, QuantizationNames names,
                    DType scale_dtype, const Shape& parameter_shape) {
  draw.data(dtype, shape);
  Random& random = draw.random();
  const double first = draw_scale(draw, names.scale, scale_dtype, [&] {
    return std::ldexp(random.chance(0.5) ? 1 : random.uniform(1, 2),
                      static_cast<int>(random.between(-6, 1)));
  });
  Tensor scale(scale_dtype, parameter_shape);
  const bool varies = scale.size() > 1 &&
                      draw.chance({"scales_vary", -1, static_cast<int>(draw.call().inputs.size())},
                                  draw.where(names.scale) ? 0 : 0.85);
  // A prime period, so that no shift by a vector goes unseen.
  constexpr std::array factors{1.0, 2.0, 0.5, 1.5, 0.25, 0.75, 1.25};
  for (int64_t i = 0; i < scale.size(); ++i)
    scale.set(i, first * factors[varies ? static_cast<size_t>(i) % factors.size() : 0]);
  draw.parameter(std::move(scale));
  draw_zero_point(draw, names.zero_point, dtype, parameter_shape);
}

void draw_output_quantization(Draw& draw, const DTypes& dtypes, int64_t terms) {
  const auto input = [&](size_t slot) -> const Tensor& { return draw.call().inputs[slot]->tensor; };
  const auto first = [&](size_t slot) { return input(slot).size() > 0 ? input(slot).real(0) : 1; };
  Random& random = draw.random();
  const double scale = draw_scale(draw, "y_scale", input(1).dtype(), [&] {
    // Sums grow as the root of their length around zero, and as their length off it.
    const double typical = std::pow(static_cast<double>(terms + 1), random.uniform(0.5, 1)) *
                           root_mean_square(input(0), input(2)) *
                           root_mean_square(input(3), input(5));
    const double wanted = std::clamp(
        first(1) * first(4) * typical / std::exp2(random.uniform(3, 8)), 0x1p-12, 0x1p14);
    return is_power_of_two(first(1) * first(4)) ? std::ldexp(1.0, std::ilogb(wanted)) : wanted;
  });
  draw.parameter(Tensor::scalar(input(1).dtype(), scale));
  const DType dtype =
      draw.chance("converts", 0.15) ? draw.dtype_among("y_dtype", dtypes) : draw.dtype();
  draw_zero_point(draw, "y_zero_point", dtype, {});
}

void draw_optional_zero_point(Draw& draw, const char* name, DType dtype, const Shape& shape) {
  if (!draw.present(name)) return draw.omit();
  draw_zero_point(draw, name, dtype, shape);
}

bool break_parameter_count(Draw& draw, std::initializer_list<size_t> slots) {
  const auto& inputs = draw.call().inputs;
  for (const size_t slot : slots) {
    if (!inputs[slot] || inputs[slot]->tensor.rank() != 1) return false;
    draw.reshape_input(slot, {inputs[slot]->tensor.size() + 2});
  }
  return true;
}

}  // namespace opconform::ops
