#include "ops/random/filled.hpp"

#include "ops/creation/shaped.hpp"
#include "ops/random/sampling.hpp"

namespace opconform::ops {
namespace {

OpSpec shaped(OpSpec spec) {
  spec.attributes.insert(spec.attributes.begin(), shape_attribute());
  spec.attributes.push_back({"dtype", "float32"});
  spec.rules.insert(spec.rules.begin(), shape_rule());
  spec.draw = [draw_law = std::move(spec.draw)](Draw& draw) {
    draw.set("shape", draw.shape());
    draw_law(draw);
    draw.output_dtype("dtype", DType::float32);
  };
  return spec;
}

OpSpec like_an_input(OpSpec spec) {
  spec.name += "_like";
  spec.onnx_name += "Like";
  spec.standard += "Like";
  spec.summary += ", in the shape of the input";
  spec.inputs = {InputSpec::selector("input")};
  spec.attributes.push_back({"dtype", "float32", {}, optional});
  spec.features.push_back(
      {"converts", "1 if the output's dtype is not the input's, else 0",
       [](const Call& call) { return filled_output(call).dtype != call.input(0).dtype(); }});
  spec.draw = [draw_law = std::move(spec.draw)](Draw& draw) {
    const DType dtype = draw.chance("converts", 0.4)
                            ? draw.dtype_among("input_dtype", dtypes::movable())
                            : draw.dtype();
    draw.data(dtype, draw.shape());
    draw_law(draw);
    draw.output_dtype("dtype", dtype);
  };
  return spec;
}

}  // namespace

TensorType filled_output(const Call& call) {
  const Tensor* input = call.optional_input(0);
  TensorType type = input ? input->type() : shaped_output(call);
  if (call.has("dtype")) type.dtype = call.dtype("dtype");
  call.require(std::ranges::count(call.spec().dtypes, type.dtype) > 0, "C2");
  return type;
}

void add_filling_ops(Catalog& catalog, const OpSpec& spec) {
  for (const auto form : {shaped, like_an_input}) {
    OpSpec each = spec;
    each.rules.insert(each.rules.begin(),
                      {"C2", "the output's dtype is a float of 16 bits or more"});
    each = form(std::move(each));
    make_random(each);
    catalog.add(std::move(each));
  }
}

}  // namespace opconform::ops
