// Ops that find where the extreme element of each row is.
#include "ops/ordering/ranking.hpp"

namespace opconform::ops {
namespace {

Signature index_signature(const Call& call) {
  const Shape& shape = call.input(0).shape();
  const size_t axis = axis_of(call);
  std::vector<bool> reduced(shape.size());
  reduced[axis] = true;
  return {{{DType::int64, reduced_shape(shape, reduced, call.integer("keepdims") != 0)}},
          shape[axis] > 0 ? Standing::valid : Standing::unsettled};
}

void expect_indices(const Call& call, Output& output, bool largest) {
  const Rows rows = rows_of(call);
  if (rows.length() == 0) return output.unspecified(output.size());
  Ranking ranking(call,
                  {.descending = largest, .last_first = call.integer("select_last_index") != 0});
  std::vector<int64_t> got(1);
  for (int64_t number = 0; number < rows.count(); ++number) {
    ranking.rank(rows[number], 1);
    got[0] = static_cast<int64_t>(output.got().integer(number));
    if (!output.is_recording()) ranking.adopt(got);
    output.expect_integer(number, ranking[0]);
  }
}

void expect_hardmax(const Call& call, Outputs outputs) {
  Output& output = outputs[0];
  const Rows rows = rows_of(call);
  Ranking ranking(call, {.descending = true});
  std::vector<int64_t> got(1);
  for (int64_t number = 0; number < rows.count() && rows.length() > 0; ++number) {
    const Row row = rows[number];
    bool has_nan = false;
    for (int64_t place = 0; place < row.length; ++place) {
      has_nan = has_nan || std::isnan(call.input(0).real(row[place]));
      if (output.got().real(row[place]) == 1) got[0] = place;
    }
    if (has_nan) {
      output.unspecified(row.length);
      continue;
    }
    ranking.rank(row, 1);
    if (!output.is_recording()) ranking.adopt(got);
    for (int64_t place = 0; place < row.length; ++place)
      output.expect_number(row[place], place == ranking[0] ? 1 : 0);
  }
}

void draw_rows(Draw& draw, int64_t default_axis, bool largest) {
  const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
  const size_t axis = draw.axis_attribute("axis", static_cast<int>(shape.size()), default_axis);
  draw.data(shape, {.terms = shape[axis], .seeks_maximum = largest, .mostly_positive = !largest});
}

OpSpec along_axis(OpSpec spec, const char* input, int64_t default_axis) {
  spec.inputs = {{input}};
  spec.attributes = {{"axis", default_axis}};
  spec.rules = {axis_rule()};
  spec.features = {terms_feature([](const Call& call) { return rows_of(call).length(); }),
                   ties_feature()};
  return spec;
}

OpSpec index_op(const char* name, const char* onnx_name, const char* summary, bool largest) {
  OpSpec spec = along_axis(onnx_op(name, onnx_name, summary, dtypes::numbers()), "data", 0);
  spec.verdict =
      "Exact: the first of equal elements, or the last. Zeros of both signs may or may not count "
      "as equal. For a row with a NaN, any index in it passes. An empty axis may be refused.";
  spec.attributes.push_back(AttributeSpec::flag("keepdims", true));
  spec.attributes.push_back(AttributeSpec::flag("select_last_index", false));
  spec.draw = [largest](Draw& draw) {
    draw_rows(draw, 0, largest);
    draw.flag("keepdims", true);
    draw.flag("select_last_index", false);
  };
  spec.signature = index_signature;
  spec.reference = [largest](const Call& call, Outputs outputs) {
    expect_indices(call, outputs[0], largest);
  };
  return spec;
}

}  // namespace

void add_argmax(Catalog& catalog) {
  catalog.add(index_op("argmax", "ArgMax", "the index of the maximum along an axis", true));
  catalog.add(index_op("argmin", "ArgMin", "the index of the minimum along an axis", false));

  OpSpec hardmax =
      along_axis(onnx_op("hardmax", "Hardmax", "1 at the first maximum along an axis, else 0",
                         dtypes::floats()),
                 "input", -1);
  hardmax.verdict =
      "Exact. Zeros of both signs may or may not count as equal. A row with a NaN is unspecified.";
  hardmax.draw = [](Draw& draw) { draw_rows(draw, -1, true); };
  hardmax.signature = [](const Call& call) {
    axis_of(call);
    return like_input(call);
  };
  hardmax.reference = expect_hardmax;
  hardmax.propagate = [](const Call& call, const std::vector<Marks>& inputs) {
    return marks_along_rows(rows_of(call), inputs[0]);
  };
  catalog.add(std::move(hardmax));
}

}  // namespace opconform::ops
