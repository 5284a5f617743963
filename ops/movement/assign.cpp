#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {

void add_assign(Catalog& catalog) {
  OpSpec spec = onnx_op("assign", "Identity", "a copy of the input", dtypes::all());
  spec.verdict = "The same bits; any NaN for a NaN.";
  spec.inputs = {{"input"}};
  spec.draw = [](Draw& draw) { draw.data(draw.shape()); };
  spec.signature = like_input;
  spec.reference = [](const Call& call, Outputs outputs) {
    outputs[0].expect_copy(0, call.input(0), 0, outputs[0].size());
  };
  spec.propagate = propagate_elementwise;
  spec.sweeps = 1;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
