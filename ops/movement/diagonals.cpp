#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

/// The column at which diagonal `k` meets a row, held to between -1 and `columns`.
int64_t diagonal_column(int64_t row, int64_t k, int64_t columns) {
  return static_cast<int64_t>(std::clamp<Int128>(Int128{row} + k, -1, columns));
}

int64_t draw_diagonal(Draw& draw, const Shape& shape) {
  return draw_position(draw, "k", shape[shape.size() - (draw.random().chance(0.5) ? 1 : 2)]);
}

bool break_rank(Draw& draw) {
  draw.reshape_input(0, {3});
  return true;
}

void expect_triangle(const Call& call, Outputs outputs) {
  const Tensor& input = call.input(0);
  const int64_t k = call.optional_input(1) ? call.input(1).integers()[0] : 0;
  const auto [matrices, rows, columns] = Around(input.shape(), input.shape().size() - 2);
  if (input.size() == 0) return;
  const Tensor zeros(input.dtype(), {columns});
  const bool upper = call.integer("upper") != 0;
  Copies copies(outputs[0]);
  for (int64_t matrix = 0, start = 0; matrix < matrices; ++matrix) {
    for (int64_t row = 0; row < rows; ++row, start += columns) {
      const int64_t cut =
          std::clamp<int64_t>(diagonal_column(row, k, columns) + (upper ? 0 : 1), 0, columns);
      copies.add(upper ? zeros : input, upper ? 0 : start, cut);
      copies.add(upper ? input : zeros, upper ? start + cut : 0, columns - cut);
    }
  }
}

OpSpec trilu() {
  OpSpec spec =
      moving_op("trilu", "Trilu", "zeroes each matrix below, or above, its k-th diagonal");
  spec.inputs = {{"input"}, {"k", Role::parameter, true}};
  spec.attributes = {AttributeSpec::flag("upper", true)};
  spec.rules = {{"C1", "input has rank 2 or more", break_rank}, {"C2", "k is one int64"}};
  spec.verdict += " A k that is not a scalar may be refused.";
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.data(draw.shape({.least_rank = 2})).shape();
    if (draw.present("k", 0.8))
      draw.parameter(Tensor::scalar(DType::int64, draw_diagonal(draw, shape)));
    draw.flag("upper", true);
  };
  spec.signature = [](const Call& call) {
    call.require(call.input(0).rank() >= 2, "C1");
    const Tensor* k = call.optional_input(1);
    call.require(!k || (k->dtype() == DType::int64 && k->size() == 1), "C2");
    return Signature{{call.input(0).type()},
                     k && k->rank() > 0 ? Standing::unsettled : Standing::valid};
  };
  spec.reference = expect_triangle;
  spec.in_place = true;
  return spec;
}

void expect_eye(const Call& call, Outputs outputs) {
  Output& output = outputs[0];
  if (output.size() == 0) return;
  const int64_t columns = output.shape()[1];
  const int64_t k = call.integer("k");
  const Tensor zeros(output.dtype(), {columns});
  const Tensor one = Tensor::scalar(output.dtype(), 1);
  Copies copies(output);
  for (int64_t row = 0; row < output.shape()[0]; ++row) {
    const int64_t column = diagonal_column(row, k, columns);
    const int64_t before = column < 0 ? columns : column;
    copies.add(zeros, 0, before);
    if (before == columns) continue;
    copies.add(one, 0);
    copies.add(zeros, 0, columns - column - 1);
  }
}

OpSpec eye_like() {
  static const DTypes allowed = dtypes::numbers() + DTypes{DType::boolean};
  OpSpec spec = onnx_op("eye_like", "EyeLike",
                        "a matrix of the input's shape, with ones on its k-th diagonal", allowed);
  spec.verdict = "Exact.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"k", int64_t{0}}, {"dtype", "float32", {}, optional}};
  spec.rules = {{"C1", "input has rank 2", break_rank},
                {"C2", "dtype is bool, an integer, or a float of 16 bits or more"}};
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.data(draw.shape({.least_rank = 2, .most_rank = 2})).shape();
    if (draw.present("k", 0.8)) draw.set("k", draw_diagonal(draw, shape));
    // Not named "dtype", which to `--where` is the input's.
    if (draw.chance("converts", 0.4))
      draw.set("dtype", std::string(name(draw.dtype_among("output_dtype", allowed))));
  };
  spec.signature = [](const Call& call) {
    const Tensor& input = call.input(0);
    call.require(input.rank() == 2, "C1");
    const DType dtype = call.has("dtype") ? call.dtype("dtype") : input.dtype();
    call.require(std::ranges::count(allowed, dtype) > 0, "C2");
    return Signature{{{dtype, input.shape()}}};
  };
  spec.reference = expect_eye;
  return spec;
}

}  // namespace

void add_diagonals(Catalog& catalog) {
  catalog.add(trilu());
  catalog.add(eye_like());
}

}  // namespace opconform::ops
