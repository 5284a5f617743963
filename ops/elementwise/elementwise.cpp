#include "ops/elementwise/elementwise.hpp"

#include <fmt/format.h>

#include "ops/elementwise/pointwise.hpp"
#include "oracles/vector_math.hpp"

namespace opconform::ops {
namespace {

/// Where Annex F may fix the result, an estimate will not do.
void set_aside_special(const double* x, std::span<double> estimates) {
  vectorised([=] {
    for (size_t i = 0; i < estimates.size(); ++i) {
      const double magnitude = std::abs(x[i]);
      double estimate = magnitude == 0 ? infinity : estimates[i];
      estimate = magnitude == infinity ? infinity : estimate;
      estimates[i] = x[i] == 1 ? infinity : estimate;
    }
  });
}

}  // namespace

Marks propagate_elementwise(const Call& call, const std::vector<Marks>& inputs) {
  const Shape shape = call.spec().signature(call).outputs[0].shape;
  Marks marks(static_cast<size_t>(element_count(shape)));
  for (size_t slot = 0; slot < inputs.size(); ++slot) {
    if (inputs[slot].empty()) continue;
    Walk walk(shape, oracles::broadcast_strides(call.input(slot).shape(), shape));
    for (uint8_t& flags : marks) {
      flags |= inputs[slot][static_cast<size_t>(walk.offset())];
      walk.advance();
    }
  }
  return marks;
}

bool break_broadcast(Draw& draw, size_t trailing) {
  const Shape& left = draw.call().inputs[0]->tensor.shape();
  Shape right = draw.call().inputs[1]->tensor.shape();
  for (size_t back = trailing + 1; back <= std::min(left.size(), right.size()); ++back) {
    const int64_t extent = left[left.size() - back];
    if (extent < 2) continue;
    right[right.size() - back] = extent + 1;
    draw.reshape_input(1, right);
    return true;
  }
  return false;
}

std::string ulp_verdict(const oracles::UlpLimit& limit) {
  return fmt::format(
      "Within {} ULP in float32, {} in float64 and {} in 16-bit floats (the OpenCL full profile). "
      "At zeros, infinities and NaN, exactly as in C99 Annex F.",
      limit.single, limit.wide, limit.half);
}

OpSpec elementary(OpSpec spec, Elementary function) {
  spec.verdict = ulp_verdict(function.limit);
  spec.reference = [real = function.real, limit = function.limit,
                    in_vectors = oracles::vector_function(spec.name)](const Call& call,
                                                                      Outputs outputs) {
    const double ulps = limit.of(outputs[0].dtype());
    oracles::with_wider_type(outputs[0].dtype(), [&]<class Real>() {
      const auto rule = [&](double x, double /*none*/) {
        const Real exact = real(Real{x});
        const bool special = x == 0 || std::isinf(x) || (x == 1 && exact == 0);
        // Annex F names multiples of pi too, which no float holds.
        return oracles::Near<Real>{exact, special && exact == std::trunc(exact) ? 0 : ulps};
      };
      if (!std::is_same_v<Real, double> || in_vectors == nullptr || ulps == 0)
        return expect_costly_floats(call, outputs[0], rule);
      expect_floats(call, outputs[0], rule,
                    [&](oracles::BlockJudge& judge, int64_t first, const double* x,
                        const double* /*none*/, std::span<double> estimates) {
                      in_vectors(x, estimates.data(), estimates.size());
                      set_aside_special(x, estimates);
                      return judge.pass_near(first, estimates, ulps);
                    });
    });
  };
  return unary(std::move(spec), std::move(function.thresholds), function.mostly_positive);
}

}  // namespace opconform::ops
