#include "ops/creation/progression.hpp"

namespace opconform::ops {
namespace {

Progression read_progression(const Call& call) {
  for (size_t i = 0; i < 3; ++i) {
    call.require(call.input(i).type() == TensorType{call.input(0).dtype(), {}} &&
                     std::ranges::count(call.spec().dtypes, call.input(i).dtype()) > 0,
                 "C1");
  }
  const Progression progression{call.input(0).number(0), call.input(1).number(0),
                                call.input(2).number(0)};
  call.require(progression.step != 0, "C2");
  call.require(progression.finite(), "C3");
  const DType stash = call.dtype("stash_type");
  const bool has_effect = is_float(call.input(0).dtype()) && info(call.input(0).dtype()).size == 2;
  call.require(!has_effect || stash == DType::float32 || stash == DType::float64, "C4");
  return progression;
}

Signature arange_signature(const Call& call) {
  const Progression progression = read_progression(call);
  const DType dtype = call.input(0).dtype();
  Signature signature;
  allow_length(signature, dtype, progression.exact_length());
  if (is_integral(dtype)) return signature;
  const FloatFormat* own = dtype == DType::float64 ? &float64_format : &float32_format;
  for (const FloatFormat* difference : {own, &float64_format}) {
    for (const FloatFormat* quotient : {own, &float64_format}) {
      allow_length(signature, dtype, progression.length_in(difference, quotient));
    }
  }
  return signature;
}

Number span_of(const Call& call) {
  const Progression progression = read_progression(call);
  return std::abs(progression.end - progression.start);
}

bool may_round(const Call& call) {
  const Progression progression = read_progression(call);
  const DType dtype = call.input(0).dtype();
  return is_float(dtype) &&
         std::abs(progression.start) + span_of(call) > progression.exact_below(info(dtype).format);
}

}  // namespace

void add_arange(Catalog& catalog) {
  OpSpec spec = onnx_op("arange", "Range", "start, start + delta and so on, short of limit",
                        dtypes::floats() + DTypes{DType::int32, DType::int64, DType::int16});
  spec.verdict =
      std::string(progression_verdict) +
      " The length is ceil((limit - start) / delta); for floats, with or without rounding.";
  spec.inputs = {
      {"start", Role::parameter}, {"limit", Role::parameter}, {"delta", Role::parameter}};
  // Never drawn: no setting asks for more than its default does, and a kernel need not know of it.
  spec.attributes = {{"stash_type", "float32"}};
  spec.rules = {{"C1", "start, limit and delta are scalars of one of the op's dtypes"},
                {"C2", "delta is not zero",
                 [](Draw& draw) {
                   draw.call().inputs[2]->tensor.set(0, 0);
                   return true;
                 }},
                {"C3", "all three are finite"},
                {"C4", "for 16-bit floats, stash_type is float32 or float64"}};
  spec.features = {magnitude_feature(read_progression),
                   {"span", "the distance from start to limit", span_of},
                   {"rounds", "1 if an element may need rounding, else 0", may_round}};
  spec.draw = [](Draw& draw) {
    const auto [start, limit, delta] =
        draw_progression(draw, draw.dtype(), {"start", "limit", "delta"});
    for (const Number value : {start, limit, delta})
      draw.parameter(Tensor::scalar(draw.dtype(), value));
  };
  spec.signature = arange_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    expect_progression(call, outputs[0], read_progression(call));
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
