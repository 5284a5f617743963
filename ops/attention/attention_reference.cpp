#include "ops/attention/attention_reference.hpp"

#include <utility>

#include "ops/attention/attention_call.hpp"
#include "ops/attention/masking.hpp"
#include "oracles/formula.hpp"
#include "oracles/readings.hpp"

namespace opconform::ops {
namespace {

using enum AttentionCall::Slot;

/// The stages of the scores, numbered as by `qk_matmul_output_mode`.
enum class Stage : uint8_t { product, capped, masked, softmax };

/// The past followed by the new keys or values, as [batch, heads, total length, size].
Tensor joined(const Tensor* past, const Tensor& incoming, const Heads& heads, int64_t past_length) {
  const Heads all{heads.batch, heads.heads, past_length + heads.length, heads.size};
  Tensor result(incoming.dtype(), all.shape());
  for (int64_t pair = 0; pair < all.batch * all.heads && result.size() > 0; ++pair) {
    const int64_t sample = pair / all.heads;
    const int64_t head = pair % all.heads;
    const int64_t kept = past_length * all.size;
    if (kept > 0) result.copy(all.start(sample, head, 0), *past, pair * kept, kept);
    for (int64_t position = 0; position < heads.length; ++position) {
      result.copy(all.start(sample, head, past_length + position), incoming,
                  heads.start(sample, head, position), all.size);
    }
  }
  return result;
}

std::vector<double> reals_of(const Tensor& tensor) {
  std::vector<double> values(static_cast<size_t>(tensor.size()));
  for (int64_t i = 0; i < tensor.size(); ++i) values[static_cast<size_t>(i)] = tensor.real(i);
  return values;
}

/// Relative. ONNX's function body finds the scale and its root in float32, even for float64.
double error_of_root(Number scale) {
  const Number root = std::sqrt(scale);
  return root == float32_format.nearest(root) ? 0 : 4 * float32_format.unit_roundoff();
}

/// Follows ONNX's diagram for one query at a time. Each arrow in it is a tensor of q's dtype.
template <class Real>
class Attender {
 public:
  using Value = oracles::Interval<Real>;

  Attender(const Call& call, const AttentionCall& form, const Masking& masking, const Tensor& keys,
           const Tensor& values)
      : form_(form),
        masking_(masking),
        dtype_(call.input(q_slot).dtype()),
        softmax_dtype_(call.has("softmax_precision") ? call.dtype("softmax_precision") : dtype_),
        value_dtype_(values.dtype()),
        math_(dtype_, call.allowances()),
        softmax_(info(softmax_dtype_).size < info(dtype_).size ? softmax_dtype_ : dtype_,
                 call.allowances()),
        queries_(reals_of(call.input(q_slot))),
        keys_(reals_of(keys)),
        values_(reals_of(values)),
        scale_(call.has("scale") ? call.real("scale")
                                 : 1 / std::sqrt(static_cast<Real>(form.q.size))),
        scale_error_(error_of_root(scale_)),
        softcap_(call.real("softcap")),

        shown_(static_cast<Stage>(call.integer("qk_matmul_output_mode"))),
        factor_error_(call.allowances().tf32 && dtype_ == DType::float32
                          ? 2 * oracles::tf32_format.epsilon
                          : 0),
        scores_(static_cast<size_t>(form.total_length())) {}

  void expect(int64_t sample, int64_t head, int64_t position, Output& y, Output* scores) {
    const int64_t total = form_.total_length();
    const int64_t first_key =
        (sample * form_.k.heads + head / (form_.q.heads / form_.k.heads)) * total;
    const int64_t first_score =
        ((sample * form_.q.heads + head) * form_.q.length + position) * total;
    const auto show = [&](Stage stage) {
      for (int64_t key = 0; key < total && scores != nullptr && stage == shown_; ++key)
        scores->expect(first_score + key, acceptable_score(score(key), stage));
    };
    for (int64_t key = 0; key < total; ++key)
      score(key) = product(form_.q.start(sample, head, position), (first_key + key) * form_.k.size);
    show(Stage::product);
    if (softcap_ > 0)
      std::ranges::transform(scores_, scores_.begin(), [&](const Value& x) { return capped(x); });
    show(Stage::capped);
    apply_masks(masking_.row(sample, head, position));
    show(Stage::masked);
    take_softmax();
    show(Stage::softmax);
    for (int64_t feature = 0; feature < form_.v.size; ++feature) {
      math_.expect(y, form_.result().start(sample, head, position) + feature,
                   weighted_sum(first_key * form_.v.size + feature));
    }
  }

