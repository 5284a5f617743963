#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

Shape listed_extents(const Call& call) {
  const Shape& shape = call.input(0).shape();
  const int64_t rank = std::ssize(shape);
  const auto place = [&](int64_t axis) {
    return shape.begin() + std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const auto first = place(call.integer("start"));
  return {first, std::max(first, place(call.has("end") ? call.integer("end") : rank))};
}

OpSpec shape_op() {
  OpSpec spec =
      onnx_op("shape", "Shape", "the extents of the axes from start up to end", dtypes::all());
  spec.verdict = "Exact. start and end are clamped to the axes that there are.";
  spec.inputs = {{"data"}};
  spec.attributes = {{"start", int64_t{0}}, {"end", int64_t{0}, {}, optional}};
  spec.draw = [](Draw& draw) {
    const int rank = draw.data(draw.shape()).rank();
    for (const char* bound : {"start", "end"}) {
      if (draw.present(bound, 0.5)) draw.set(bound, draw_position(draw, bound, rank));
    }
  };
  spec.signature = [](const Call& call) {
    return Signature{{{DType::int64, {std::ssize(listed_extents(call))}}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    for (int64_t i = 0; const int64_t extent : listed_extents(call))
      outputs[0].expect_integer(i++, extent);
  };
  return spec;
}

OpSpec size_op() {
  OpSpec spec = onnx_op("size", "Size", "the number of elements", dtypes::all());
  spec.verdict = "Exact.";
  spec.inputs = {{"data"}};
  spec.draw = [](Draw& draw) { draw.data(draw.shape()); };
  spec.signature = [](const Call&) { return Signature{{{DType::int64, {}}}}; };
  spec.reference = [](const Call& call, Outputs outputs) {
    outputs[0].expect_integer(0, call.input(0).size());
  };
  return spec;
}

}  // namespace

void add_measures(Catalog& catalog) {
  catalog.add(shape_op());
  catalog.add(size_op());
}

}  // namespace opconform::ops
