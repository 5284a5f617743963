#include "ops/indexing/combining.hpp"

namespace opconform::ops {
namespace {

Reduction reduction_of(const Call& call) {
  const auto& names = call.spec().attributes[0].choices;
  return static_cast<Reduction>(std::ranges::find(names, call.text("reduction")) - names.begin());
}

bool collide(const Places& places, const Tensor& data) {
  if (places.starts.size() < 2) return false;
  std::vector<bool> taken(static_cast<size_t>(data.size() / places.run));
  return std::ranges::any_of(places.starts, [&](int64_t start) {
    auto place = taken[static_cast<size_t>(start / places.run)];
    const bool was_taken = place;
    place = true;
    return was_taken;
  });
}

Signature scatter_signature(const Call& call, const Places& places) {
  const Tensor& data = call.input(0);
  call.require(call.input(2).type() == TensorType{data.dtype(), places.shape}, "C5");
  const Reduction reduction = reduction_of(call);
  call.require(!is_complex(data.dtype()) || reduction <= Reduction::mul, "C6");
  Signature signature = like_input(call);
  // ONNX does not say what the reductions are for bool.
  if (reduction == Reduction::none ? collide(places, data) : data.dtype() == DType::boolean)
    signature.standing = Standing::unsettled;
  return signature;
}

Marks propagate_scattered(const Places& places, const std::vector<Marks>& inputs) {
  Marks marks = inputs[0];
  auto update = inputs[2].begin();
  for (const int64_t start : places.starts) {
    for (int64_t i = 0; i < places.run; ++i) marks[static_cast<size_t>(start + i)] |= *update++;
  }
  return marks;
}

OpSpec scattering(OpSpec spec, const Addressing& addressing) {
  spec.verdict =
      "Elements that no update reaches keep their bits. With no reduction an element has the bits "
      "of its update; if it has several, of any one, and the call may be refused. Sums and "
      "products are within the worst case for any order, with each step rounded to the dtype. "
      "Unspecified: integer overflow, a product that some order takes out of the normal range, and "
      "NaN in a maximum or minimum. Reductions of bool are OR and AND, and may be refused.";
  spec.inputs = {{"data"}, {"indices"}, {"updates"}};
  spec.attributes = {{"reduction", "none", {"none", "add", "mul", "max", "min"}}};
  spec.rules = addressing.rules;
  spec.rules.push_back(
      {"C5", "updates has the dtype of data, and the shape of what indices address",
       [](Draw& draw) {
         return draw.call().inputs[2]->tensor.size() > 0 && lengthen_input(draw, 2);
       }});
  spec.rules.push_back({"C6", "complex numbers have no maximum or minimum"});
  spec.draw = [draw_inputs = addressing.draw](Draw& draw) {
    const std::string_view reduction =
        is_complex(draw.dtype()) ? draw.option("reduction", {"none", "add", "mul"})
                                 : draw.option("reduction", {"none", "add", "mul", "max", "min"});
    draw.data(draw_inputs(draw, reduction == "none"));
  };
  spec.repair = addressing.repair;
  const auto places = addressing.places;
  const auto collides = [places](const Call& call) { return collide(places(call), call.input(0)); };
  spec.features = {{"collides", "1 if two updates go to one element, else 0", collides},
                   bits_feature("index_bits", 1)};
  spec.repeatable = std::not_fn(collides);
  spec.signature = [places](const Call& call) { return scatter_signature(call, places(call)); };
  spec.reference = [places](const Call& call, Outputs outputs) {
    expect_scattered(call, outputs[0], places(call), reduction_of(call));
  };
  spec.propagate = [places](const Call& call, const std::vector<Marks>& inputs) {
    return propagate_scattered(places(call), inputs);
  };
  spec.in_place = true;
  return spec;
}

}  // namespace

void add_scatter(Catalog& catalog) {
  OpSpec elements =
      scattering(moving_op("scatter_elements", "ScatterElements",
                           "writes or reduces one update along an axis for each index"),
                 by_elements());
  elements.attributes.push_back({"axis", int64_t{0}});
  elements.features.push_back({"narrower",
                               "1 if indices is shorter than data along another axis, else 0",
                               [](const Call& call) {
                                 const size_t axis = axis_in(call.as_case(), 0);
                                 return with_extent(call.input(0).shape(), axis, 0) !=
                                        with_extent(call.input(1).shape(), axis, 0);
                               }});
  catalog.add(std::move(elements));

  OpSpec tuples = scattering(
      moving_op("scatter_nd", "ScatterND",
                "writes or reduces updates into the slices that tuples of coordinates name"),
      by_tuples(false));
  tuples.verdict += " So may tuples of no coordinates.";
  tuples.features.push_back({"tuple_size", "the number of coordinates in a tuple",
                             [](const Call& call) { return call.input(1).shape().back(); }});
  tuples.signature = [of_any_scatter = std::move(tuples.signature)](const Call& call) {
    Signature signature = of_any_scatter(call);
    if (call.input(1).shape().back() == 0) signature.standing = Standing::trapping;
    return signature;
  };
  catalog.add(std::move(tuples));
}

}  // namespace opconform::ops
