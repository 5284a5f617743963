#include "oracles/product.hpp"

namespace opconform::oracles {
namespace {

/// Below this, no growth that a dtype can hold brings a product back into its range.
constexpr Number vanished = 0x1p-4000L;

}  // namespace

Product::Product(const Tensor& factors, const Allowances& allowances)
    : factors_(factors),
      working_(working_format(factors.dtype(), allowances)),
      flushes_(allowances.flush_subnormals),
      ceiling_(is_integral(factors.dtype()) ? info(factors.dtype()).highest : working_.max) {}

void Product::multiply_by(int64_t index) {
  const double rough = factors_.real(index);
  ++count_;
  negative_ = negative_ != (rough < 0);
  if (rough == 0 || !std::isfinite(rough)) {
    (rough == 0 ? zero_ : std::isnan(rough) ? nan_ : infinite_) = true;
    return;
  }
  if (std::abs(rough) > 1) {
    if (growth_ <= ceiling_) growth_ *= std::abs(factors_.number(index));
  } else if (decay_ > vanished) {
    decay_ *= std::abs(rough);
  }
  const bool power_of_two = std::bit_cast<uint64_t>(rough) << 12 == 0;
  inexact_ += power_of_two ? 0 : 1;
  flushable_ = flushable_ || (flushes_ && info(factors_.dtype()).format.is_subnormal(rough));
}

Acceptable Product::acceptable(const FloatFormat& format) const {
  if (nan_) return Acceptable::exactly(not_a_number);
  const double roundoff = working_.unit_roundoff() + std::numeric_limits<Number>::epsilon();
  const double first_order = static_cast<double>(std::max<int64_t>(inexact_ - 1, 0)) * roundoff;
  const double relative =
      first_order < 0.5 ? first_order / (1 - first_order) : std::exp(first_order);
  const bool may_underflow = decay_ * (1 - first_order) < working_.min_normal || flushable_;
  if (infinite_) {
    return zero_ || may_underflow ? Acceptable::anything()
                                  : Acceptable::exactly(negative_ ? -infinity : infinity);
  }
  if (growth_ * (1 + Number{relative}) > ceiling_) return Acceptable::anything();
  const Number magnitude = zero_ ? 0 : growth_ * decay_;
  Number error = magnitude * relative;
  if (may_underflow && !zero_ && count_ > 1) {
    const Number lost = flushes_ ? working_.min_normal : working_.min_subnormal();
    error += static_cast<Number>(count_) * lost * growth_ * (1 + relative);
  }
  const Number low = flushable_ ? 0 : std::max<Number>(magnitude - error, 0);
  const Number high = magnitude + error;
  return negative_ ? Acceptable::between(format, -magnitude, -high, -low)
                   : Acceptable::between(format, magnitude, low, high);
}

void Product::expect(Output& output, int64_t index) const {
  if (!is_integral(output.dtype())) return output.expect(index, acceptable(output.format()));
  if (growth_ > ceiling_) return output.unspecified();
  const Int128 magnitude = zero_ ? 0 : static_cast<uint64_t>(growth_);
  output.expect_integer(index, negative_ ? -magnitude : magnitude);
}

}  // namespace opconform::oracles
