#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

void expect_clipped(const Call& call, Output& output) {
  const DTypeInfo& type = info(output.dtype());
  const Tensor* min = call.optional_input(1);
  const Tensor* max = call.optional_input(2);
  const Number low = min != nullptr ? min->number(0) : type.lowest;
  const Number high = max != nullptr ? max->number(0) : type.highest;
  if (is_integral(output.dtype())) {
    return expect_integers(call, output,
                           [least = static_cast<Int128>(low), most = static_cast<Int128>(high)](
                               Int128 x, Int128) { return std::min(most, std::max(x, least)); });
  }
  if (std::isnan(low) || std::isnan(high)) return output.unspecified(output.size());
  const auto least = static_cast<double>(low);
  const auto most = static_cast<double>(high);
  const auto clipped = [](double x, double from, double to) {
    return std::min(to, std::max(x, from));
  };
  expect_floats(call, output, [&](double x, double) {
    if (std::isnan(x)) return Acceptable::anything();
    const double unbounded =
        clipped(x, min != nullptr ? least : -infinity, max != nullptr ? most : infinity);
    Acceptable acceptable = equal_to(clipped(x, least, most));
    acceptable.low = std::min(acceptable.low, unbounded);
    acceptable.high = std::max(acceptable.high, unbounded);
    return acceptable;
  });
}

void draw_clip(Draw& draw) {
  draw.data(draw.shape());
  for (const char* bound : {"min", "max"})
    draw.present(bound, 0.75) ? draw.scalar(bound, draw.dtype()) : draw.omit();
  auto& inputs = draw.call().inputs;
  // Bounds that cross give one value whatever the data, so most are put in order.
  if (inputs[1] && inputs[2] && draw.chance("ordered", 0.8) && draw.where("min") == nullptr &&
      draw.where("max") == nullptr && inputs[1]->tensor.number(0) > inputs[2]->tensor.number(0))
    std::swap(inputs[1], inputs[2]);
}

}  // namespace

void add_clip(Catalog& catalog) {
  OpSpec spec = unary(onnx_op("clip", "Clip", "min(max, max(x, min))", dtypes::numbers()));
  spec.verdict =
      "Exact; a zero has either sign. An omitted bound is the dtype's finite limit, or none. Where "
      "x or a bound is NaN it is unspecified.";
  spec.inputs = {{"input"}, {"min", Role::parameter, true}, {"max", Role::parameter, true}};
  spec.rules = {{"C1", "each bound is a scalar of the input's dtype"}};
  spec.draw = draw_clip;
  spec.signature = [](const Call& call) {
    for (const Tensor* bound : {call.optional_input(1), call.optional_input(2)})
      call.require(bound == nullptr || bound->type() == TensorType{call.input(0).dtype(), {}},
                   "C1");
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) { expect_clipped(call, outputs[0]); };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
