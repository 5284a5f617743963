#include "ops/normalization/standardize.hpp"

#include "ops/normalization/affine.hpp"
#include "ops/reduction/tame.hpp"

namespace opconform::ops {
namespace {

using oracles::Formula;
using oracles::Interval;

/// Inputs of several dtypes may be combined in the coarsest of them.
DType coarsest_dtype(const Call& call) {
  return std::ranges::min(
             call.as_case().data_inputs(), {},
             [](const Input* input) { return info(input->tensor.dtype()).format.precision; })
      ->tensor.dtype();
}

Walk walk_over(const Shape& view, const Shape& shape) {
  return {view, oracles::broadcast_strides(shape, view)};
}

Walk walk_over_slices(const Norm& norm) {
  return walk_over(norm.view, reduced_shape(norm.view, norm.along, true));
}

Marks propagate_over_slices(const Call& call, const Norm& norm, const std::vector<Marks>& inputs) {
  Marks marks(inputs[0].size());
  const auto spread = [&](const Marks& source, Walk at) {
    for (uint8_t& flags : marks) {
      flags |= source[static_cast<size_t>(at.offset())];
      at.advance();
    }
  };
  spread(marks_of_slices(norm.slices(), inputs[0]), walk_over_slices(norm));
  for (size_t slot = 1; slot < inputs.size(); ++slot) {
    for (const Broadcast* coefficient : {&norm.scale, &norm.bias}) {
      if (coefficient->tensor != nullptr && coefficient->tensor == call.optional_input(slot))
        spread(inputs[slot], walk_over(norm.view, coefficient->shape));
    }
  }
  return marks;
}

Number largest_offset(const Call& call, const Norm& norm) {
  Number largest = 0;
  for (const auto& [mean, variance] : Standardizer<Number>(call, norm).moments()) {
    if (mean.ideal != 0)
      largest = std::fmax(largest, std::abs(mean.ideal) / std::sqrt(variance.ideal));
  }
  return largest;
}

}  // namespace

template <class Real>
Standardizer<Real>::Standardizer(const Call& call, Norm norm)
    : call_(call),
      input_(call.input(0)),
      norm_(std::move(norm)),
      first_(norm_.stash ? Formula<Real>::in_precision_of(*norm_.stash, call.allowances())
                         : Formula<Real>(coarsest_dtype(call), call.allowances())),
      second_(coarsest_dtype(call), call.allowances()) {}

template <class Real>
std::vector<oracles::Moments<Real>> Standardizer<Real>::moments() const {
  std::vector<Moments> all;
  std::vector<double> values;
  for_each_slice(norm_.slices(), [&](int64_t /*slice*/, auto offsets) {
    values.clear();
    offsets([&](int64_t i) { values.push_back(input_.real(i)); });
    all.push_back(norm_.centers
                      ? oracles::moments_of<Real>(values, input_.dtype(), first_)
                      : Moments{{}, oracles::mean_square_of<Real>(values, input_.dtype(), first_)});
  });
  return all;
}

template <class Real>
Interval<Real> Standardizer<Real>::inverse_deviation(const Value& variance) const {
  const Value epsilon = first_.finite().constant(call_.real("epsilon"));
  return first_.divide(Value::exactly(1), first_.sqrt(first_.add(variance, epsilon)));
}

template <class Real>
void Standardizer<Real>::expect(Output& output, const std::vector<Moments>& moments) const {
  std::vector<Value> factors;
  factors.reserve(moments.size());
  for (const Moments& each : moments) factors.push_back(inverse_deviation(each.variance));
  expect(output, moments, factors);
}

template <class Real>
void Standardizer<Real>::expect(Output& output, const std::vector<Moments>& moments,
                                const std::vector<Value>& factors) const {
  const Affine<Real> affine(norm_, input_.dtype(), first_, second_);
  std::vector<Statistics<Real>> statistics;
  statistics.reserve(moments.size());
  for (size_t i = 0; i < moments.size(); ++i) statistics.emplace_back(moments[i].mean, factors[i]);
  Walk slice = walk_over_slices(norm_);
  Walk scale = walk_over(norm_.view, norm_.scale.shape);
  Walk bias = walk_over(norm_.view, norm_.bias.shape);
  const auto coefficient = [](const Tensor* tensor, const Walk& at, double otherwise) {
    return tensor != nullptr ? tensor->real(at.offset()) : otherwise;
  };
  for (int64_t i = 0; i < input_.size(); ++i, slice.advance(), scale.advance(), bias.advance()) {
    second_.expect(
        output, i,
        affine(input_.real(i), statistics[static_cast<size_t>(slice.offset())],
               coefficient(norm_.scale.tensor, scale, 1), coefficient(norm_.bias.tensor, bias, 0)));
  }
}

template class Standardizer<double>;
template class Standardizer<Number>;

OpSpec norm_op(OpSpec spec, Norm (*norm_of)(const Call&)) {
  spec.verdict = norm_verdict;
  spec.features = {
      terms_feature([norm_of](const Call& call) { return norm_of(call).slices().length(); }),
      magnitude_feature(),
      {"offset", "the largest mean of a slice, in standard deviations",
       [norm_of](const Call& call) { return largest_offset(call, norm_of(call)); }}};
  spec.signature = [norm_of](const Call& call) {
    norm_of(call);
    return like_input(call);
  };
  spec.reference = [norm_of](const Call& call, Outputs outputs) {
    const Norm norm = norm_of(call);
    with_type_for_norm(call, norm, [&]<class Real>() {
      const Standardizer<Real> standardizer(call, norm);
      standardizer.expect(outputs[0], standardizer.moments());
    });
  };
  spec.propagate = [norm_of](const Call& call, const std::vector<Marks>& inputs) {
    return propagate_over_slices(call, norm_of(call), inputs);
  };
  return spec;
}

void draw_epsilon(Draw& draw) {
  // Only with none does the root meet a subnormal variance, which fast roots take for zero.
  if (draw.real_attribute("epsilon", default_epsilon, {1, 1e-12, 1e-6, 1e-5, 1e-3, 0.1, 0}) == 0)
    underflow_squares(draw, 0, 0.5);
}

void draw_stash_type(Draw& draw, const DTypes& options) {
  if (!draw.present("stash_type", 0.4)) return;
  // Float32 is too coarse a stage to show much of a float64 kernel.
  const bool widest = draw.dtype() == DType::float64 && options[1] == DType::float64;
  std::vector<std::string_view> names;
  for (const DType option : options) names.push_back(name(option));
  const int64_t preferred = draw.random().chance(0.5)
                                ? int64_t{widest}
                                : draw.random().between(0, std::ssize(options) - 1);
  draw.set("stash_type",
           std::string(names[draw.pick("stash_type", names, static_cast<size_t>(preferred))]));
}

void draw_coefficients(Draw& draw, DType dtype, const Shape& shape) {
  draw.data(dtype, shape);
  tame(draw, 0.7, -2, 2);
}

DType draw_other_float(Draw& draw, const char* name, DType usual) {
  return draw.chance({name, -1, 0}, 0.1) ? draw.dtype_among({name, -1, 1}, dtypes::floats())
                                         : usual;
}

}  // namespace opconform::ops
