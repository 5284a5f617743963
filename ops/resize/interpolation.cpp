#include "ops/resize/interpolation.hpp"

#include <numeric>

#include "ops/resize/filter.hpp"
#include "oracles/summation.hpp"

namespace opconform::ops {
namespace {

/// One element, after some of the axes have been resized.
struct Mixture {
  double value = 0;
  double error = 0;      ///< From the weights. Not finite if an element within reach is not.
  double magnitude = 0;  ///< The sum of the terms' magnitudes.
};

/// Resizes one axis after another, which the weights allow, being products over the axes.
class Interpolator {
 public:
  Interpolator(const Call& call, const Grid& grid)
      : call_(call),
        grid_(grid),
        dtype_(call.input(0).dtype()),
        working_(is_float(dtype_)         ? oracles::working_format(dtype_, call.allowances())
                 : info(dtype_).size == 8 ? float64_format
                                          : float32_format),
        // The second term is for this code's own rounding.
        roundoff_(working_.unit_roundoff() + float64_format.unit_roundoff()),
        shape_(call.input(0).shape()) {
    const Tensor& x = call.input(0);
    elements_.resize(static_cast<size_t>(x.size()));
    for (size_t i = 0; i < elements_.size(); ++i) {
      const double value = x.real(static_cast<int64_t>(i));
      elements_[i] = {value, 0, std::abs(value)};
      least_ = std::min(least_, value);
      most_ = std::max(most_, value);
      tame_ = tame_ && std::abs(value) < working_.max / 4;
    }
    std::vector<size_t> order(shape_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t axis) { return grid.axes[axis].scale(); });
    for (const size_t axis : order) {
      if (!is_untouched(grid.axes[axis])) resize(axis);
    }
  }

  void expect(Output& output, int64_t index) const {
    const Mixture& element = elements_[static_cast<size_t>(index)];
    const double error =
        element.error + relative_ * (element.magnitude + element.error) + underflow_;
    if (is_integral(dtype_)) return expect_integer(output, index, element.value, error);
    if (!std::isfinite(element.value) && !(element.magnitude < infinity) && !is_near_overflow()) {
      // The form a + t (b - a) makes NaN of an infinity.
      Acceptable non_finite = Acceptable::exactly(element.value);
      non_finite.nan = true;
      non_finite.infinities =
          std::isnan(element.value) && (least_ == -infinity || most_ == infinity);
      return output.expect(index, non_finite);
    }
    if (!(2 * element.magnitude + error < working_.max)) return output.unspecified();
    const Number ideal = element.value;
    Acceptable result =
        dtype_ == DType::float64
            ? Acceptable::between(output.format(), ideal, ideal - error, ideal + error)
            : Acceptable::between(output.format(), element.value, element.value - error,
                                  element.value + error);
    result.by_policy = true;
    result.nan = result.infinities = !tame_ && error > roundoff_ * working_.max / 4;
    output.expect(index, result);
  }

 private:
  /// Only a float64 can overflow this code's own arithmetic.
  bool is_near_overflow() const { return dtype_ == DType::float64 && !tame_; }

  /// A kernel may filter an axis that keeps its coordinates too. That shows only if zero meets an
  /// infinity, or if the cubic does not come to exactly 0 and 1.
  bool is_untouched(const ResizedAxis& axis) const {
    const double a = call_.text("mode") == "cubic" ? 64 * call_.real("cubic_coeff_a") : 0;
    const bool keeps = axis.output == axis.extent && axis.scale() >= 1 &&
                       axis.coordinates(grid_.transform).is_identity();
    return (axis.extent == 1 && axis.output == 1 && call_.text("mode") != "cubic") ||
           (keeps && tame_ && a == std::trunc(a) && grid_.transform != Transform::crop);
  }

  void resize(size_t axis) {
    const Filter filter(call_, grid_.transform, grid_.axes[axis],
                        std::min(roundoff_, float32_format.unit_roundoff()), roundoff_);
    const auto inner = static_cast<size_t>(row_major_strides(shape_)[axis]);
    const auto extent = static_cast<size_t>(shape_[axis]);
    const auto positions = static_cast<size_t>(shape_[axis] = grid_.axes[axis].output);
    std::vector<Mixture> resized(elements_.size() / extent * positions);
    Mixture* target = resized.data();
    for (size_t start = 0; start < elements_.size(); start += extent * inner) {
      for (size_t position = 0; position < positions; ++position, target += inner) {
        for (const Weight& weight : filter.at(position))
          add({target, inner}, &elements_[start + static_cast<size_t>(weight.source) * inner],
              weight);
      }
    }
    elements_ = std::move(resized);
    note_pass(filter, grid_.axes[axis]);
  }