 private:
  Value& score(int64_t key) { return scores_[static_cast<size_t>(key)]; }

  Value product(int64_t query, int64_t key) const {
    Real sum = 0;
    Real magnitude = 0;
    double factors = 0;
    int64_t nonzero = 0;
    for (int64_t i = 0; i < form_.q.size; ++i) {
      const double a = queries_[static_cast<size_t>(query + i)];
      const double b = keys_[static_cast<size_t>(key + i)];
      if (!std::isfinite(a) || !std::isfinite(b))
        return std::isnan(a) || std::isnan(b) ? Value::exactly(not_a_number)
                                              : math_.indeterminate();
      const Real term = Real{a} * b;
      sum += term;
      magnitude += std::abs(term);
      factors += std::abs(a) + std::abs(b);
      nonzero += term != 0 ? 1 : 0;
    }
    // The scale may go on the sum, or its root on each factor: then the root is rounded to the
    // dtype, as is the factor. Finding it takes two roots and a division.
    const FloatFormat& format = info(dtype_).format;
    const Real relative =
        oracles::accumulated_error(nonzero + 16, math_.working().unit_roundoff()) +
        oracles::accumulated_error(4, format.unit_roundoff()) + factor_error_ + scale_error_;
    const Real gain = std::max<Real>(scale_, 1);
    const Real lost =
        gain * (static_cast<Real>(nonzero) + factors) *
        (math_.underflow() + static_cast<Real>(format.min_subnormal()) + math_.flushable(dtype_));
    Value result = math_.loosen(Value::exactly(sum * scale_), magnitude * scale_ * relative + lost);
    result.overflowed =
        2 * gain * magnitude > math_.working().max || (scale_ > 1 && scale_ * factors > format.max);
    return math_.stored(result, dtype_);
  }

  Value capped(const Value& x) const {
    if (!std::isfinite(x.ideal)) return x;
    const Value cap = math_.finite().constant(softcap_);
    const Value ratio =
        math_.stored(math_.finite().tanh(math_.stored(math_.divide(x, cap), dtype_)), dtype_);
    return math_.stored(math_.multiply(ratio, cap), dtype_);
  }

  void apply_masks(const MaskRow& row) {
    for (int64_t key = 0; key < form_.total_length(); ++key) {
      Value& x = score(key);
      const bool adds = row.adds_to(key);
      const Value bias = adds ? math_.read(*form_.mask, row.index(key)) : Value();
      const bool hidden = row.hides(key) || bias.ideal == -infinity;
      // A kernel may skip a hidden key, or add -inf or the least number to whatever its score is.
      const bool defies_hiding =
          !(x.high < info(dtype_).format.max / 4) || !(bias.ideal < infinity);
      if (x.overflowed || (hidden && defies_hiding)) {
        x = math_.indeterminate();
      } else if (hidden) {
        x = Value::exactly(-infinity);
      } else if (adds) {
        x = math_.stored(math_.add(x, bias), dtype_);
      }
    }
  }

  void take_softmax() {
    Real largest = -infinity;
    Real doubt = 0;
    bool has_nan = false;
    bool is_open = false;
    for (Value& x : scores_) {
      x = math_.stored(x, softmax_dtype_);
      has_nan = has_nan || std::isnan(x.ideal);
      is_open = is_open || (x.overflowed && !(x.high < 0)) || x.ideal == infinity;
      largest = std::max(largest, x.ideal);
    }
    for (const Value& x : scores_) {
      if (x.high > largest - 800) doubt = std::max(doubt, x.high - x.low);
    }
    // The least finite number is a usual way to hide a key, so such a row may be all hidden.
    is_open = is_open || (!has_nan && !(largest > -info(dtype_).format.max / 2 &&
                                        largest > -info(softmax_dtype_).format.max / 2));
    if (is_open || has_nan) {
      std::ranges::fill(scores_, is_open ? math_.indeterminate() : Value::exactly(not_a_number));
      return;
    }
    // Scores that are this uncertain leave only that each weight is from 0 to 1.
    const bool is_vague = doubt > 16;
    for (Value& x : scores_) {
      x.overflowed = false;
      x = softmax_.exp_below(is_vague ? Value::exactly(x.ideal) : x, largest);
    }
    // A running softmax rescales its partial sums whenever the maximum grows.
    const Value total = softmax_.finite().widen(softmax_.sum(scores_), 8);
    for (Value& x : scores_) {
      if (x.high == 0) continue;
      x = softmax_.finite().tail(softmax_.divide(x, total), 4 * softmax_.working().min_normal);
      if (is_vague || !std::isfinite(x.ideal)) x = {std::isfinite(x.ideal) ? x.ideal : 0, 0, 1};
      x = softmax_.finite().not_negative(math_.stored(softmax_.stored(x, softmax_dtype_), dtype_));
      if (value_dtype_ != dtype_) x = softmax_.stored(x, value_dtype_);
    }
  }

