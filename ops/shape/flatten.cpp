#include "ops/movement/moving.hpp"

namespace opconform::ops {

void add_flatten(Catalog& catalog) {
  OpSpec spec = moving_op("flatten", "Flatten", "a matrix whose rows are the axes before axis",
                          dtypes::all());
  spec.inputs = {{"input"}};
  spec.attributes = {{"axis", int64_t{1}}};
  spec.rules = {{"C1", "axis lies in [-rank, rank]", [](Draw& draw) {
                   const int64_t past = draw.call().inputs[0]->tensor.rank() + 1;
                   draw.set("axis", draw.chance("below_range", 0.5) ? -past : past);
                   return true;
                 }}};
  spec.draw = [](Draw& draw) {
    const int rank = draw.data(draw.shape()).rank();
    draw.integer_attribute("axis", 1, -rank, rank);
  };
  spec.signature = [](const Call& call) {
    const Tensor& input = call.input(0);
    const int64_t axis = call.integer("axis");
    call.require(-input.rank() <= axis && axis <= input.rank(), "C1");
    const Shape& shape = input.shape();
    const auto cut = (axis < 0 ? shape.end() : shape.begin()) + axis;
    return Signature{{{input.dtype(),
                       {element_count({shape.begin(), cut}), element_count({cut, shape.end()})}}}};
  };
  spec.reference = expect_same_elements;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
