#include "ops/elementwise/elementwise.hpp"

namespace opconform::ops {
namespace {

void expect_cast(const Call& call, Output& output, int64_t index) {
  const Tensor& input = call.input(0);
  const bool from_integer = is_integral(input.dtype());
  const double x = input.real(index);
  const bool may_flush =
      call.allowances().flush_subnormals && info(input.dtype()).format.is_subnormal(x);

  if (output.dtype() == DType::boolean) {
    output.expect_integer_between(index, x != 0 && !may_flush ? 1 : 0, x != 0 ? 1 : 0);
  } else if (is_float(output.dtype())) {
    const Acceptable flushed = Acceptable::exactly(x * 0);
    if (may_flush && output.admits(index, flushed)) return output.expect(index, flushed);
    output.expect(index, from_integer ? Acceptable::rounded(output.format(), input.number(index))
                                      : Acceptable::rounded(output.format(), x));
  } else if (from_integer) {
    const int spare_bits = 128 - 8 * info(output.dtype()).size;
    const Int128 high_aligned = input.integer(index) << spare_bits;
    const Int128 wrapped = high_aligned >> spare_bits;
    const bool reads_as_unsigned = wrapped < 0 && info(output.dtype()).lowest == 0;
    output.expect_integer(
        index, reads_as_unsigned ? wrapped + (Int128{1} << (128 - spare_bits)) : wrapped);
  } else if (std::abs(x) < 0x1p64) {
    output.expect_integer(index, static_cast<Int128>(x));
  } else {
    output.unspecified();
  }
}

}  // namespace

void add_cast(Catalog& catalog) {
  const DTypes castable = dtypes::numbers() + DTypes{DType::boolean};
  OpSpec spec = onnx_op("cast", "Cast", "each element in another dtype", castable);
  spec.verdict =
      "To a float: correctly rounded, once, overflowing to infinity. From a float to an integer: "
      "truncated, and unspecified out of range. Between integers: the low bits. To bool: whether "
      "it "
      "is not zero.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"to", "float32", {}, required}};
  spec.rules = {{"C1", "to is a real dtype of 16 bits or more, an integer or bool"}};
  spec.draw = [castable](Draw& draw) {
    draw.data(draw.shape());
    draw.set("to", std::string(name(draw.dtype_among("to", castable))));
  };
  spec.signature = [castable](const Call& call) {
    const DType to = call.dtype("to");
    call.require(std::ranges::count(castable, to) > 0, "C1");
    return Signature{{{to, call.input(0).shape()}}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    for (int64_t i = 0; i < outputs[0].size(); ++i) expect_cast(call, outputs[0], i);
  };
  spec.propagate = propagate_elementwise;
  spec.sweeps = static_cast<int>(castable.size());
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
