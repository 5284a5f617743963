#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

OpSpec on_bits(OpSpec spec, auto rule) {
  spec.verdict = "Exact.";
  spec.reference = [rule](const Call& call, Outputs outputs) {
    expect_integers(call, outputs[0], rule);
  };
  return binary(std::move(spec));
}

OpSpec complement(OpSpec spec) {
  spec.verdict = "Exact.";
  spec.reference = [](const Call& call, Outputs outputs) {
    const DTypeInfo& type = info(outputs[0].dtype());
    const auto all_ones = static_cast<Int128>(type.lowest + type.highest);
    expect_integers(call, outputs[0], [&](Int128 x, Int128) { return all_ones - x; });
  };
  return unary(std::move(spec));
}

OpSpec bit_shift() {
  using enum DType;
  OpSpec spec = binary(
      onnx_op("bit_shift", "BitShift", "a shifted by b bits", {uint32, uint64, uint8, uint16}));
  spec.verdict =
      "Exact; bits that leave are lost. A shift by the dtype's width or more is unspecified.";
  spec.attributes = {{"direction", "LEFT", {"LEFT", "RIGHT"}, required}};
  spec.draw = [operands = spec.draw](Draw& draw) {
    static constexpr std::array<std::string_view, 2> directions{"LEFT", "RIGHT"};
    operands(draw);
    draw.set("direction", std::string(directions[draw.pick("direction", directions)]));
    if (draw.where("values") != nullptr || draw.random().chance(0.1)) return;
    Tensor& amounts = draw.call().inputs[1]->tensor;
    for (int64_t i = 0; i < amounts.size(); ++i)
      amounts.set_integer(i, amounts.integer(i) & (info(draw.dtype()).bits - 1));
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const int bits = info(outputs[0].dtype()).bits;
    const bool left = call.text("direction") == "LEFT";
    expect_integers(call, outputs[0], [&](Int128 a, Int128 b) {
      if (b >= bits) return Exact();
      return Exact(left ? (a << b) & ((Int128{1} << bits) - 1) : a >> b);
    });
  };
  return spec;
}

}  // namespace

void add_bitwise(Catalog& catalog) {
  const DTypes truths{DType::boolean};
  catalog.add(on_bits(onnx_op("logical_and", "And", "a and b", truths), std::bit_and()));
  catalog.add(on_bits(onnx_op("logical_or", "Or", "a or b", truths), std::bit_or()));
  catalog.add(
      on_bits(onnx_op("logical_xor", "Xor", "a or b, but not both", truths), std::bit_xor()));
  catalog.add(complement(onnx_op("logical_not", "Not", "not x", truths)));

  const DTypes integers = dtypes::integers();
  catalog.add(on_bits(onnx_op("bitwise_and", "BitwiseAnd", "a & b", integers), std::bit_and()));
  catalog.add(on_bits(onnx_op("bitwise_or", "BitwiseOr", "a | b", integers), std::bit_or()));
  catalog.add(on_bits(onnx_op("bitwise_xor", "BitwiseXor", "a ^ b", integers), std::bit_xor()));
  catalog.add(complement(onnx_op("bitwise_not", "BitwiseNot", "~x", integers)));
  catalog.add(bit_shift());
}

}  // namespace opconform::ops
