#include "ops/random/sampling.hpp"
#include "oracles/statistics/discrete_laws.hpp"

namespace opconform::ops {
namespace {

using generators::ChoiceKind;

/// Of batch * classes * sample_size, which is what a kernel that scans or adds noise must do.
constexpr int64_t most_work = 1 << 24;

/// The first class that can be drawn; nothing if the row has no distribution.
std::optional<int64_t> first_possible(const Tensor& logits, int64_t row) {
  const int64_t classes = logits.shape()[1];
  std::optional<int64_t> first;
  for (int64_t i = classes - 1; i >= 0; --i) {
    const double logit = logits.real(row * classes + i);
    if (!(logit < infinity)) return std::nullopt;
    if (logit > -infinity) first = i;
  }
  return first;
}

/// Two large cases in three are large in their output, since the tests need many draws of a class.
bool draws_many(const Draw& draw) { return is_large(draw) && draw.turn().ordinal % 3 != 2; }

Shape draw_logits_shape(Draw& draw) {
  if (!draws_many(draw)) return draw.shape({.least_rank = 2, .most_rank = 2});
  Random& random = draw.random();
  const int64_t batch = random.among({1, 2, 7, 64, 1000});
  const int64_t classes =
      random.between(2, draw.turn().scale == generators::Scale::huge ? 12 : 100);
  return {
      draw.integer(
          {"extent", 0}, 0, max_elements, [&] { return batch; }, ChoiceKind::extent),
      draw.integer({"extent", 1}, 0, max_elements, [&] { return classes; }, ChoiceKind::extent)};
}

void draw_logits(Draw& draw, const Shape& shape) {
  Tensor& logits = draw.data(shape);
  Random& random = draw.random();
  const double spread = is_large(draw) ? random.among({1, 2, 4}) : random.among({0, 1, 2, 4, 20});
  // Where exp overflows or vanishes, if the maximum is not taken off.
  const double centre = is_large(draw) ? 0 : random.among({0, 0, 0, 0, 12, 100, -110, 800, -800});
  const double impossible = random.among({0.0, 0.0, 0.0, 0.2, 0.8});
  refill_data(draw, [&] {
    return random.chance(impossible) ? -infinity : centre + random.uniform(-spread, spread);
  });
  for (int64_t row = 0; row < shape[0]; ++row) {
    if (first_possible(logits, row)) continue;
    for (int64_t i = 0; i < shape[1]; ++i) logits.set_real(row * shape[1] + i, 0);
  }
}

int64_t sample_sample_size(Draw& draw, const Shape& shape) {
  Random& random = draw.random();
  const int64_t batch = std::max<int64_t>(shape[0], 1);
  int64_t size = random.among<int64_t>(
      {1, random.between(1, 9), random.between(1, 70), random.between(1, 4096) / batch + 1});
  if (draws_many(draw)) {
    size = (draw.turn().scale == generators::Scale::huge ? 1 << 20 : 1 << 16) / batch +
           random.between(1, 9);
  } else {
    size = std::min({size, 1 + (1 << 15) / batch, 1 + (1 << 20) / (batch * shape[1])});
    if (random.chance(0.01)) size = 0;
  }
  const Condition* wanted = draw.where("sample_size");
  if (wanted == nullptr) return size;
  return draw.narrow(*wanted, size);
}

void draw_multinomial(Draw& draw) {
  const Shape shape = draw_logits_shape(draw);
  if (shape[1] == 0) throw generators::Rejected();
  draw_logits(draw, shape);
  if (draw.present("sample_size", is_large(draw) ? 1 : 0.85)) {
    const int64_t size = draw.integer(
        "sample_size", 0, max_elements, [&] { return sample_sample_size(draw, shape); },
        ChoiceKind::extent);
    if (draw.replaying() && element_count({shape[0], shape[1], size}) > most_work) {
      throw generators::Rejected();
    }
    draw.set("sample_size", size);
  }
  // Not named "dtype", which to `--where` is the input's.
  if (!draw.chance("converts", 0.6)) return;
  draw.set("dtype",
           std::string(name(draw.dtype_among("output_dtype", {DType::int32, DType::int64}))));
}

Signature multinomial_signature(const Call& call) {
  const Tensor& logits = call.input(0);
  const int64_t samples = call.integer("sample_size");
  const DType dtype = call.dtype("dtype");
  call.require(logits.rank() == 2, "C1");
  call.require(samples >= 0, "C2");
  call.require(dtype == DType::int32 || dtype == DType::int64, "C3");
  for (int64_t row = 0; row < logits.shape()[0]; ++row) {
    call.require(first_possible(logits, row).has_value(), "C4");
  }
  return {{{dtype, {logits.shape()[0], samples}}},
          samples == 0 || logits.shape()[1] == 0 ? Standing::unsettled : Standing::valid};
}

void expect_classes(const Call& call, Outputs outputs) {
  const Tensor& logits = call.input(0);
  Output& output = outputs[0];
  const int64_t classes = logits.shape()[1];
  const int64_t samples = output.shape()[1];
  for (int64_t row = 0; row < logits.shape()[0]; ++row) {
    for (int64_t i = row * samples; i < (row + 1) * samples; ++i) {
      const auto drawn = static_cast<int64_t>(output.got().integer(i));
      if (drawn < 0 || drawn >= classes) {
        output.expect_integer_between(i, 0, classes - 1);
      } else {
        const bool possible = logits.real(row * classes + drawn) > -infinity;
        output.expect_integer(i, possible ? drawn : *first_possible(logits, row));
      }
    }
  }
}

std::vector<Tensor> simulate_multinomial(const Call& call) {
  const Tensor& logits = call.input(0);
  const int64_t classes = logits.shape()[1];
  const int64_t samples = call.integer("sample_size");
  const std::vector<double> cumulative = statistics::cumulative_probabilities(logits);
  Tensor output(call.dtype("dtype"), {logits.shape()[0], samples});
  Random random = stream_for(call);
  for (int64_t i = 0; i < output.size(); ++i) {
    const auto row = cumulative.begin() + i / samples * classes;
    output.set_integer(i, std::upper_bound(row, row + classes, random.unit()) - row);
  }
  return {std::move(output)};
}

}  // namespace

void add_multinomial(Catalog& catalog) {
  OpSpec spec =
      onnx_op("multinomial", "Multinomial",
              "classes drawn, with replacement, by each row's log-probabilities", dtypes::floats());
  spec.verdict =
      "Every value is a class whose log-probability is above -inf. The probabilities may be "
      "computed in float32, and rounded to the input's dtype.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"sample_size", int64_t{1}}, {"dtype", "int32"}};
  spec.rules = {{"C1", "input has the shape [batch, classes]",
                 [](Draw& draw) {
                   // Not rank 1, which several libraries take as one row.
                   draw.reshape_input(0, {2, 2, 2});
                   return true;
                 }},
                {"C2", "sample_size is not negative",
                 [](Draw& draw) {
                   draw.set("sample_size", int64_t{-2});
                   return true;
                 }},
                {"C3", "dtype is int32 or int64"},
                {"C4", "each row has a finite value, and no NaN or +inf"}};
  spec.draw = draw_multinomial;
  spec.signature = multinomial_signature;
  spec.reference = expect_classes;
  spec.statistics = [](Sample& sample) {
    return test_law(sample, statistics::ClassLaw(sample.call.input(0)));
  };
  spec.simulate = simulate_multinomial;
  make_random(spec);
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
