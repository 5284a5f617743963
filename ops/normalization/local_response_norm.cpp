#include "ops/reduction/slices.hpp"
#include "oracles/formula.hpp"

namespace opconform::ops {
namespace {

Rows channel_rows(const Call& call) { return {call.input(0).shape(), 1}; }

template <class Real>
void expect_responses(const Call& call, Output& output) {
  const Tensor& x = call.input(0);
  const oracles::Formula<Real> math(x.dtype(), call.allowances());
  const int64_t size = call.integer("size");
  const auto weight =
      math.mean(math.finite().constant(call.real("alpha")), static_cast<Real>(size));
  const auto bias = math.finite().constant(call.real("bias"));
  const auto beta = math.finite().constant(call.real("beta"));
  const Rows rows = channel_rows(call);
  std::vector<oracles::Interval<Real>> squares(
      static_cast<size_t>(x.size() > 0 ? rows.length() : 0));
  for (int64_t number = 0; number < rows.count(); ++number) {
    const Row row = rows[number];
    for (int64_t channel = 0; channel < row.length; ++channel)
      squares[static_cast<size_t>(channel)] = math.square(math.read(x, row[channel]));
    for (int64_t channel = 0; channel < row.length; ++channel) {
      const int64_t first = std::max<int64_t>(channel - (size - 1) / 2, 0);
      const int64_t end = std::min(channel + size / 2 + 1, row.length);
      const auto total = math.sum({squares.begin() + first, squares.begin() + end});
      // The bias may be the first term of the sum, and so be rounded with each of the others.
      auto base = math.add(bias, math.multiply(weight, total));
      base = math.loosen(
          base, static_cast<Real>(end - first) *
                    (base.magnitude() * math.working().unit_roundoff() + math.underflow()));
      auto power = math.pow(base, beta);
      // Kernels multiply by base^-beta too, which must be a normal number.
      power.overflowed =
          power.overflowed ||
          (std::isfinite(power.ideal) && power.high * math.working().min_normal > 1) ||
          power.low < math.working().min_normal;
      math.expect(output, row[channel], math.divide(math.read(x, row[channel]), power));
    }
  }
}

Number swing_of(const Call& call) {
  const Tensor& x = call.input(0);
  Number largest = 0;
  for (int64_t i = 0; i < x.size(); ++i)
    largest = std::isnan(x.real(i)) ? infinity : std::max(largest, std::abs(x.number(i)));
  if (largest == 0) return 0;
  return largest * largest * call.real("alpha") / static_cast<Number>(call.integer("size")) /
         call.real("bias");
}

void draw_call(Draw& draw) {
  const Shape shape = draw.shape(draw.chance("image", 0.7) ? generators::ShapeLimits{4, 4}
                                                           : generators::ShapeLimits{3});
  // A window may pass both ends of the channels, where that is not too much work.
  const int64_t most = element_count(shape) <= 512 ? std::min<int64_t>(2 * shape[1] + 3, 99) : 7;
  const int64_t size = draw.integer("size", 1, most, [&] {
    return draw.random().chance(0.6) ? draw.random().among<int64_t>({1, 3, 3, 5})
                                     : draw.random().between(1, most);
  });
  draw.set("size", size);
  draw.data(shape, {.terms = size});
  draw.real_attribute("alpha", 1e-4, {1, 1e-4, 2e-4, 0.01, 4});
  draw.real_attribute("beta", 0.75, {1, 0.25, 0.5, 0.75, 2});
  draw.real_attribute("bias", 1, {1, 0, 1e-3, 0.5, 2});
}

}  // namespace

void add_local_response_norm(Catalog& catalog) {
  OpSpec spec =
      onnx_op("local_response_norm", "LRN",
              "divides by a power of the squares in neighbouring channels", dtypes::floats());
  spec.verdict =
      "Within what x / (bias + alpha / size * sum(x^2))^beta can give when each step rounds, in "
      "float32 for 16-bit floats. Unspecified where the divisor may be zero, or overflows, unless "
      "--strict.";
  spec.inputs = {{"x"}};
  spec.attributes = {
      {"alpha", 1e-4}, {"beta", 0.75}, {"bias", 1.0}, {"size", int64_t{1}, {}, required}};
  spec.rules = {{"C1", "x has a batch axis and a channel axis"}, {"C2", "size is positive"}};
  spec.features = {
      {"channels", "the extent of axis 1",
       [](const Call& call) { return call.input(0).shape()[1]; }},
      {"even_size", "1 if size is even",
       [](const Call& call) { return 1 - call.integer("size") % 2; }},
      {"swing", "the most that one square adds to the base, as a multiple of the bias", swing_of},
      magnitude_feature()};
  spec.draw = draw_call;
  spec.signature = [](const Call& call) -> Signature {
    call.require(call.input(0).rank() >= 2, "C1");
    call.require(call.integer("size") > 0, "C2");
    return {{call.input(0).type()},
            call.input(0).rank() > 2 ? Standing::valid : Standing::unsettled};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_responses<Real>(call, outputs[0]); });
  };
  spec.propagate = [](const Call& call, const std::vector<Marks>& inputs) {
    return marks_along_rows(channel_rows(call), inputs[0]);
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