  Value weighted_sum(int64_t first) const {
    Real sum = 0;
    Real magnitude = 0;
    Real error = 0;
    double unweighted = 0;
    int64_t nonzero = 0;
    int64_t index = first;
    for (const Value& weight : scores_) {
      const double value = values_[static_cast<size_t>(std::exchange(index, index + form_.v.size))];
      if (!std::isfinite(weight.ideal)) return weight;
      // Whether a weight of zero is multiplied at all is the kernel's choice.
      if (!std::isfinite(value))
        return std::isnan(value) && weight.low > 0 ? Value::exactly(not_a_number)
                                                   : math_.indeterminate();
      if (weight.high == 0 || value == 0) continue;
      sum += weight.ideal * value;
      magnitude += weight.high * std::abs(value);
      error += std::max(weight.high - weight.ideal, weight.ideal - weight.low) * std::abs(value);
      unweighted += std::abs(value);
      ++nonzero;
    }
    error += magnitude * (oracles::accumulated_error(nonzero + 1, math_.working().unit_roundoff()) +
                          factor_error_) +
             static_cast<Real>(nonzero) * (math_.underflow() + math_.flushable(value_dtype_));
    Value result = math_.loosen(Value::exactly(sum), error);
    // The sum may be taken before it is divided, with weights of up to 1.
    result.overflowed = 2 * unweighted > math_.working().max;
    return value_dtype_ == dtype_ ? result : math_.stored(result, value_dtype_);
  }

  Acceptable acceptable_score(const Value& x, Stage stage) const {
    const FloatFormat& format = info(dtype_).format;
    Acceptable acceptable = math_.acceptable(format, x);
    // ONNX does not say what number hides a key.
    if (stage == Stage::masked && x.ideal == -infinity && !x.overflowed)
      acceptable.high = -format.max / 2;
    return acceptable;
  }

  const AttentionCall& form_;
  const Masking& masking_;
  DType dtype_;
  DType softmax_dtype_;
  DType value_dtype_;
  oracles::Formula<Real> math_;
  oracles::Formula<Real> softmax_;
  std::vector<double> queries_;
  std::vector<double> keys_;
  std::vector<double> values_;
  Real scale_;
  double scale_error_;
  Real softcap_;

  Stage shown_;
  double factor_error_;  ///< Relative, from rounding the factors of a matrix product.

  std::vector<Value> scores_;
};

}  // namespace

void expect_attention(const Call& call, Outputs outputs) {
  const AttentionCall form(call);
  const Tensor keys =
      joined(call.optional_input(past_key_slot), call.input(k_slot), form.k, form.past_length);
  const Tensor values =
      joined(call.optional_input(past_value_slot), call.input(v_slot), form.v, form.past_length);
  if (outputs.size() > 1) outputs[1].expect_copy(0, keys, 0, keys.size());
  if (outputs.size() > 2) outputs[2].expect_copy(0, values, 0, values.size());
  if (form.q.size == 0 || form.total_length() == 0) {
    if (outputs.size() > 3) outputs[3].unspecified(outputs[3].size());
    return outputs[0].unspecified(outputs[0].size());
  }
  const std::vector<Masking> readings = Masking::readings(form, call.integer("is_causal") != 0);
  const auto expect = [&](size_t reading, Outputs some) {
    oracles::with_wider_type(keys.dtype(), [&]<class Real>() {
      Attender<Real> attender(call, form, readings[reading], keys, values);
      for (int64_t sample = 0; sample < form.q.batch; ++sample) {
        for (int64_t head = 0; head < form.q.heads; ++head) {
          for (int64_t position = 0; position < form.q.length; ++position)
            attender.expect(sample, head, position, some[0], some.size() > 3 ? &some[3] : nullptr);
        }
      }
    });
  };
  oracles::expect_some_reading(outputs, call.allowances(), readings.size(), expect);
}

}  // namespace opconform::ops
