#include "ops/elementwise/elementwise.hpp"
#include "ops/movement/moving.hpp"

namespace opconform::ops {

void add_assign(Catalog& catalog) {
  OpSpec spec = moving_op("assign", "Identity", "a copy of the input", dtypes::all());
  spec.inputs = {{"input"}};
  spec.draw = [](Draw& draw) { draw.data(draw.shape()); };
  spec.signature = like_input;
  spec.reference = expect_same_elements;
  spec.propagate = propagate_elementwise;
  spec.sweeps = 1;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
