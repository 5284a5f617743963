#include "ops/reduction/exponentials.hpp"

namespace opconform::ops {

using oracles::Interval;

template <class Real>
void Exponentials<Real>::add_up() {
  largest_ = -infinity;
  has_nan_ = false;
  for (const int64_t i : indices_) {
    largest_ = std::max(largest_, input_.real(i));
    has_nan_ = has_nan_ || std::isnan(input_.real(i));
  }
  if (has_nan_ || !std::isfinite(largest_)) return;
  powers_.clear();
  for (const int64_t i : indices_)
    powers_.push_back(math_.exp_below(math_.read(input_, i), largest_));
  total_ = math_.sum(powers_);
  log_total_.reset();
}

template <class Real>
const Interval<Real>& Exponentials<Real>::log_total() {
  // The standard's formulas take the logarithm of an exp or a quotient, each a few ULP off.
  if (!log_total_)
    log_total_ = math_.log(math_.finite().widen(total_, oracles::ulp_limits::exp.single));
  return *log_total_;
}

template <class Real>
Interval<Real> Exponentials<Real>::degenerate_share() const {
  return has_nan_ && largest_ != infinity ? Value::exactly(not_a_number) : math_.indeterminate();
}

template <class Real>
Interval<Real> Exponentials<Real>::softmax(int64_t place) const {
  if (has_nan_ || !std::isfinite(largest_)) return degenerate_share();
  const oracles::Arithmetic<Real>& finite = math_.finite();
  const Value share = finite.divide(powers_[static_cast<size_t>(place)], total_);
  return finite.not_negative(finite.tail(share, 4 * math_.working().min_normal));
}

template <class Real>
Interval<Real> Exponentials<Real>::log_softmax(int64_t place) {
  if (has_nan_ || !std::isfinite(largest_)) return degenerate_share();
  const Value x = math_.read(input_, indices_[static_cast<size_t>(place)]);
  return math_.subtract(math_.subtract(x, Value::exactly(largest_)), log_total());
}

template <class Real>
Interval<Real> Exponentials<Real>::log_sum() {
  if (has_nan_ || !std::isfinite(largest_))
    return Value::exactly(has_nan_ ? not_a_number : largest_);
  // Where it does not overflow, log(sum(exp(x))) as it stands is as good.
  Value result = math_.finite().widen(math_.add(log_total(), Value::exactly(largest_)),
                                      oracles::ulp_limits::log.single);
  result.overflowed = false;
  return result;
}

template class Exponentials<double>;
template class Exponentials<Number>;

}  // namespace opconform::ops
