// What the quantised matrix products and convolutions share: zero points, scales, and rounding the
// accumulator to the output.
#pragma once

#include "ops/vocabulary.hpp"
#include "oracles/summation.hpp"

namespace opconform::ops {

inline constexpr std::string_view integer_product_verdict =
    "Exact, and unspecified if some order of adding overflows 32 bits.";
inline constexpr std::string_view requantized_verdict =
    "The exact sum, scaled, rounded to nearest and saturated. The scaling may round a few times in "
    "the scales' dtype, so a result that near a tie may go either way. Unspecified if some order "
    "of "
    "adding overflows 32 bits.";

inline DTypes byte_integers() { return {DType::uint8, DType::int8}; }

/// Whether a scale or zero point is omitted or has one value.
inline bool is_single(const Tensor* parameter) {
  return parameter == nullptr || (parameter->size() == 1 && parameter->rank() <= 1);
}

/// Whether `values` has one of `dtypes`, and its zero point, if any, the same.
bool is_quantized(const Tensor& values, const Tensor* zero_point, const DTypes& dtypes);

/// The eight inputs of a QLinear op: each operand, its scale and zero point, then those of y.
std::vector<InputSpec> quantized_inputs(const std::string& left, const std::string& right);
bool has_quantized_dtypes(const Call& call, const DTypes& values, const DTypes& scales);

/// Adds the features of the two operands, given the second's slot.
void declare_quantized_features(OpSpec& spec, size_t right);
/// A feature that says whether the zero point in `slot` is a list.
spec::DerivedFeature zero_point_feature(const char* name, size_t slot);

/// `values` less their zero point, in float64. With the shape `as`, that broadcasts to them.
Tensor centered(const Tensor& values, const Tensor* zero_point, const Shape& as);

/// For an int32 output.
void expect_accumulator(Output& output, int64_t index, const oracles::Terms<double>& terms);

enum class Ties : uint8_t { to_even, either_way };

/// Turns sums into what is acceptable for the output of a QLinear op.
class Requantizer {
 public:
  Requantizer(const Call& call, Ties ties);

  void expect(Output& output, int64_t index, const oracles::Terms<double>& terms, double left_scale,
              double right_scale);

 private:
  void rescale(double left_scale, double right_scale);

  const FloatFormat& scale_format_;
  Ties ties_;
  bool sums_integers_;
  double output_scale_, zero_point_;
  double left_scale_ = not_a_number, right_scale_ = not_a_number;  ///< The last that were given.
  double multiplier_ = 0;
  double relative_error_ = 0;  ///< Of a kernel's multiplier, and of applying it.
};

struct QuantizationNames {
  const char* scale;
  const char* zero_point;
};

/// Adds a data input, then its scale and its zero point, both of `parameter_shape`.
void draw_quantized(Draw& draw, DType dtype, const Shape& shape, QuantizationNames names,
                    DType scale_dtype, const Shape& parameter_shape);
/// Adds y_scale and y_zero_point after the operands, such that sums of `terms` products mostly
/// spread over the output's range.
void draw_output_quantization(Draw& draw, const DTypes& dtypes, int64_t terms);
void draw_optional_zero_point(Draw& draw, const char* name, DType dtype, const Shape& shape);

/// Makes lists in these slots longer than they may be.
bool break_parameter_count(Draw& draw, std::initializer_list<size_t> slots);

}  // namespace opconform::ops
