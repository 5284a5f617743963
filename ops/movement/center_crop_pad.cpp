#include "ops/movement/moving.hpp"
#include "ops/movement/padding.hpp"

namespace opconform::ops {
namespace {

PaddedAxes centred_axes(const Call& call) {
  const Tensor& data = call.input(0);
  const Integers extents = read_list(call, 1, "C1", call.input(1).dtype());
  const Integers listed = call.has("axes") ? call.integers("axes") : first_integers(data.rank());
  call.require(extents.size() == listed.size(), "C2");
  PaddedAxes axes = unpadded(data.shape());
  for (size_t i = 0; const size_t axis : read_axes(call, listed, data.rank(), "C3", "C4")) {
    call.require(extents[i] >= 0, "C1");
    // Division truncates, so the odd element is added, or removed, at the end.
    const int64_t change = extents[i++] - axes[axis].extent;
    axes[axis].before = change / 2;
    axes[axis].after = change - change / 2;
  }
  return axes;
}

void draw_center_crop_pad(Draw& draw) {
  const Shape shape = draw.shape({.least_rank = 1});
  const int rank = draw.data(shape).rank();
  Integers listed = draw.present("axes", 0.6) ? draw.axes("axes", rank) : Integers();
  if (listed.empty()) {
    listed = first_integers(rank);
  } else {
    draw.set("axes", listed);
  }
  PaddedAxes axes = unpadded(shape);
  Random& random = draw.random();
  Integers extents;
  for (const int64_t each : listed) {
    const size_t axis = *oracles::resolve_axis(each, rank);
    const int64_t extent = shape[axis];
    axes[axis].after =
        draw.integer({"change", static_cast<int>(axis)}, -extent, INT32_MAX - extent, [&] {
          const int64_t room =
              (room_to_grow(shape, padded_shape(axes)) - 1) * std::max<int64_t>(extent, 1);
          if (random.chance(0.5)) return sample_count(random, room);
          return random.chance(0.04) ? -extent
                                     : -sample_count(random, std::max<int64_t>(extent - 1, 0));
        });
    extents.push_back(axes[axis].padded());
  }
  reject_if_vast(shape, padded_shape(axes));
  draw.parameter(Tensor::list(draw_index_dtype(draw), extents));
}

}  // namespace

void add_center_crop_pad(Catalog& catalog) {
  OpSpec spec = moving_op("center_crop_pad", "CenterCropPad",
                          "crops axes, or pads them with zeros, evenly at both ends");
  spec.inputs = {{"input_data"}, {"shape", Role::parameter}};
  spec.attributes = {{"axes", Integers(), {}, optional}};
  spec.rules = {{"C1", "shape is a list of int32 or int64, none of them negative"},
                {"C2", "shape has one extent for each axis",
                 [](Draw& draw) { return lengthen_input(draw, 1); }},
                {"C3", "each axis lies in [-rank, rank)",
                 [](Draw& draw) {
                   draw.set("axes",
                            Integers{missing_axis(draw, draw.call().inputs[0]->tensor.rank())});
                   return replace_list(draw, 1, {1});
                 }},
                {"C4", "no axis is listed twice"}};
  spec.features = {bits_feature("shape_bits", 1)};
  spec.draw = draw_center_crop_pad;
  spec.signature = [](const Call& call) {
    return Signature{{{call.input(0).dtype(), padded_shape(centred_axes(call))}},
                     call.input(1).size() == 0 ? Standing::unsettled : Standing::valid};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    expect_padded(outputs[0], call.input(0), centred_axes(call), PadMode::constant,
                  Tensor(outputs[0].dtype(), {}), MixedSigns::either);
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
