#include "ops/indexing/addressing.hpp"

namespace opconform::ops {
namespace {

OpSpec gathering(OpSpec spec, const Addressing& addressing, AttributeSpec attribute) {
  spec.inputs = {{"data"}, {"indices"}};
  spec.attributes = {std::move(attribute)};
  spec.rules = addressing.rules;
  spec.features = {bits_feature("index_bits", 1)};
  spec.draw = [draw_inputs = addressing.draw](Draw& draw) { draw_inputs(draw, false); };
  spec.repair = addressing.repair;
  spec.signature = [places = addressing.places](const Call& call) {
    return Signature{{{call.input(0).dtype(), places(call).shape}}};
  };
  spec.reference = [places = addressing.places](const Call& call, Outputs outputs) {
    const Places read = places(call);
    const Tensor& data = call.input(0);
    Copies copies(outputs[0]);
    for (const int64_t start : read.starts) copies.add(data, start, read.run);
  };
  return spec;
}

}  // namespace

void add_gather(Catalog& catalog) {
  const AttributeSpec axis{"axis", int64_t{0}};
  OpSpec gather =
      gathering(moving_op("gather", "Gather", "the slices that indices name along an axis"),
                by_slices(), axis);
  gather.reference = [places = by_slices().places](const Call& call, Outputs outputs) {
    const Tensor& data = call.input(0);
    const Places read = places(call);
    oracles::expect_taken(outputs[0], data, data.shape()[axis_in(call.as_case(), 0)], read.run,
                          read.starts);
  };
  catalog.add(std::move(gather));
  catalog.add(gathering(
      moving_op("gather_elements", "GatherElements", "one element along an axis for each index"),
      by_elements(), axis));
  catalog.add(
      gathering(moving_op("gather_nd", "GatherND", "the slices that tuples of coordinates name"),
                by_tuples(true), {"batch_dims", int64_t{0}}));
}

}  // namespace opconform::ops
