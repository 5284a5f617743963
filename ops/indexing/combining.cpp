#include "ops/indexing/combining.hpp"

#include <complex>

#include "oracles/summation.hpp"

namespace opconform::ops {
namespace {

/// The data and then the updates, so that one index can name any operand.
Tensor pooled(const Tensor& data, const Tensor& updates) {
  Tensor pool(data.dtype(), {data.size() + updates.size()});
  pool.copy(0, data, 0, data.size());
  pool.copy(data.size(), updates, 0, updates.size());
  return pool;
}

/// ONNX's formula stores each partial result in the output, so it may round to 16 bits.
Allowances storing_each_step(Allowances allowances) {
  allowances.half_accumulation = true;
  return allowances;
}

/// How large and how small the partial products of some factors can be, zeros and infinities apart.
struct Reach {
  void add(Number magnitude) {
    if (magnitude != 0 && std::isfinite(magnitude)) (magnitude > 1 ? most : least) *= magnitude;
  }
  bool leaves(const FloatFormat& format, Number margin) const {
    return most * margin > format.max || least < format.min_normal * margin;
  }

  Number most = 1;
  Number least = 1;
};

class Combiner {
 public:
  Combiner(const Call& call, Output& output, Reduction reduction)
      : output_(output),
        format_(output.format()),
        pool_(pooled(call.input(0), call.input(2))),
        reduction_(reduction),
        flushes_(call.allowances().flush_subnormals) {
    // For bool, a sum is an OR and a product an AND.
    if (pool_.dtype() == DType::boolean && reduction == Reduction::add) reduction_ = Reduction::max;
    if (reduction_ == Reduction::add && !is_complex(pool_.dtype()))
      sums_.emplace(pool_, storing_each_step(call.allowances()));
  }

  /// `operands` are places in the pool: first the element itself, then its updates.
  void expect(std::span<const int64_t> operands) {
    if (reduction_ == Reduction::none) return expect_any_update(operands);
    if (is_complex(pool_.dtype())) return expect_complex(operands);
    if (reduction_ == Reduction::add) return expect_sum(operands);
    if (reduction_ == Reduction::mul) return expect_product(operands);
    expect_extreme(operands);
  }

 private:
  void expect_any_update(std::span<const int64_t> operands) {
    const int64_t index = operands[0];
    const auto updates = operands.subspan(1, operands.size() - 2);
    const auto found = std::ranges::find_if(updates, [&](int64_t update) {
      return !output_.is_recording() && holds_copy(index, update);
    });
    output_.expect_copy(index, pool_, found == updates.end() ? operands.back() : *found);
  }

  bool holds_copy(int64_t index, int64_t source) const {
    const int64_t parts = is_complex(pool_.dtype()) ? 2 : 1;
    for (int64_t part = 0; part < parts; ++part) {
      const Number got = output_.got().number(index * parts + part);
      const Number wanted = pool_.number(source * parts + part);
      const bool same = got == wanted && std::signbit(got) == std::signbit(wanted);
      if (!same && !(std::isnan(got) && std::isnan(wanted))) return false;
    }
    return true;
  }

  void expect_sum(std::span<const int64_t> operands) {
    oracles::with_wider_type(pool_.dtype(), [&]<class Real>() {
      oracles::Terms<Real> terms;
      for (const int64_t operand : operands) terms.add(pool_.as<Real>(operand));
      sums_->expect(output_, operands[0], terms);
    });
  }

  void expect_product(std::span<const int64_t> operands) {
    const int64_t index = operands[0];
    Number product = 1;
    Reach reach;
    bool flushed = false;
    for (const int64_t operand : operands) {
      const Number factor = pool_.number(operand);
      product *= factor;
      reach.add(std::abs(factor));
      flushed = flushed || (flushes_ && std::abs(factor) < format_.min_normal && factor != 0);
    }
    if (is_integral(pool_.dtype())) {
      return reach.most > info(pool_.dtype()).highest ? output_.unspecified()
                                                      : output_.expect_number(index, product);
    }
    // A product's errors compound, however many there are.
    const Number step = format_.unit_roundoff() + std::numeric_limits<Number>::epsilon();
    const int64_t roundings = std::ssize(operands) - 1;
    const Number relative = roundings == 1 ? step : std::expm1(roundings * step);
    if (flushed || (roundings > 1 && reach.leaves(format_, 1 + relative)))
      return output_.unspecified();
    if (product == 0 || !std::isfinite(product))
      return output_.expect(index, Acceptable::exactly(static_cast<double>(product)));
    const Number error = std::abs(product) * relative;
    output_.expect(index, Acceptable::between(format_, product, product - error, product + error));
  }

