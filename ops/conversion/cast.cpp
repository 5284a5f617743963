#include "ops/conversion/casting.hpp"
#include "ops/conversion/narrowing.hpp"

namespace opconform::ops {
namespace {

DTypes real_dtypes() {
  DTypes all = dtypes::all();
  std::erase_if(all, is_complex);
  return all;
}

bool can_saturate(DType to) { return is_float8(to) || to == DType::float8_e8m0fnu; }

/// Where the narrowest dtypes overflow, underflow or meet a tie.
std::vector<double> thresholds_of(DType to) {
  const DTypeInfo& type = info(to);
  if (type.size > 1 || to == DType::boolean) return {};
  const auto highest = static_cast<double>(type.highest);
  if (is_integral(to)) return {0.5, 1.5, 2.5, highest, highest + 1};
  const FloatFormat& format = type.format;
  const double least = format.min_subnormal();
  return {highest,
          highest + format.ulp(highest) / 2,
          least / 2,
          least * 1.5,
          format.min_normal,
          format.min_normal - least / 2,
          1 + format.epsilon / 2,
          4 + 6 * format.epsilon};
}

/// Adds the input and the attributes that apply, and returns the target.
DType draw_cast(Draw& draw, const char* key) {
  static const DTypes targets = real_dtypes();
  const DType to = draw.dtype_among(key, targets);
  const std::vector<double> thresholds = thresholds_of(to);
  draw.data(draw.shape(),
            {.thresholds = thresholds, .mostly_positive = to == DType::float8_e8m0fnu});
  const bool saturate = !can_saturate(to) || draw.flag("saturate", true);
  if (to != DType::float8_e8m0fnu) return to;
  // Without saturation, only this mode has a stated result out of range.
  if (!saturate && draw.chance("to_nearest", 0.7)) {
    draw.set("round_mode", "nearest");
  } else {
    draw.option("round_mode", {"up", "down", "nearest"});
  }
  return to;
}

DType target_of(const Call& call) {
  return call.input_count() > 1 ? call.input(1).dtype() : call.dtype("to");
}

Signature cast_signature(const Call& call) {
  const DType to = target_of(call);
  call.require(!is_complex(to), "C1");
  const bool idle_attribute = (call.integer("saturate") == 0 && !can_saturate(to)) ||
                              (call.has("round_mode") && to != DType::float8_e8m0fnu);
  return {{{to, call.input(0).shape()}}, idle_attribute ? Standing::unsettled : Standing::valid};
}

OpSpec casting(OpSpec spec) {
  spec.verdict =
      "To a float: correctly rounded, once. What overflows is infinite; in a float8 it is the "
      "largest value, or with saturate = 0 infinite or NaN; in float4_e2m1fn it is the largest "
      "value, and NaN is unspecified. To float8_e8m0fnu: rounded as round_mode says, and "
      "unspecified if negative. From a float to an integer: truncated, or to 4 and 2 bits also "
      "rounded to nearest, and unspecified out of range. Between integers: the low bits. To "
      "bool: whether it is not zero. To its own dtype an element may stay as it is.";
  spec.attributes.push_back(AttributeSpec::flag("saturate", true));
  spec.attributes.push_back({"round_mode", "up", {"up", "down", "nearest"}});
  spec.rules = {{"C1", "the target dtype is not complex"}};
  spec.features = {{"target_bits", "the width of the target dtype",
                    [](const Call& call) { return info(target_of(call)).bits; }},
                   {"target_precision", "its significand bits; 0 for an integer",
                    [](const Call& call) { return info(target_of(call)).format.precision; }}};
  spec.signature = cast_signature;
  spec.reference = [](const Call& call, Outputs outputs) { expect_cast(call, outputs[0]); };
  spec.propagate = [](const Call&, const std::vector<Marks>& inputs) { return inputs[0]; };
  spec.sweeps = static_cast<int>(spec.dtypes.size());
  return spec;
}

OpSpec cast() {
  OpSpec spec = onnx_op("cast", "Cast", "each element in another dtype", real_dtypes());
  spec.inputs = {{"input"}};
  spec.attributes = {{"to", "float32", {}, required}};
  spec.draw = [](Draw& draw) { draw.set("to", std::string(name(draw_cast(draw, "to")))); };
  return casting(std::move(spec));
}

OpSpec cast_like() {
  OpSpec spec = onnx_op("cast_like", "CastLike", "each element in the dtype of another tensor",
                        real_dtypes());
  spec.inputs = {{"input"}, {"target_type", Role::parameter}};
  spec.draw = [](Draw& draw) {
    static const std::vector<Shape> shapes{{}, {1}, {0}, {2, 3}};
    const DType to = draw_cast(draw, "target");
    const int64_t form = draw.integer("target_shape", 0, std::ssize(shapes) - 1);
    draw.parameter(Tensor(to, shapes[static_cast<size_t>(form)]));
  };
  return casting(std::move(spec));
}

}  // namespace

void add_cast(Catalog& catalog) {
  catalog.add(cast());
  catalog.add(cast_like());
}

}  // namespace opconform::ops
