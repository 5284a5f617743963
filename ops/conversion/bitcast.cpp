#include "ops/vocabulary.hpp"

namespace opconform::ops {
namespace {

void draw_bitcast(Draw& draw) {
  DTypes targets = dtypes::all();
  std::erase_if(targets, [&](DType to) { return info(to).bits != info(draw.dtype()).bits; });
  draw.data(draw.shape());
  draw.set("to", std::string(name(draw.dtype_among("to", targets))));
}

void expect_bitcast(const Call& call, Outputs outputs) {
  Output& output = outputs[0];
  const Tensor same_bits(output.dtype(), output.shape(), call.input(0).bytes());
  if (output.dtype() != DType::boolean) return output.expect_copy(0, same_bits, 0, output.size());
  for (int64_t i = 0; i < output.size(); ++i) output.expect_integer(i, same_bits.integer(i));
}

}  // namespace

void add_bitcast(Catalog& catalog) {
  OpSpec spec = onnx_op("bitcast", "BitCast", "the bits of each element, read as another dtype",
                        dtypes::all());
  spec.verdict =
      "The same bits, or any NaN where they spell one. A bool of other bits than 0 and 1 is "
      "unspecified.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"to", "float32", {}, required}};
  spec.rules = {{"C1", "to has as many bits as the input's dtype", [](Draw& draw) {
                   draw.set("to", info(draw.dtype()).bits == 32 ? "int16" : "int32");
                   return true;
                 }}};
  spec.draw = draw_bitcast;
  spec.signature = [](const Call& call) {
    const DType to = call.dtype("to");
    call.require(info(to).bits == info(call.input(0).dtype()).bits, "C1");
    return Signature{{{to, call.input(0).shape()}}};
  };
  spec.reference = expect_bitcast;
  spec.propagate = [](const Call&, const std::vector<Marks>& inputs) { return inputs[0]; };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
