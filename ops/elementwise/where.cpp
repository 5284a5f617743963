#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {

void add_where(Catalog& catalog) {
  OpSpec spec = onnx_op("where", "Where", "x where the condition holds, else y", dtypes::movable());
  spec.verdict = "The bits of the element chosen; any NaN for a NaN.";
  spec.inputs = {InputSpec::selector("condition"), {"x"}, {"y"}};
  spec.rules = {
      {"C1", "condition is bool, and x and y have one dtype"},
      {"C2", "the three shapes broadcast", [](Draw& draw) { return break_broadcast(draw, 0); }}};
  spec.features = {broadcast_feature()};
  spec.draw = [](Draw& draw) {
    const Shape shape = draw.shape();
    const bool broadcast = draw.chance("broadcast", 0.6);
    for (int slot = 0; slot < 3; ++slot) {
      draw.data(slot == 0 ? DType::boolean : draw.dtype(),
                broadcast ? draw.broadcastable_to(shape, slot) : shape);
    }
  };
  spec.signature = [](const Call& call) {
    const DType dtype = call.input(1).dtype();
    call.require(call.input(0).dtype() == DType::boolean && call.input(2).dtype() == dtype, "C1");
    return Signature{{{dtype, common_shape(call, "C2")}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    Output& output = outputs[0];
    const std::array inputs{&call.input(1), &call.input(2)};
    const std::span<const std::byte> conditions = call.input(0).bytes();
    std::array walks{walk_of(call, 1, output.shape()), walk_of(call, 2, output.shape()),
                     walk_of(call, 0, output.shape())};
    Tensor chosen(output.dtype(), output.shape());
    for (int64_t i = 0; i < output.size(); ++i) {
      const size_t side =
          conditions[static_cast<size_t>(walks[2].offset())] != std::byte{0} ? 0 : 1;
      chosen.copy(i, *inputs[side], walks[side].offset());
      for (Walk& walk : walks) walk.advance();
    }
    output.expect_copy(0, chosen, 0, chosen.size());
  };
  spec.propagate = propagate_elementwise;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
