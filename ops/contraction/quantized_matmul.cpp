#include "ops/contraction/batched.hpp"
#include "ops/contraction/quantized.hpp"

namespace opconform::ops {
namespace {

enum class Side : uint8_t { left, right };

DTypes quantized_dtypes() { return byte_integers() + dtypes::float8s(); }
DTypes scale_dtypes() { return {DType::float32, DType::float16, DType::bfloat16}; }

/// The operand's shape, with 1 for the axis that is summed over.
Shape per_line_shape(Shape operand, Side side) {
  operand.end()[side == Side::left ? -1 : -2] = 1;
  return operand;
}

/// The shape with which a scale or zero point broadcasts to its operand.
Shape shape_on_operand(const Call& call, const Tensor* parameter, const Tensor& operand,
                       Side side) {
  if (is_single(parameter)) return {};
  call.require(operand.rank() > 1, "C5");
  Shape shape = per_line_shape(operand.shape(), side);
  call.require(parameter->shape() == shape ||
                   (operand.rank() == 2 && parameter->shape() == Shape{element_count(shape)}),
               "C5");
  return shape;
}

Shape draw_parameter_shape(Draw& draw, const Shape& operand, Side side) {
  const bool left = side == Side::left;
  if (operand.size() < 2 || !draw.chance(left ? "per_row" : "per_column", left ? 0.12 : 0.35))
    return draw.chance({"as_list", -1, left}, 0.2) ? Shape{1} : Shape();
  const Shape shape = per_line_shape(operand, side);
  return operand.size() == 2 ? Shape{element_count(shape)} : shape;
}

/// Visits the exact sums, once the zero points are taken off.
void for_each_sum(const Call& call, size_t right, size_t left_zero, size_t right_zero,
                  const oracles::SumVisitor<double>& visit) {
  const auto operand = [&](size_t slot, size_t zero_slot, Side side) {
    const Tensor* zero_point = call.optional_input(zero_slot);
    return centered(call.input(slot), zero_point,
                    shape_on_operand(call, zero_point, call.input(slot), side));
  };
  const Tensor a = operand(0, left_zero, Side::left);
  const Tensor b = operand(right, right_zero, Side::right);
  const oracles::Contraction contraction(a, b, {});
  BatchedProduct(call, right).for_each_product([&](const auto& product) {
    contraction.for_each_sum(product, visit);
  });
}

OpSpec matmul_integer() {
  OpSpec spec =
      onnx_op("matmul_integer", "MatMulInteger",
              "the matrix product of 8-bit integers, less their zero points", byte_integers());
  spec.verdict = integer_product_verdict;
  spec.inputs = {{"a"},
                 {"b"},
                 {"a_zero_point", Role::parameter, true},
                 {"b_zero_point", Role::parameter, true}};
  spec.rules = {{"C1", "b is int8 or uint8, and each zero point has the dtype of its tensor"}};
  declare_batched_product(spec, 1);
  spec.rules.push_back({"C5", "a zero point has one value, or one for each row of a or column of b",
                        [](Draw& draw) { return break_parameter_count(draw, {3}); }});
  declare_quantized_features(spec, 1);
  spec.features.push_back(zero_point_feature("per_row", 2));
  spec.features.push_back(zero_point_feature("per_column", 3));
  spec.draw = [](Draw& draw) {
    const auto [left, right] = draw_batched_product(draw);
    draw.data(left);
    const DType second =
        draw.data(draw.dtype_among("second_dtype", byte_integers()), right).dtype();
    draw_optional_zero_point(draw, "a_zero_point", draw.dtype(),
                             draw_parameter_shape(draw, left, Side::left));
    draw_optional_zero_point(draw, "b_zero_point", second,
                             draw_parameter_shape(draw, right, Side::right));
  };
  spec.signature = [](const Call& call) -> Signature {
    call.require(is_quantized(call.input(0), call.optional_input(2), byte_integers()) &&
                     is_quantized(call.input(1), call.optional_input(3), byte_integers()),
                 "C1");
    const BatchedProduct geometry(call, 1);
    shape_on_operand(call, call.optional_input(2), call.input(0), Side::left);
    shape_on_operand(call, call.optional_input(3), call.input(1), Side::right);
    return {{{DType::int32, geometry.output}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    for_each_sum(call, 1, 2, 3, [&](int64_t index, const oracles::Terms<double>& terms) {
      expect_accumulator(outputs[0], index, terms);
    });
  };
  return spec;
}

void draw_qlinear_matmul(Draw& draw) {
  const auto [left, right] = draw_batched_product(draw);
  const DType scales = draw.chance("half_scales", 0.15)
                           ? draw.dtype_among("scale_dtype", scale_dtypes())
                           : DType::float32;
  // Kernels seldom mix integers with floats.
  const DTypes kin = draw.chance("mixed", 0.04)  ? quantized_dtypes()
                     : is_integral(draw.dtype()) ? byte_integers()
                                                 : dtypes::float8s();
  draw_quantized(draw, draw.dtype(), left, {"a_scale", "a_zero_point"}, scales,
                 draw_parameter_shape(draw, left, Side::left));
  const DType second = draw.dtype_among("second_dtype", kin);
  draw_quantized(draw, second, right, {"b_scale", "b_zero_point"}, scales,
                 draw_parameter_shape(draw, right, Side::right));
  draw_output_quantization(draw, kin, left.back());
}

void expect_qlinear_matmul(const Call& call, Outputs outputs) {
  const BatchedProduct geometry(call, 3);
  Shape matrices = geometry.batch;
  matrices.insert(matrices.end(), {geometry.m, geometry.n});
  const auto over_output = [&](size_t operand, Side side) {
    const Shape shape = shape_on_operand(call, &call.input(operand + 1), call.input(operand), side);
    return Walk(matrices, oracles::broadcast_strides(shape, matrices));
  };
  Walk left = over_output(0, Side::left);
  Walk right = over_output(3, Side::right);
  Requantizer requantizer(call, Ties::to_even);
  for_each_sum(call, 3, 2, 5, [&](int64_t index, const oracles::Terms<double>& terms) {
    requantizer.expect(outputs[0], index, terms, call.input(1).real(left.offset()),
                       call.input(4).real(right.offset()));
    left.advance();
    right.advance();
  });
}

OpSpec qlinear_matmul() {
  OpSpec spec = onnx_op("qlinear_matmul", "QLinearMatMul",
                        "the matrix product from and to quantised values", quantized_dtypes());
  spec.verdict = std::string(requantized_verdict) +
                 " Where the scales are powers of two, ties go to even. Sums of float8 products "
                 "get the bound for any order in float32.";
  spec.inputs = quantized_inputs("a", "b");
  spec.rules = {{"C1",
                 "b and y_zero_point have 8-bit dtypes, each other zero point has the dtype of its "
                 "tensor, and the scales have one of float32, float16 and bfloat16"}};
  declare_batched_product(spec, 3);
  spec.rules.push_back(
      {"C5", "a scale or zero point has one value, or one for each row of a or column of b",
       [](Draw& draw) { return break_parameter_count(draw, {4, 5}); }});
  declare_quantized_features(spec, 3);
  spec.features.push_back(zero_point_feature("per_row", 2));
  spec.features.push_back(zero_point_feature("per_column", 5));
  spec.draw = draw_qlinear_matmul;
  spec.signature = [](const Call& call) -> Signature {
    call.require(has_quantized_dtypes(call, quantized_dtypes(), scale_dtypes()), "C1");
    const BatchedProduct geometry(call, 3);
    const auto fits = [&](size_t operand, Side side) {
      return shape_on_operand(call, &call.input(operand + 1), call.input(operand), side) ==
             shape_on_operand(call, &call.input(operand + 2), call.input(operand), side);
    };
    call.require(fits(0, Side::left) && fits(3, Side::right) && is_single(&call.input(6)) &&
                     is_single(&call.input(7)),
                 "C5");
    return {{{call.input(7).dtype(), geometry.output}}};
  };
  spec.reference = expect_qlinear_matmul;
  return spec;
}

}  // namespace

void add_quantized_matmul(Catalog& catalog) {
  catalog.add(matmul_integer());
  catalog.add(qlinear_matmul());
}

}  // namespace opconform::ops
