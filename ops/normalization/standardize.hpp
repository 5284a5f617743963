// What the norms have in common: (x - mean) / sqrt(variance + epsilon) * scale + bias.
#pragma once

#include "ops/reduction/slices.hpp"
#include "oracles/moments.hpp"

namespace opconform::ops {

/// The rule in words, for `describe`.
inline constexpr std::string_view norm_verdict =
    "Within what the formula can give when each step rounds, with the variance from two passes or "
    "from Welford's updates, and with scale and bias folded into one multiply-add or not. 16-bit "
    "floats are computed in float32. A NaN makes its slice NaN. A slice with an infinity is "
    "unspecified, as is one whose formula overflows, unless --strict.";
inline constexpr std::string_view stash_verdict =
    " The first stage has the precision of stash_type, even for float64, and its result may be "
    "rounded to the input's dtype.";

inline constexpr const char* stash_excuse =
    "it sets only the error allowed, and the reference makes none";

/// An optional tensor, with the shape in which it broadcasts to the view of the input.
struct Broadcast {
  const Tensor* tensor = nullptr;
  Shape shape;
};

/// How one call normalizes its first input.
struct Norm {
  Shape view;               ///< A shape with as many elements as the input.
  std::vector<bool> along;  ///< The axes of the view that statistics are taken over.
  Broadcast scale;
  Broadcast bias;
  std::optional<DType> stash;  ///< The precision of the first stage, if the op has two.
  bool centers = true;         ///< Otherwise the mean is taken to be 0.

  Slices slices() const { return {view, along}; }
};

template <class Real>
class Standardizer {
 public:
  using Value = oracles::Interval<Real>;
  using Moments = oracles::Moments<Real>;

  Standardizer(const Call& call, Norm norm);

  /// The arithmetic of the first stage.
  const oracles::Formula<Real>& math() const { return first_; }
  /// Of each slice.
  std::vector<Moments> moments() const;
  /// 1 / sqrt(variance + epsilon).
  Value inverse_deviation(const Value& variance) const;
  void expect(Output& output, const std::vector<Moments>& moments) const;
  /// Where the op has an inverse deviation of its own for each slice.
  void expect(Output& output, const std::vector<Moments>& moments,
              const std::vector<Value>& factors) const;

 private:
  const Call& call_;
  const Tensor& input_;
  Norm norm_;
  oracles::Formula<Real> first_;
  oracles::Formula<Real> second_;
};

extern template class Standardizer<double>;
extern template class Standardizer<Number>;

/// Calls `work.template operator()<Real>()` with a type that has bits to spare for the whole call.
void with_type_for_norm(const Call& call, const Norm& norm, auto work) {
  const auto inputs = call.as_case().data_inputs();
  const bool wide =
      norm.stash == DType::float64 || std::ranges::any_of(inputs, [](const Input* input) {
        return input->tensor.dtype() == DType::float64;
      });
  oracles::with_wider_type(wide ? DType::float64 : DType::float32, work);
}

/// Gives a spec its verdict, features, `propagate`, and a reference for its first output.
/// `norm_of` states the rules.
OpSpec norm_op(OpSpec spec, Norm (*norm_of)(const Call&));

inline constexpr double default_epsilon = 1e-5;
void draw_epsilon(Draw& draw);
/// Sets `stash_type` to one of `options`, of which the first is the default, or omits it.
void draw_stash_type(Draw& draw, const DTypes& options);
/// Adds a scale, bias or mean.
void draw_coefficients(Draw& draw, DType dtype, const Shape& shape);
/// Usually `usual`, and now and then any float.
DType draw_other_float(Draw& draw, const char* name, DType usual);

}  // namespace opconform::ops
