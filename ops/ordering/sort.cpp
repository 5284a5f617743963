// Ops that give the elements of each row in order, with their indices.
#include "ops/ordering/ranking.hpp"

namespace opconform::ops {
namespace {

void expect_in_order(const Call& call, Outputs outputs, Order order) {
  const Tensor& x = call.input(0);
  const Rows rows = rows_of(call);
  const Rows results(outputs[0].shape(), axis_of(call));
  const bool has_indices = outputs.size() > 1;
  Ranking ranking(call, order);
  std::vector<int64_t> got;
  for (int64_t number = 0; number < rows.count() && results.length() > 0; ++number) {
    const Row row = rows[number];
    const Row result = results[number];
    ranking.rank(row, result.length);
    if (!outputs[0].is_recording() && has_indices) {
      got.clear();
      for (int64_t rank = 0; rank < result.length; ++rank)
        got.push_back(static_cast<int64_t>(outputs[1].got().integer(result[rank])));
      ranking.adopt(got);
    } else if (!outputs[0].is_recording()) {
      ranking.adopt_values(outputs[0].got());
    }
    for (int64_t rank = 0; rank < result.length; ++rank) {
      outputs[0].expect_copy(result[rank], x, row[ranking[rank]]);
      if (has_indices) outputs[1].expect_integer(result[rank], ranking[rank]);
    }
  }
}

Signature topk_signature(const Call& call) {
  Shape shape = call.input(0).shape();
  int64_t& extent = shape[axis_of(call)];
  call.require(call.input(1).type() == TensorType{DType::int64, {1}}, "C2");
  const int64_t k = call.input(1).integers()[0];
  call.require(k >= 0 && k <= extent, "C3");
  extent = k;
  return {{{call.input(0).dtype(), shape}, {DType::int64, shape}},
          k > 0 ? Standing::valid : Standing::unsettled};
}

/// Adds the input, and returns the extent of the axis.
int64_t draw_rows(Draw& draw) {
  const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
  const size_t axis = draw.axis_attribute("axis", static_cast<int>(shape.size()), -1);
  draw.data(shape, {.terms = shape[axis], .seeks_maximum = true});
  return shape[axis];
}

void draw_topk(Draw& draw) {
  const int64_t extent = draw_rows(draw);
  // Kernels pick among a scan, a heap and a sort by how k compares with the extent.
  const int64_t k = draw.integer("k", 0, extent, [&] {
    Random& random = draw.random();
    if (random.chance(0.03)) return int64_t{0};
    return random.among<int64_t>({1, extent, std::max<int64_t>(extent - 1, 1), random.between(2, 8),
                                  random.between(1, extent + 1),
                                  random.between(1, extent / 16 + 1)});
  });
  draw.parameter(Tensor::list(DType::int64, {k}));
  draw.flag("largest", true);
  draw.flag("sorted", true);
  draw.outputs(2, 2);
}

bool break_k(Draw& draw) {
  const Shape& shape = draw.call().inputs[0]->tensor.shape();
  draw.call().inputs[1]->tensor.set(
      0, draw.chance("negative_k", 0.3) ? -1 : std::ranges::max(shape) + 1);
  return true;
}

OpSpec ordering_op(OpSpec spec) {
  spec.verdict =
      "The values are copies of the elements that the indices name, and equal ones come in order "
      "of index. Zeros of both signs may come in any order, as may a row with a NaN. ";
  spec.inputs = {{"x"}};
  spec.attributes = {{"axis", int64_t{-1}}};
  spec.rules = {axis_rule()};
  spec.features = {terms_feature([](const Call& call) { return rows_of(call).length(); }),
                   ties_feature()};
  return spec;
}

}  // namespace

void add_sort(Catalog& catalog) {
  OpSpec topk = ordering_op(
      onnx_op("topk", "TopK", "the k largest or smallest elements along an axis, and their indices",
              dtypes::numbers()));
  topk.verdict +=
      "Under the allowance nondeterministic, so may equal elements. k = 0 may be refused.";
  topk.inputs.push_back({"k", Role::parameter});
  topk.attributes.push_back(AttributeSpec::flag("largest", true));
  topk.attributes.push_back(AttributeSpec::flag("sorted", true));
  topk.rules.push_back({"C2", "k is a list of one int64"});
  topk.rules.push_back({"C3", "k lies from 0 to the extent of the axis", break_k});
  topk.draw = draw_topk;
  topk.signature = topk_signature;
  topk.reference = [](const Call& call, Outputs outputs) {
    expect_in_order(call, outputs,
                    {.descending = call.integer("largest") != 0,
                     .sorted = call.integer("sorted") != 0,
                     .stable = !call.allowances().nondeterministic});
  };
  catalog.add(std::move(topk));

  OpSpec sort = ordering_op(other_op(
      "sort", "Array API sort and argsort",
      "the elements in order along an axis, and optionally their indices", dtypes::numbers()));
  sort.verdict += "Unless stable, so may equal elements.";
  sort.attributes.push_back(AttributeSpec::flag("descending", false));
  sort.attributes.push_back(AttributeSpec::flag("stable", true));
  sort.draw = [](Draw& draw) {
    draw_rows(draw);
    draw.flag("descending", false);
    draw.flag("stable", true);
    draw.outputs(1, 2);
  };
  sort.signature = [](const Call& call) {
    axis_of(call);
    Signature signature = like_input(call);
    if (call.output_count() > 1) signature.outputs.push_back({DType::int64, call.input(0).shape()});
    return signature;
  };
  sort.reference = [](const Call& call, Outputs outputs) {
    expect_in_order(
        call, outputs,
        {.descending = call.integer("descending") != 0, .stable = call.integer("stable") != 0});
  };
  catalog.add(std::move(sort));
}

}  // namespace opconform::ops
