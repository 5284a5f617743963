// opconform with two more ops: small Paddle networks, each judged as a whole.
#include "framework/cli/command_line.hpp"
#include "ops/builtin.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {
namespace {

DTypes addend_floats() { return {DType::float32, DType::float64, DType::float16}; }

void draw_assign_add(Draw& draw) {
  const Shape shape = draw.shape();
  draw.data(shape);
  const bool promotes = is_float(draw.dtype()) && draw.chance("mixed_dtypes", 0.6);
  draw.data(promotes ? draw.dtype_among("constant_dtype", addend_floats()) : draw.dtype(), shape);
}

Signature assign_add_signature(const Call& call) {
  const DType input = call.input(0).dtype();
  const DType constant = call.input(1).dtype();
  call.require(call.input(0).shape() == call.input(1).shape(), "C1");
  call.require(input == constant || (is_float(input) && is_float(constant) &&
                                     info(input).size != info(constant).size),
               "C2");
  return {{{info(input).size > info(constant).size ? input : constant, call.input(0).shape()}}};
}

void expect_sum(const Call& call, Outputs outputs) {
  const Tensor& input = call.input(0);
  const Tensor& constant = call.input(1);
  Output& sum = outputs[0];
  for (int64_t i = 0; i < sum.size(); ++i) {
    if (is_float(sum.dtype())) {
      sum.expect(i, Acceptable::rounded(sum.format(), input.real(i) + constant.real(i)));
    } else {
      sum.expect_integer(i, input.integer(i) + constant.integer(i));
    }
  }
}

OpSpec assign_add() {
  return {.name = "assign_add",
          .summary = "assign(constant) + input, in the wider of their dtypes",
          .standard = "paddle.assign, and Paddle's rules of type promotion",
          .verdict = "Floats are correctly rounded, and integers exact unless they overflow.",
          .dtypes = addend_floats() + DTypes{DType::int32, DType::int64},
          .inputs = {{"input"}, {"constant"}},
          .rules = {{"C1", "both have one shape"},
                    {"C2", "both have one dtype, or are floats of different widths"}},
          .draw = draw_assign_add,
          .signature = assign_add_signature,
          .reference = expect_sum,
          .propagate = propagate_elementwise};
}

/// A reshape to the same shape changes nothing, so all but the words are pad3d's.
OpSpec pad3d_reshape(OpSpec pad3d) {
  pad3d.name = "pad3d_reshape";
  pad3d.summary = "pad3d, then a reshape to the shape that its result has at run time";
  return pad3d;
}

Catalog catalog_with_networks() {
  Catalog catalog = builtin_catalog();
  catalog.add(assign_add());
  catalog.add(pad3d_reshape(catalog.named("pad3d")));
  return catalog;
}

}  // namespace
}  // namespace opconform::ops

int main(int argc, char** argv) {
  return opconform::cli::run_command_line(argc, argv, opconform::ops::catalog_with_networks);
}
