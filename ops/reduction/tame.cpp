#include "ops/reduction/tame.hpp"

#include "oracles/summation.hpp"

namespace opconform::ops {
namespace {

void store(Tensor& tensor, int64_t index, double value) {
  if (!is_integral(tensor.dtype())) return tensor.set_real(index, value);
  tensor.set_integer(index, static_cast<int64_t>(value));
}

void sometimes_edit(Draw& draw, size_t slot, double probability, auto edit) {
  if (draw.replaying() || draw.where("values") != nullptr || !draw.random().chance(probability))
    return;
  Input& input = *draw.call().inputs[slot];
  for (int64_t i = 0; i < input.tensor.size(); ++i) edit(input.tensor, i);
  repeat_along_broadcast_axes(input.tensor, input.layout);
}

void sometimes_edit(Draw& draw, double probability, auto edit) {
  sometimes_edit(draw, draw.call().inputs.size() - 1, probability, edit);
}

}  // namespace

void tame(Draw& draw, double probability, double low, double high) {
  sometimes_edit(draw, probability, [&](Tensor& tensor, int64_t i) {
    store(tensor, i, draw.random().uniform(low, high));
  });
}

void tame_factors(Draw& draw, int64_t terms) {
  Random& random = draw.random();
  const auto count = static_cast<double>(std::max<int64_t>(terms, 1));
  const double kept = random.among({1.0, 2.0, 5.0}) / count;
  const double spread = is_float(draw.dtype()) && random.chance(0.4) ? std::min(8 / count, 0.5) : 0;
  const bool is_signed = info(draw.dtype()).lowest < 0;
  // Large cases are too few to lose one to overflow.
  const bool large = draw.turn().scale != generators::Scale::ordinary;
  sometimes_edit(draw,
                 large        ? 1
                 : terms > 16 ? 0.9
                              : 0.5,
                 [&](Tensor& tensor, int64_t i) {
                   // The last stays, since tails get dropped.
                   if (i == tensor.size() - 1 || random.chance(kept)) return;
                   store(tensor, i,
                         (is_signed ? random.sign() : 1) * random.uniform(1 - spread, 1 + spread));
                 });
}

void tame_squares(Draw& draw, int64_t terms) {
  const DTypeInfo& type = info(draw.dtype());
  if (!is_integral(draw.dtype())) return;
  const double most = std::sqrt(static_cast<double>(type.highest) /
                                static_cast<double>(std::max<int64_t>(terms, 1)));
  tame(draw, 0.4, type.lowest < 0 ? -most : 0, most);
}

void underflow_squares(Draw& draw, size_t slot, double probability) {
  // Float16 has no value so small.
  if (draw.dtype() == DType::float16) return;
  const double most = std::sqrt(oracles::working_format(draw.dtype(), {}).min_normal);
  sometimes_edit(draw, slot, probability, [&](Tensor& tensor, int64_t i) {
    store(tensor, i, draw.random().uniform(-most, most));
  });
}

}  // namespace opconform::ops