  void expect_extreme(std::span<const int64_t> operands) {
    Number best = pool_.number(operands[0]);
    for (const int64_t operand : operands) {
      const Number value = pool_.number(operand);
      if (std::isnan(value)) return output_.unspecified();
      best = reduction_ == Reduction::max ? std::max(best, value) : std::min(best, value);
    }
    if (best == 0 && is_float(pool_.dtype())) return output_.expect(operands[0], Acceptable{});
    output_.expect_number(operands[0], best);
  }

  /// Judged by the modulus of the error. One complex product is off by under 3 roundoffs of that.
  void expect_complex(std::span<const int64_t> operands) {
    using Complex = std::complex<Number>;
    const auto element = [](const Tensor& tensor, int64_t i) {
      return Complex(tensor.number(2 * i), tensor.number(2 * i + 1));
    };
    const bool adds = reduction_ == Reduction::add;
    Complex ideal = adds ? 0 : 1;
    Number total = 0;
    Reach reach;
    for (const int64_t operand : operands) {
      const Complex value = element(pool_, operand);
      const Number modulus = std::sqrt(std::norm(value));
      if (!std::isfinite(modulus)) return output_.unspecified();
      ideal = adds ? ideal + value : ideal * value;
      total += modulus;
      reach.add(modulus);
    }
    const Number relative =
        std::expm1((adds ? 1.5L : 3) * format_.unit_roundoff() * (std::ssize(operands) - 1));
    if (adds ? 2 * total > format_.max : reach.leaves(format_, 1 / format_.epsilon))
      return output_.unspecified();
    const Number error =
        relative * (adds ? total : std::sqrt(std::norm(ideal))) +
        (flushes_ ? 4 * format_.min_normal * static_cast<double>(operands.size()) : 0);
    const int64_t index = operands[0];
    if (!output_.is_recording() &&
        std::norm(element(output_.got(), index) - ideal) <= error * error)
      return output_.expect_copy(index, output_.got(), index);
    rounded_.set(0, ideal.real());
    rounded_.set(1, ideal.imag());
    output_.expect_copy(index, rounded_, 0);
  }

  Output& output_;
  const FloatFormat& format_;
  Tensor pool_;
  Tensor rounded_{pool_.dtype(), {}};
  Reduction reduction_;
  bool flushes_;
  std::optional<oracles::SumBound> sums_;
};

}  // namespace

void expect_scattered(const Call& call, Output& output, const Places& places, Reduction reduction) {
  const Tensor& data = call.input(0);
  const Tensor& updates = call.input(2);
  if (data.size() == 0) return;
  // For each run of the data, a linked list of the runs of updates that go there.
  constexpr int64_t end = -1;
  Integers first(static_cast<size_t>(data.size() / places.run), end);
  Integers next(places.starts.size());
  for (size_t update = next.size(); update-- > 0;) {
    int64_t& head = first[static_cast<size_t>(places.starts[update] / places.run)];
    next[update] = head;
    head = static_cast<int64_t>(update);
  }
  Combiner combiner(call, output, reduction);
  Integers operands;
  int64_t untouched = 0;  // Where the stretch that no update has reached begins.
  for (int64_t start = -places.run; const int64_t head : first) {
    start += places.run;
    if (head == end) continue;
    output.expect_copy(untouched, data, untouched, start - untouched);
    untouched = start + places.run;
    if (reduction == Reduction::none && next[static_cast<size_t>(head)] == end) {
      output.expect_copy(start, updates, head * places.run, places.run);
      continue;
    }
    operands = {start};
    for (int64_t update = head; update != end; update = next[static_cast<size_t>(update)])
      operands.push_back(data.size() + update * places.run);
    for (int64_t i = 0; i < places.run; ++i) {
      combiner.expect(operands);
      for (int64_t& operand : operands) ++operand;
    }
  }
  output.expect_copy(untouched, data, untouched, data.size() - untouched);
}

}  // namespace opconform::ops