  static void add(std::span<Mixture> targets, const Mixture* source, const Weight& weight) {
    const double size = std::abs(weight.ideal);
    // An infinity under a weight that may be zero decides nothing.
    const bool counts = size > weight.doubt;
    for (Mixture& target : targets) {
      target.error += (size + weight.doubt) * source->error +
                      (counts ? weight.doubt : weight.doubt + size) * source->magnitude;
      if (counts) {
        target.value += weight.ideal * source->value;
        target.magnitude += size * source->magnitude;
      }
      ++source;
    }
  }

  /// A kernel may add up all the products of one result in a single sum.
  void note_pass(const Filter& filter, const ResizedAxis& axis) {
    const bool moves = !axis.coordinates(grid_.transform).is_identity() || axis.scale() < 1;
    if (moves) terms_ = std::min(terms_ * static_cast<int64_t>(filter.widest), max_elements);
    relative_ = oracles::accumulated_error(terms_ + 2 * ++passes_, roundoff_);
    const double tiny =
        call_.allowances().flush_subnormals ? working_.min_normal : working_.min_subnormal();
    underflow_ = underflow_ * filter.gain + tiny * static_cast<double>(terms_ + 4);
    if (!moves) return;
    ++moving_axes_;
    gain_ *= std::max(filter.gain, 1.0);
  }

  /// Integers may be rounded either way, and saturated, after each axis, in any order of the axes.
  double integer_slack() const {
    const DTypeInfo& type = info(dtype_);
    const double overshoot = (gain_ - 1) / 2 * (most_ - least_);
    const auto cut = static_cast<double>(
        std::max<Number>({0, most_ + overshoot - type.highest, type.lowest - least_ + overshoot}));
    // Kernels for 8-bit images hold coordinates in fixed point, with as few as 10 bits of fraction.
    const double fixed_point =
        type.size == 1 ? moving_axes_ * gain_ * (most_ - least_) * 0x1p-10 : 0;
    return moving_axes_ == 0 ? 0 : 1 + fixed_point + (moving_axes_ - 1) * (1 + cut) * gain_;
  }

  void expect_integer(Output& output, int64_t index, Number value, double error) const {
    const DTypeInfo& type = info(dtype_);
    if (!(value + error < type.highest + 0.5 && value - error > type.lowest - 0.5))
      return output.unspecified();
    if (output.is_recording())
      return output.expect_integer(index, static_cast<Int128>(std::round(value)));
    const double slack = error + integer_slack();
    output.expect_integer_between(index, static_cast<Int128>(std::ceil(value - slack)),
                                  static_cast<Int128>(std::floor(value + slack)));
  }

  const Call& call_;
  const Grid& grid_;
  DType dtype_;
  const FloatFormat& working_;
  double roundoff_;
  Shape shape_;
  std::vector<Mixture> elements_;
  double least_ = infinity, most_ = -infinity;  ///< Of the input.
  bool tame_ = true;  ///< No difference of two elements is infinite or NaN.
  int64_t terms_ = 1, passes_ = 0;
  double relative_ = 2 * roundoff_, underflow_ = 0, gain_ = 1;
  int moving_axes_ = 0;
};

/// For each element of the output.
std::vector<Outside> outside_marks(const Grid& grid) {
  std::vector<Outside> marks{Outside::no};
  for (const ResizedAxis& axis : grid.axes) {
    const std::vector<Outside> along = grid.outside(axis);
    std::vector<Outside> longer;
    longer.reserve(marks.size() * along.size());
    for (const Outside outer : marks) {
      for (const Outside inner : along) longer.push_back(std::max(outer, inner));
    }
    marks = std::move(longer);
  }
  return marks;
}

}  // namespace

void expect_interpolated(const Call& call, const Grid& grid, Output& output) {
  const Interpolator interpolator(call, grid);
  int64_t index = 0;
  for (const Outside outside : outside_marks(grid)) {
    if (outside == Outside::no) {
      interpolator.expect(output, index++);
    } else {
      expect_outside(call, output, index++, outside);
    }
  }
}

}  // namespace opconform::ops
