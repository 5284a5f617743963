#include "ops/window/pooling.hpp"

#include "oracles/interval.hpp"

namespace opconform::ops {
namespace {

/// Calls `visit(index, start, placement)` for each element of the output; its channel of the input
/// begins at `start`.
void for_each_pooled(const Call& call, const Window& window, auto visit) {
  const Shape& shape = call.input(0).shape();
  const int64_t planes = shape[0] * shape[1];
  const int64_t inputs = window.size(&WindowAxis::extent);
  const int64_t positions = window.size(&WindowAxis::output);
  if (planes == 0) return;
  window.for_each_placement([&](const Placement& placement) {
    for (int64_t plane = 0; plane < planes; ++plane)
      visit(plane * positions + placement.position, plane * inputs, placement);
  });
}

/// Windows overlap, so each element is decoded once beforehand.
template <class Real = double>
std::vector<Real> decoded(const Tensor& tensor) {
  std::vector<Real> values(static_cast<size_t>(tensor.size()));
  for (size_t i = 0; i < values.size(); ++i) values[i] = tensor.real(static_cast<int64_t>(i));
  return values;
}

template <class Real>
oracles::Terms<Real> terms_of(const auto* plane, const Placement& placement) {
  oracles::Terms<Real> terms;
  for (const Tap& tap : placement.taps) {
    terms.add(plane[tap.input]);
    // Nothing can change a NaN, and arithmetic on it is very slow in extended precision.
    if (std::isnan(terms.non_finite)) break;
  }
  return terms;
}

template <class Real>
Real integer_power(Real base, int64_t exponent) {
  Real result = 1;
  for (; exponent > 1; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result * base;
}

/// The p-th root of a sum of powers, as a kernel can compute it.
template <class Real>
class Root {
 public:
  Root(const Call& call, int64_t p) : p_(p), arithmetic_(call.input(0).dtype(), call.allowances()) {
    const FloatFormat& working = arithmetic_.working();
    const DType limits_of =
        working.precision == float32_format.precision ? DType::float32 : call.input(0).dtype();
    power_ulps_ = p > 2 ? oracles::ulp_limits::pow.of(limits_of) : 0.5;
    // A kernel that scales by the largest element, to avoid overflow, rounds twice more.
    root_ulps_ = p == 1 ? 0 : 1 + (p == 2 ? oracles::ulp_limits::sqrt.of(limits_of) : power_ulps_);
    underflow_ = call.allowances().flush_subnormals ? working.min_normal : working.min_subnormal();
  }

  Acceptable of(const oracles::Terms<Real>& powers, int64_t count) const {
    const FloatFormat& working = arithmetic_.working();
    const double relative =
        oracles::accumulated_error(powers.nonzero + static_cast<int64_t>(2 * power_ulps_),
                                   working.unit_roundoff() + std::numeric_limits<Real>::epsilon());
    const Real lost = static_cast<Real>(count) * power_ulps_ * 2 * underflow_;
    const Real error = relative * powers.sum + lost;
    const Real ideal = root(powers.sum);
    oracles::Interval<Real> norm{ideal, 0, 0, !(powers.sum + error <= working.max)};
    if (error < powers.sum * Real{0x1p-10}) {
      // A root is off by a smaller share than its argument, which saves two calls of three.
      norm.low = ideal * (1 - error / powers.sum);
      norm.high = ideal * (1 + error / powers.sum);
    } else {
      norm.low = root(std::max<Real>(powers.sum - error, 0));
      norm.high = root(powers.sum + error);
    }
    // The exponent 1 / p is itself rounded, which costs in proportion to the result's logarithm.
    const bool rounds_exponent =
        !std::has_single_bit(static_cast<uint64_t>(p_)) && ideal > 0 && !norm.overflowed;
    const double exponent_ulps = rounds_exponent ? 0.35 * (std::abs(std::ilogb(ideal)) + 1) : 0;
    return arithmetic_.acceptable(
        arithmetic_.not_negative(arithmetic_.widen(norm, root_ulps_ + exponent_ulps)));
  }

 private:
  Real root(Real x) const {
    if (p_ <= 2) return p_ == 1 ? x : std::sqrt(x);
    if (p_ <= 4) return p_ == 3 ? std::cbrt(x) : std::sqrt(std::sqrt(x));
    return std::pow(x, 1 / static_cast<Real>(p_));
  }

  int64_t p_;
  oracles::Arithmetic<Real> arithmetic_;
  double power_ulps_, root_ulps_, underflow_;
};

/// The offset of an element when the axes from `first` on are in column-major order.
int64_t column_major(int64_t offset, const Shape& shape, size_t first) {
  int64_t reversed = 0;
  int64_t size = 1;
  for (size_t axis = shape.size(); axis-- > first; offset /= shape[axis]) {
    reversed = reversed * shape[axis] + offset % shape[axis];
    size *= shape[axis];
  }
  return offset * size + reversed;
}

}  // namespace

void expect_averages(const Call& call, const Window& window, Outputs outputs) {
  const Tensor& x = call.input(0);
  const bool counts_pads = call.has("count_include_pad") && call.integer("count_include_pad") != 0;
  const FloatFormat& working = oracles::working_format(x.dtype(), call.allowances());
  const std::vector<double> values = decoded(x);
  oracles::SumBound bound(x, call.allowances());
  // Each term may be divided before it is added, so no sum need be exact.
  bound.refine_quantum(0);
  const auto division = static_cast<int64_t>(2 * oracles::ulp_limits::divide.of(x.dtype())) + 1;
  oracles::with_wider_type(x.dtype(), [&]<class Real>() {
    for_each_pooled(call, window, [&](int64_t index, int64_t start, const Placement& placement) {
      const auto count =
          static_cast<Real>(counts_pads ? placement.padded_taps : std::ssize(placement.taps));
      if (count == 0) return outputs[0].unspecified();
      auto terms = terms_of<Real>(values.data() + start, placement);
      terms.may_overflow =
          terms.magnitude + std::abs(terms.sum) + 2 * bound.error(terms) > 2 * Real{working.max};
      terms.sum /= count;
      terms.magnitude /= count;
      terms.slack = static_cast<Real>(terms.nonzero) * working.min_subnormal();
      if (terms.nonzero > 0) terms.nonzero += division;
      bound.expect(outputs[0], index, terms);
    });
  });
}

void expect_window_maxima(const Call& call, const Window& window, Outputs outputs) {
  const Tensor& x = call.input(0);
  const std::vector<double> values = decoded(x);
  const bool by_columns = outputs.size() > 1 && call.integer("storage_order") != 0;
  const bool flushes = call.allowances().flush_subnormals;
  const auto seen = [&](double value) {
    return flushes && info(x.dtype()).format.is_subnormal(value) ? 0 : value;
  };
  for_each_pooled(call, window, [&](int64_t index, int64_t start, const Placement& placement) {
    const double* plane = values.data() + start;
    int64_t first = -1;
    bool has_nan = false;
    for (const Tap& tap : placement.taps) {
      if (first < 0 || plane[tap.input] > plane[first]) first = tap.input;
      has_nan = has_nan || std::isnan(plane[tap.input]);
    }
    if (first < 0 || has_nan) {
      for (Output& output : outputs) output.unspecified();
      return;
    }
    if (is_integral(x.dtype())) {
      outputs[0].expect_number(index, plane[first]);
    } else {
      Acceptable largest = Acceptable::exactly(plane[first]);
      largest.signed_zero = false;
      outputs[0].expect(index, largest);
    }
    if (outputs.size() == 1) return;
    // Column-major order may be that of the spatial axes alone, or of them all.
    const auto number = [&](int64_t input, size_t from) {
      return by_columns ? column_major(start + input, x.shape(), from) : start + input;
    };
    const Int128 got = outputs[1].got().integer(index);
    const bool names_a_maximum =
        !outputs[1].is_recording() && std::ranges::any_of(placement.taps, [&](const Tap& tap) {
          return seen(plane[tap.input]) == seen(plane[first]) &&
                 (number(tap.input, 2) == got || number(tap.input, 0) == got);
        });
    outputs[1].expect_integer(index, names_a_maximum ? got : number(first, 2));
  });
}

void expect_window_norms(const Call& call, const Window& window, Outputs outputs) {
  const Tensor& x = call.input(0);
  const int64_t p = call.integer("p");
  oracles::with_wider_type(x.dtype(), [&]<class Real>() {
    std::vector<Real> powers = decoded<Real>(x);
    for (Real& value : powers) {
      // An overflow of our own must not pass for infinite input.
      value = std::isfinite(value)
                  ? std::min(integer_power(std::abs(value), p), std::numeric_limits<Real>::max())
                  : std::abs(value);
    }
    const Root<Real> root(call, p);
    for_each_pooled(call, window, [&](int64_t index, int64_t start, const Placement& placement) {
      if (placement.taps.empty()) return outputs[0].unspecified();
      const auto terms = terms_of<Real>(powers.data() + start, placement);
      outputs[0].expect(index, terms.non_finite == 0
                                   ? root.of(terms, std::ssize(placement.taps))
                                   : Acceptable::exactly(static_cast<double>(terms.non_finite)));
    });
  });
}

Marks propagate_windows(const Call& call, const Window& window, const Marks& input) {
  const Shape& shape = call.input(0).shape();
  Marks marks(static_cast<size_t>(element_count(window.output_shape(shape[0], shape[1]))));
  for (const Window& reading : window.readings()) {
    for_each_pooled(call, reading, [&](int64_t index, int64_t start, const Placement& placement) {
      for (const Tap& tap : placement.taps)
        marks[static_cast<size_t>(index)] |= input[static_cast<size_t>(start + tap.input)];
    });
  }
  return marks;
}

}  // namespace opconform::ops
